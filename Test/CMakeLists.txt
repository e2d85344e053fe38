# The tests: golden files, a program for each unit/*.c and a script for each scripts/*/test_*.py.
# A plain build leaves them out; `runtests` builds the target test_programs and runs CTest.

add_custom_target(test_programs DEPENDS hlspv $<TARGET_NAME_IF_EXISTS:hlspv-lsp>)

add_test(NAME golden COMMAND hlspv golden Test baseResults WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

file(GLOB units CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS units)
    cmake_path(GET source STEM name)
    add_executable(unit_${name} EXCLUDE_FROM_ALL ${source})
    target_include_directories(unit_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${SPIRV_HEADERS_DIR})
    target_link_libraries(unit_${name} PRIVATE hlspv_insides Threads::Threads)
    add_dependencies(test_programs unit_${name})
    add_test(NAME unit.${name} COMMAND unit_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

target_link_libraries(unit_assist PRIVATE hlspv_index)
target_link_libraries(unit_runner_draw PRIVATE hlspv_runner)
target_link_libraries(unit_runner_texels PRIVATE hlspv_runner)
# These take their expected values from libm, which the runner itself does without.
foreach(name kernel_accuracy kernel_examples)
    target_link_libraries(unit_${name} PRIVATE hlspv_runner $<$<NOT:$<BOOL:${MSVC}>>:m>)
endforeach()

# The player is a tool of the tests, and mostly Mesa's code once it runs, so it is not sanitized.
file(GLOB player_sources CONFIGURE_DEPENDS player/*.c)
add_executable(player EXCLUDE_FROM_ALL ${player_sources})
target_link_libraries(player PRIVATE vulkan)
# The headers that tools/install brings know extensions that the system's may not. They may have
# come since the folder was first configured, so the answer is not kept.
unset(HLSPV_VULKAN_HEADERS CACHE)
find_path(HLSPV_VULKAN_HEADERS vulkan/vulkan.h
          HINTS $ENV{HLSPV_TOOLS}/include ${PROJECT_SOURCE_DIR}/.tools/include)
if(HLSPV_VULKAN_HEADERS)
    target_include_directories(player SYSTEM PRIVATE ${HLSPV_VULKAN_HEADERS})
endif()
if(HLSPV_SANITIZE)
    target_compile_options(player PRIVATE -fno-sanitize=all)
    target_link_options(player PRIVATE -fno-sanitize=all)
endif()
add_dependencies(test_programs player)

# It plays the execution suite's scripts on the runner. Of Vulkan it takes only enumerations.
file(GLOB vkrun_sources CONFIGURE_DEPENDS vkrun_cpu/*.c)
add_executable(vkrun_cpu EXCLUDE_FROM_ALL ${vkrun_sources})
target_link_libraries(vkrun_cpu PRIVATE hlspv_run)
add_dependencies(test_programs vkrun_cpu)

# Their tests compile these as a user would. This target only shows them to clang-tidy.
add_library(dxcompiler_clients OBJECT EXCLUDE_FROM_ALL dxcompiler/client.c dxcompiler/engine.c
            dxcompiler/other_dxc.c)

# The system's Python, which sees the modules that tools/install brings, goes before any other.
find_program(HLSPV_PYTHON python3 HINTS /usr/bin)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} scripts/*/test_*.py)
if(CMAKE_BUILD_TYPE MATCHES "Rel" AND NOT HLSPV_SANITIZE)
    list(APPEND scripts optimized/test_size.py)
endif()
foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/test_(.*)\\.py" "script.\\1" name ${script})
    add_test(NAME ${name} COMMAND ${HLSPV_PYTHON} -m harness ${script}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT HLSPV_BUILD=${PROJECT_BINARY_DIR}
                                            SKIP_RETURN_CODE 77)
endforeach()
