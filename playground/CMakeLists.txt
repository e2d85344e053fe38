# The library as WebAssembly. Configure with emcmake, as ./run does.
cmake_minimum_required(VERSION 3.21)
project(hlspv_playground LANGUAGES C)

# Only this one folder: the rest of the host's /usr/include must stay out of a cross build.
find_path(host_headers spirv/unified1/spirv.h PATHS /usr/include REQUIRED NO_CMAKE_FIND_ROOT_PATH)
file(COPY ${host_headers}/spirv DESTINATION include)
set(SPIRV_HEADERS_DIR ${PROJECT_BINARY_DIR}/include CACHE PATH "")
add_subdirectory(.. hlspv EXCLUDE_FROM_ALL)

set(exports destroy add_command_line add_file run module_at output_at diagnostic_at messages text trace)
list(TRANSFORM exports PREPEND _hlspv_)
list(APPEND exports _playground_create_job _assist_prepare _assist_complete _assist_hover _assist_entries)
list(JOIN exports , exports)

add_executable(hlspv_wasm bridge.c)
set_target_properties(hlspv_wasm PROPERTIES OUTPUT_NAME hlspv)
target_link_libraries(hlspv_wasm PRIVATE hlspv_index hlspv_insides)
target_link_options(hlspv_wasm PRIVATE --no-entry -sMODULARIZE -sENVIRONMENT=web -sFILESYSTEM=0
                    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=512MB -sTOTAL_STACK=2MB
                    -sEXPORTED_FUNCTIONS=_malloc,_free,${exports}
                    -sEXPORTED_RUNTIME_METHODS=UTF8ToString)
