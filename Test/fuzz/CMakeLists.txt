# The fuzz targets: a project of their own, because they need Clang. tools/fuzz builds and runs them.
cmake_minimum_required(VERSION 3.21)
project(hlspv_fuzz LANGUAGES C)

set(HLSPV_SANITIZE address,undefined,fuzzer-no-link)
add_subdirectory(../.. hlspv EXCLUDE_FROM_ALL)
# Tracing every comparison costs half the speed, and the dictionary knows the words already.
target_compile_options(hlspv_insides PRIVATE -fno-sanitize-coverage=trace-cmp)
target_compile_options(hlspv_runner PRIVATE -fno-sanitize-coverage=trace-cmp)
target_compile_definitions(hlspv_runner PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)

find_library(SPIRV_TOOLS_LIBRARY SPIRV-Tools-shared HINTS $ENV{HLSPV_TOOLS}/lib REQUIRED)
find_path(SPIRV_TOOLS_DIR spirv-tools/libspirv.h HINTS $ENV{HLSPV_TOOLS}/include REQUIRED)

set(CMAKE_C_STANDARD 11)
add_compile_options(-Wall -Wextra -Wshadow -pedantic -fsanitize=address,undefined)
add_link_options(-fsanitize=address,undefined,fuzzer)

function(add_fuzz_target name)
    add_executable(${name} ${name}.c oracle.c ${ARGN})
    target_include_directories(${name} PRIVATE ../../src ${SPIRV_HEADERS_DIR} ${SPIRV_TOOLS_DIR})
    target_link_libraries(${name} PRIVATE hlspv_insides ${SPIRV_TOOLS_LIBRARY})
endfunction()

add_fuzz_target(compile mutate.c words.c)
add_fuzz_target(emit mutate.c words.c)
add_fuzz_target(resume mutate.c words.c)
add_fuzz_target(preprocess)
add_fuzz_target(flags)
add_fuzz_target(stream_output)
add_fuzz_target(locations)

function(add_runner_target name)
    add_executable(${name} ${name}.c load.c mutate_module.c)
    target_include_directories(${name} PRIVATE ../../src ${SPIRV_HEADERS_DIR})
    target_link_libraries(${name} PRIVATE hlspv_runner hlspv_run_borrowed)
endfunction()

add_runner_target(module)
add_runner_target(execute)
