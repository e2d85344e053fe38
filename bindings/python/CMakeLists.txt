# What the wheel has in C: the command, libhlspv, libhlspv_run and the glue. pyproject.toml runs this.

cmake_minimum_required(VERSION 3.21)
project(hlspv_python LANGUAGES C)

set(HLSPV_BUILT "$ENV{HLSPV_BUILT}" CACHE PATH
    "A build folder or an installed tree, whose command and libraries are taken as they are")
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

if(HLSPV_BUILT)
    set(there PATHS ${HLSPV_BUILT} PATH_SUFFIXES bin lib REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
    find_file(command hlspv${CMAKE_EXECUTABLE_SUFFIX} ${there})
    find_file(compiler NAMES libhlspv.so.0 libhlspv.0.dylib libhlspv.dll hlspv.dll ${there})
    find_file(runner NAMES libhlspv_run.so.0 libhlspv_run.0.dylib libhlspv_run.dll hlspv_run.dll ${there})
    set(libraries ${compiler} ${runner})
else()
    set(HLSPV_SHARED ON)
    set(HLSPV_PNG ON)
    add_subdirectory(${root} hlspv EXCLUDE_FROM_ALL)
    add_custom_target(command ALL DEPENDS hlspv)
    set(libraries hlspv_shared hlspv_run_shared)
endif()

find_package(Threads REQUIRED)
add_library(hlspv_python SHARED glue/compile.c glue/run.c glue/stack.c)
target_include_directories(hlspv_python PRIVATE ${root}/include)
target_link_libraries(hlspv_python PRIVATE ${libraries} Threads::Threads)
target_compile_definitions(hlspv_python PRIVATE HLSPV_EXPORTS)
set_target_properties(hlspv_python PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden PREFIX ""
                      INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
if(NOT MSVC)
    target_compile_options(hlspv_python PRIVATE -Wall -Wextra -Wshadow)
endif()
install(TARGETS hlspv_python LIBRARY DESTINATION hlspv/lib RUNTIME DESTINATION hlspv/lib
        ARCHIVE DESTINATION ${SKBUILD_NULL_DIR})

# A wheel holds no links, so each library goes in once, under the name by which it is loaded.
if(HLSPV_BUILT)
    install(PROGRAMS ${command} DESTINATION ${SKBUILD_SCRIPTS_DIR})
    install(DIRECTORY ${HLSPV_BUILT}/share/doc/hlspv/notices DESTINATION ${SKBUILD_METADATA_DIR}/licenses OPTIONAL)
    foreach(library IN LISTS libraries)
        file(REAL_PATH ${library} real_path)
        cmake_path(GET library FILENAME name)
        install(PROGRAMS ${real_path} DESTINATION hlspv/lib RENAME ${name})
    endforeach()
else()
    install(TARGETS hlspv DESTINATION ${SKBUILD_SCRIPTS_DIR})
    foreach(library IN LISTS libraries)
        set_property(TARGET ${library} PROPERTY VERSION)
        set_property(TARGET ${library} PROPERTY SOVERSION)
        install(TARGETS ${library} LIBRARY DESTINATION hlspv/lib RUNTIME DESTINATION hlspv/lib
                ARCHIVE DESTINATION ${SKBUILD_NULL_DIR})
    endforeach()
endif()
