# Builds the HLSL headers of src/front/preprocess/headers into the library, as the bytes of each one's name,
# a zero, its text and a zero. A file is included without its .hlsli, which marks it as not being C.

set(folder ${PROJECT_SOURCE_DIR}/src/front/preprocess/headers)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.hlsli)
set(bytes)
foreach(header ${headers})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${header})
    string(REGEX REPLACE "\\.hlsli$" "" name ${header})
    string(HEX ${name} name)
    file(READ ${folder}/${header} text HEX)
    string(APPEND bytes ${name}00${text}00)
endforeach()
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/headers.inc CONTENT "${bytes}\n")
set_source_files_properties(src/front/preprocess/builtin_header.c
                            PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
