# The library, the editor's index and the command as one WebAssembly module. ./build configures it.
cmake_minimum_required(VERSION 3.21)
project(hlspv_npm LANGUAGES C)

get_filename_component(root ../.. ABSOLUTE)
set(HLSPV_CAN_OPTIMIZE_WHOLE OFF)
add_subdirectory(${root} hlspv EXCLUDE_FROM_ALL)

# The module is linked whole and exports only what is listed, so its names need no prefix.
foreach(target hlspv_insides hlspv_runner)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF INTERFACE_COMPILE_OPTIONS "")
    get_target_property(options ${target} COMPILE_OPTIONS)
    list(FILTER options EXCLUDE REGEX "prefixes\\.h")
    set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "${options}")
endforeach()

# The files of c/ stand in for these, and ask JavaScript.
set(replaced platform/posix.c platform/places_posix.c platform/process_posix.c programs/cli/run/png.c)
list(TRANSFORM replaced PREPEND ${root}/src/)
set_source_files_properties(${replaced} DIRECTORY ${root} PROPERTIES HEADER_FILE_ONLY ON)
file(GLOB binding_sources CONFIGURE_DEPENDS c/*.c)
target_sources(hlspv PRIVATE ${binding_sources} $<TARGET_OBJECTS:hlspv_index>)

set(exports version destroy add_arguments add_command_line add_file run module_at output_at
    diagnostic_at extent_at dependency_at messages text trace cache_create cache_forget set_cache)
list(TRANSFORM exports PREPEND _hlspv_)
list(APPEND exports _main _malloc _free _binding_create_job
     _assist_prepare _assist_complete _assist_hover _assist_entries)
list(JOIN exports , exports)

# src/instance.ts supplies the compiled module and its memory, so that the glue loads nothing and
# serves Node.js, pages and workers alike.
set(host ${PROJECT_SOURCE_DIR}/c/host.js)
set_target_properties(hlspv PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${host})
target_link_options(hlspv PRIVATE --js-library=${host} -sEXPORTED_FUNCTIONS=${exports}
                    -sMODULARIZE -sEXPORT_ES6 -sUSE_ES6_IMPORT_META=0 -sENVIRONMENT=web -sFILESYSTEM=0
                    -sINVOKE_RUN=0 -sWASM_ASYNC_COMPILATION=0 -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH
                    -sINITIAL_MEMORY=16MB -sMAXIMUM_MEMORY=2GB -sTOTAL_STACK=8MB)

# The compiler is optimized as the native library is. The rest stays small, since a page fetches it.
target_compile_options(hlspv_insides PRIVATE -O2)

# V8 optimizes a whole function once it has run a little, in more than linear time, and the longer
# the function, the sooner. With the usual inlining that takes most of a short run. So Clang inlines
# only what is declared inline, and wasm-opt only short functions, even of those with one caller.
target_compile_options(hlspv_insides PRIVATE -finline-hint-functions)
set(inlining always-inline-max-function-size=12,one-caller-inline-max-function-size=60)
target_link_options(hlspv PRIVATE -sBINARYEN_EXTRA_PASSES=${inlining})
