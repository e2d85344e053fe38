# cmake -S examples/render -B build-render -DCMAKE_PREFIX_PATH=WHERE_HLSPV_IS_INSTALLED
cmake_minimum_required(VERSION 3.21)
project(render LANGUAGES C)

find_package(hlspv REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET jansson libpng vulkan)

add_executable(render main.c gpu.c)
target_compile_features(render PRIVATE c_std_11)
target_link_libraries(render PRIVATE hlspv::static PkgConfig::libraries)
