# The APIs of shaderc and of DXC, each as a library of its own on top of the public API.

set(shaderc_sources src/programs/shaderc/compile.c src/programs/shaderc/options.c src/programs/shaderc/result.c)
if(HLSPV_SHARED)
    add_library(hlspv_shaderc SHARED ${shaderc_sources})
    target_link_libraries(hlspv_shaderc PRIVATE hlspv_shared)
    # It may be loaded through one of the links that have shaderc's names, two folders down.
    set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
    set_target_properties(hlspv_shaderc PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
                          INSTALL_RPATH "${origin};${origin}/../..")
else()
    add_library(hlspv_shaderc STATIC ${shaderc_sources})
    target_link_libraries(hlspv_shaderc PRIVATE hlspv_static)
    set_target_properties(hlspv_shaderc PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
add_library(hlspv::shaderc ALIAS hlspv_shaderc)
target_include_directories(hlspv_shaderc PRIVATE src)

# The prototypes of its functions are in shaderc's own header, which only its callers need.
target_compile_options(hlspv_shaderc PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Wno-missing-prototypes>)

# Both of DXC's stand-ins record what they compile, and look for the real DXC beside themselves.
file(GLOB recorder_sources CONFIGURE_DEPENDS src/programs/recorder/*.c)
list(APPEND recorder_sources src/platform/places_posix.c src/platform/places_windows.c)
target_sources(hlspv PRIVATE ${recorder_sources})

# libdxcompiler holds the whole compiler, so that copying this one file over DXC's is enough. It is
# built in a folder of its own, so that it never hides DXC's by accident.
if(HLSPV_SHARED)
    file(GLOB dxcompiler_sources CONFIGURE_DEPENDS src/programs/dxcompiler/*.c)
    add_library(hlspv_dxcompiler SHARED ${dxcompiler_sources} ${recorder_sources} ${client_sources}
                src/platform/com.c)
    add_library(hlspv::dxcompiler ALIAS hlspv_dxcompiler)
    target_include_directories(hlspv_dxcompiler PRIVATE src)
    target_link_libraries(hlspv_dxcompiler PRIVATE ${CMAKE_DL_LIBS})
    if(HLSPV_CAN_OPTIMIZE_WHOLE)
        set_target_properties(hlspv_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
        hlspv_optimize_whole(hlspv_dxcompiler)
        hlspv_favor_speed(hlspv_dxcompiler)
        target_link_libraries(hlspv_dxcompiler PRIVATE hlspv_objects Threads::Threads)
    else()
        # The static library hides its copy of the platform layer, so this library compiles another.
        target_sources(hlspv_dxcompiler PRIVATE ${platform_sources})
        target_link_libraries(hlspv_dxcompiler PRIVATE hlspv_static Threads::Threads)
    endif()
    set_target_properties(hlspv_dxcompiler PROPERTIES OUTPUT_NAME dxcompiler
                          LIBRARY_OUTPUT_DIRECTORY dxc ARCHIVE_OUTPUT_DIRECTORY dxc
                          RUNTIME_OUTPUT_DIRECTORY dxc)
    if(WIN32)
        set_target_properties(hlspv_dxcompiler PROPERTIES PREFIX "")
        if(CMAKE_SIZEOF_VOID_P EQUAL 4)
            target_sources(hlspv_dxcompiler PRIVATE cmake/dxcompiler.def)
            if(MINGW)
                target_link_options(hlspv_dxcompiler PRIVATE -static-libgcc
                                    LINKER:--enable-stdcall-fixup)
            endif()
        endif()
    elseif(NOT APPLE)
        # Its functions must stay its own in a process that has DXC's too.
        target_link_options(hlspv_dxcompiler PRIVATE LINKER:-Bsymbolic LINKER:--exclude-libs,ALL)
    endif()
endif()
