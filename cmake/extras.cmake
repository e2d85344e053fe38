# shaderc's C API, as a library of its own on top of the public API.

set(shaderc_sources src/shaderc/compile.c src/shaderc/options.c src/shaderc/result.c)
if(HLSPV_SHARED)
    add_library(hlspv_shaderc SHARED ${shaderc_sources})
    target_link_libraries(hlspv_shaderc PRIVATE hlspv_shared)
    set_target_properties(hlspv_shaderc PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
                          INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
else()
    add_library(hlspv_shaderc STATIC ${shaderc_sources})
    target_link_libraries(hlspv_shaderc PRIVATE hlspv_static)
    set_target_properties(hlspv_shaderc PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
add_library(hlspv::shaderc ALIAS hlspv_shaderc)

# Its prototypes are in shaderc's header, which its callers have and its build does not need.
target_compile_options(hlspv_shaderc PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Wno-missing-prototypes>)
