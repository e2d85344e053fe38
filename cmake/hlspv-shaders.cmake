# hlspv_add_shaders(), for projects that find, add or fetch hlspv. See docs/builds.md.
#
#   hlspv_add_shaders(<target> SOURCES <file>...
#                     [PROFILE <profile>] [ENTRY <function>] [SUFFIX <text>]
#                     [DEFINES <macro>...] [INCLUDE_DIRECTORIES <folder>...] [FLAGS <flag>...]
#                     [OUTPUT_DIRECTORY <folder>] [HEADERS] [REFLECT])

cmake_policy(VERSION 3.21)

function(hlspv_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "HEADERS;REFLECT" "PROFILE;ENTRY;SUFFIX;OUTPUT_DIRECTORY"
                          "SOURCES;DEFINES;INCLUDE_DIRECTORIES;FLAGS")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "hlspv_add_shaders: no keyword takes '${arg_UNPARSED_ARGUMENTS}'")
    elseif(NOT DEFINED arg_SOURCES)
        message(FATAL_ERROR "hlspv_add_shaders: name the shaders after SOURCES")
    endif()

    set(compiler hlspv::hlspv)
    if(HLSPV_COMMAND)
        set(compiler "${HLSPV_COMMAND}")
    endif()

    set(flags ${arg_FLAGS})
    list(TRANSFORM arg_DEFINES PREPEND -D)
    list(APPEND flags ${arg_DEFINES})
    foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
        cmake_path(ABSOLUTE_PATH folder)
        list(APPEND flags -I "${folder}")
    endforeach()
    if(DEFINED arg_PROFILE)
        list(APPEND flags -T ${arg_PROFILE})
    endif()
    if(DEFINED arg_ENTRY)
        list(APPEND flags -E ${arg_ENTRY})
    endif()

    if(NOT DEFINED arg_OUTPUT_DIRECTORY)
        set(arg_OUTPUT_DIRECTORY shaders)
    endif()
    cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
               NORMALIZE OUTPUT_VARIABLE folder)
    file(MAKE_DIRECTORY "${folder}")

    if(NOT TARGET ${target})
        add_library(${target} INTERFACE)
    endif()
    if(arg_HEADERS)
        get_target_property(type ${target} TYPE)
        if(type STREQUAL "INTERFACE_LIBRARY")
            target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${folder}>")
        else()
            target_include_directories(${target} PRIVATE "${folder}")
        endif()
    endif()

    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source FILENAME name)
        string(REGEX REPLACE "\\.[Hh][Ll][Ss][Ll]$" "" name "${name}")
        string(APPEND name "${arg_SUFFIX}")
        cmake_path(APPEND folder "${name}" OUTPUT_VARIABLE stem)
        _hlspv_claim("${stem}.spv" "${source}")

        set(outputs "${stem}.spv")
        set(output_flags -Fo "${stem}.spv" -MD -MF "${stem}.d")
        if(arg_HEADERS)
            string(MAKE_C_IDENTIFIER "${name}" array)
            list(APPEND outputs "${stem}.h")
            list(APPEND output_flags -Fh "${stem}.h" -Vn ${array})
        endif()
        if(arg_REFLECT)
            list(APPEND outputs "${stem}.json")
            list(APPEND output_flags --reflect "${stem}.json")
        endif()

        add_custom_command(OUTPUT ${outputs}
                           COMMAND "${compiler}" ${flags} ${output_flags} "${source}"
                           DEPENDS "${source}" "${compiler}"
                           DEPFILE "${stem}.d"
                           COMMENT "Compiling shader ${name}.spv"
                           COMMAND_EXPAND_LISTS VERBATIM)
        target_sources(${target} PRIVATE ${outputs})
    endforeach()
endfunction()

# Some generators would drop the second of two rules for one file without a word.
function(_hlspv_claim module source)
    get_property(earlier GLOBAL PROPERTY "hlspv source of ${module}")
    if(earlier)
        message(FATAL_ERROR "hlspv_add_shaders: '${earlier}' and '${source}' would both become "
                            "'${module}'. Give one a SUFFIX or another OUTPUT_DIRECTORY.")
    endif()
    set_property(GLOBAL PROPERTY "hlspv source of ${module}" "${source}")
endfunction()
