# What find_package(hlspv) reads.

# A project that only compiles shaders may have no language with which to look for threads.
if(CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED)
    include(CMakeFindDependencyMacro)
    find_dependency(Threads)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/hlspv-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/hlspv-shaders.cmake")
