# What other projects get: hlspv_add_shaders(), the installed tree, and CPack's packages.

include(${CMAKE_CURRENT_LIST_DIR}/hlspv-shaders.cmake)

option(HLSPV_INSTALL "Generate the rules for installing" ${PROJECT_IS_TOP_LEVEL})
if(NOT HLSPV_INSTALL)
    return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(summary "Compiler from HLSL to SPIR-V for Vulkan")
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hlspv)

install(TARGETS hlspv EXPORT hlspv)
if(TARGET hlspv-lsp)
    install(TARGETS hlspv-lsp)
endif()
foreach(name IN ITEMS static shared run run_shared shaderc)
    if(TARGET hlspv_${name})
        set_target_properties(hlspv_${name} PROPERTIES EXPORT_NAME ${name})
        install(TARGETS hlspv_${name} EXPORT hlspv INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    endif()
endforeach()

# The stand-ins for DXC and shaderc have those programs' file names. So they are installed under
# lib/hlspv/, where nothing looks unless it is told to. DXC's folder has its own bin/ and lib/.
function(hlspv_install_links folder target)
    set(staging ${PROJECT_BINARY_DIR}/links/${folder})
    file(MAKE_DIRECTORY ${staging})
    file(RELATIVE_PATH relative_target ${CMAKE_INSTALL_FULL_LIBDIR}/hlspv/${folder} ${target})
    foreach(name IN LISTS ARGN)
        file(CREATE_LINK ${relative_target} ${staging}/${name} SYMBOLIC)
    endforeach()
    install(DIRECTORY ${staging}/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/hlspv/${folder})
endfunction()

set(dxc_prefix ${CMAKE_INSTALL_LIBDIR}/hlspv/dxc)
if(HLSPV_SHARED)
    set_target_properties(hlspv_dxcompiler PROPERTIES EXPORT_NAME dxcompiler)
    install(TARGETS hlspv_dxcompiler EXPORT hlspv RUNTIME DESTINATION ${dxc_prefix}/bin
            LIBRARY DESTINATION ${dxc_prefix}/lib ARCHIVE DESTINATION ${dxc_prefix}/lib)
endif()
if(WIN32)
    install(PROGRAMS $<TARGET_FILE:hlspv> DESTINATION ${dxc_prefix}/bin RENAME dxc.exe)
else()
    hlspv_install_links(dxc/bin ${CMAKE_INSTALL_FULL_BINDIR}/hlspv dxc)
endif()
if(HLSPV_SHARED AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    hlspv_install_links(shaderc ${CMAKE_INSTALL_FULL_LIBDIR}/libhlspv_shaderc.so.0 libshaderc.so
                        libshaderc.so.1 libshaderc_shared.so libshaderc_shared.so.1 libhlspv_shaderc.so.0)
elseif(HLSPV_SHARED AND WIN32)
    install(PROGRAMS $<TARGET_FILE:hlspv_shaderc> DESTINATION ${CMAKE_INSTALL_LIBDIR}/hlspv/shaderc
            RENAME shaderc_shared.dll)
    # A program that is linked to that copy asks for the name that the library was built with.
    install(PROGRAMS $<TARGET_FILE:hlspv_shaderc> $<TARGET_FILE:hlspv_shared>
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/hlspv/shaderc)
endif()

install(DIRECTORY include/hlspv TYPE INCLUDE)
install(FILES docs/hlspv.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES LICENSE.txt docs/reflection.schema.json TYPE DOC)
install(FILES notices/spirv-headers.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices)

install(EXPORT hlspv NAMESPACE hlspv:: FILE hlspv-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(hlspv-config-version.cmake COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)
install(FILES cmake/hlspv-config.cmake cmake/hlspv-shaders.cmake
              ${PROJECT_BINARY_DIR}/hlspv-config-version.cmake
        DESTINATION ${package_folder})

# The paths are relative, so that the tree works wherever it is unpacked.
file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH prefix_to_libraries ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_headers ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
function(hlspv_install_pkgconfig package library description)
    configure_file(cmake/hlspv.pc.in ${package}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
hlspv_install_pkgconfig(hlspv hlspv ${summary})
hlspv_install_pkgconfig(hlspv-run hlspv_run "Runs SPIR-V on the CPU")

if(PROJECT_IS_TOP_LEVEL)
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
    elseif(EXISTS /etc/debian_version)
        set(CPACK_GENERATOR TGZ DEB)
    else()
        set(CPACK_GENERATOR TGZ)
    endif()
    set(CPACK_PACKAGE_CONTACT "The hlspv project")
    set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${summary})
    set(CPACK_PACKAGE_DESCRIPTION "A command and a C library that take the flags of DXC, glslang and glslc.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    include(CPack)
endif()
