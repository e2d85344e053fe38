# The runner is a library of its own, so that a host that only compiles pays nothing for it.

file(GLOB_RECURSE runner_sources CONFIGURE_DEPENDS src/runner/*.c)
add_library(hlspv_runner OBJECT ${runner_sources})
set_target_properties(hlspv_runner PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(hlspv_runner PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                        PRIVATE src ${SPIRV_HEADERS_DIR})
if(NOT MSVC)
    # A fused multiply and add would make results differ between machines. The others let the
    # compiler make vectors of the kernels' loops, with no call to libm.
    target_compile_options(hlspv_runner PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
endif()
target_link_libraries(hlspv PRIVATE hlspv_runner)
target_include_directories(hlspv PRIVATE ${SPIRV_HEADERS_DIR})
