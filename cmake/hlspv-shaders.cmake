# hlspv_add_shaders(), for projects that find, add or fetch hlspv. See docs/builds.md.
#
#   hlspv_add_shaders(<target> [SOURCES <file>...] [LIST <file> [BYPRODUCTS <file>...]]
#                     [PIPELINE <name> STAGES {<profile> <entry> <file>}...]
#                     [PROFILE <profile>] [ENTRY <function>] [SUFFIX <text>]
#                     [DEFINES <macro>...] [INCLUDE_DIRECTORIES <folder>...] [FLAGS <flag>...]
#                     [OUTPUT_DIRECTORY <folder>] [HEADERS] [HOST_HEADERS] [REFLECT])
#
# The functions that begin with _hlspv read its variables: target, compiler, flags, folder and arg_*.

cmake_policy(VERSION 3.21)

function(hlspv_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "HEADERS;HOST_HEADERS;REFLECT"
                          "PROFILE;ENTRY;SUFFIX;OUTPUT_DIRECTORY;PIPELINE;LIST"
                          "SOURCES;STAGES;DEFINES;INCLUDE_DIRECTORIES;FLAGS;BYPRODUCTS")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "hlspv_add_shaders: no keyword takes '${arg_UNPARSED_ARGUMENTS}'")
    elseif(NOT DEFINED arg_SOURCES AND NOT DEFINED arg_PIPELINE AND NOT DEFINED arg_LIST)
        message(FATAL_ERROR "hlspv_add_shaders: name the shaders after SOURCES, PIPELINE or LIST")
    elseif(DEFINED arg_BYPRODUCTS AND NOT DEFINED arg_LIST)
        message(FATAL_ERROR "hlspv_add_shaders: BYPRODUCTS names what a LIST writes")
    endif()

    set(compiler hlspv::hlspv)
    if(HLSPV_COMMAND)
        set(compiler "${HLSPV_COMMAND}")
    endif()
    _hlspv_make_flags(flags)
    _hlspv_make_folder(folder)

    if(NOT TARGET ${target})
        add_library(${target} INTERFACE)
    endif()
    if(arg_HEADERS OR arg_HOST_HEADERS)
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
        _hlspv_add_rule("${name}${arg_SUFFIX}" .spv .spv "${source}" "${flags};${source}")
    endforeach()
    if(DEFINED arg_PIPELINE)
        _hlspv_add_pipeline()
    endif()
    if(DEFINED arg_LIST)
        _hlspv_add_list()
    endif()
endfunction()

# CMake splits a list at every semicolon, even one inside a generator expression. This joins such an
# expression into one item again, with $<SEMICOLON> in place of each.
function(_hlspv_whole_items result items)
    string(REPLACE "\\;" ";" items "${items}")
    set(whole "")
    set(pending "")
    foreach(item IN LISTS items)
        string(APPEND pending "${item}")
        string(REGEX MATCHALL "[$]<" openings "${pending}")
        string(REGEX MATCHALL ">" closings "${pending}")
        list(LENGTH openings opened)
        list(LENGTH closings closed)
        if(opened GREATER closed)
            string(APPEND pending "$<SEMICOLON>")
        else()
            list(APPEND whole "${pending}")
            set(pending "")
        endif()
    endforeach()
    set(${result} ${whole} ${pending} PARENT_SCOPE)
endfunction()

# Puts text before and after an item. An expression may give any number of items, and each gets it.
function(_hlspv_surround result before item after)
    if(item MATCHES "[$]<")
        set(all "${before}$<JOIN:${item},${after}$<SEMICOLON>${before}>${after}")
        set(${result} "$<$<NOT:$<STREQUAL:$<JOIN:${item},>,>>:${all}>" PARENT_SCOPE)
    else()
        set(${result} "${before}${item}${after}" PARENT_SCOPE)
    endif()
endfunction()

# Changes the named list in place. An item that begins with a generator expression is left alone.
function(_hlspv_absolute_paths name base)
    set(absolute "")
    foreach(path IN LISTS ${name})
        if(NOT path MATCHES "^[$]<")
            cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${base}")
        endif()
        list(APPEND absolute "${path}")
    endforeach()
    set(${name} "${absolute}" PARENT_SCOPE)
endfunction()

function(_hlspv_make_flags result)
    _hlspv_whole_items(flags "${arg_FLAGS}")
    _hlspv_whole_items(macros "${arg_DEFINES}")
    foreach(macro IN LISTS macros)
        _hlspv_surround(flag -D "${macro}" "")
        list(APPEND flags "${flag}")
    endforeach()
    _hlspv_whole_items(paths "${arg_INCLUDE_DIRECTORIES}")
    _hlspv_absolute_paths(paths "${CMAKE_CURRENT_SOURCE_DIR}")
    foreach(path IN LISTS paths)
        _hlspv_surround(flag -I "${path}" "")
        list(APPEND flags "${flag}")
    endforeach()
    if(DEFINED arg_PROFILE)
        list(APPEND flags -T ${arg_PROFILE})
    endif()
    if(DEFINED arg_ENTRY)
        list(APPEND flags -E ${arg_ENTRY})
    endif()
    set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Configurations that are built side by side, with different flags, each get a folder.
function(_hlspv_make_folder result)
    set(folder shaders)
    if(DEFINED arg_OUTPUT_DIRECTORY)
        set(folder "${arg_OUTPUT_DIRECTORY}")
    endif()
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    string(REGEX REPLACE "/$" "" folder "${folder}")
    get_property(has_many GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    if(has_many AND flags MATCHES "[$]<CONFIG" AND NOT folder MATCHES "[$]<")
        string(APPEND folder "/$<CONFIG>")
    endif()
    set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# The files that flags among FLAGS write. A generator remakes only the files that it is told of.
function(_hlspv_outputs_of_flags result)
    set(paths "")
    set(previous "")
    foreach(word IN LISTS flags)
        set(path "")
        if(previous MATCHES "^(-Fc|-Fe|-Fh|-Fre|--reflect|--host-header)$")
            set(path "${word}")
        elseif(word MATCHES "^(-Fc|-Fe|-Fh|-Fre|--reflect=|--host-header=)(.+)$")
            set(path "${CMAKE_MATCH_2}")
        endif()
        if(NOT path MATCHES "^(-?$|/dev/)")
            list(APPEND paths "${path}")
        endif()
        set(previous "${word}")
    endforeach()
    _hlspv_absolute_paths(paths "${CMAKE_CURRENT_BINARY_DIR}")
    set(${result} "${paths}" PARENT_SCOPE)
endfunction()

# One run of the command. -Fo gets the name and `suffix`, and makes a module for each of `endings`.
function(_hlspv_add_rule name suffix endings sources arguments)
    set(stem "${folder}/${name}")
    list(TRANSFORM endings PREPEND "${stem}" OUTPUT_VARIABLE outputs)
    _hlspv_outputs_of_flags(others)
    list(APPEND outputs ${others})
    foreach(output IN LISTS outputs)
        _hlspv_claim("${output}" "${sources}")
    endforeach()
    set(output_flags -Fo "${stem}${suffix}" -MD -MF "${stem}.d")
    if(arg_HEADERS)
        string(MAKE_C_IDENTIFIER "${name}" array)
        list(APPEND outputs "${stem}.h")
        list(APPEND output_flags -Fh "${stem}.h" -Vn ${array})
    endif()
    set(deepest "${folder}")
    if(arg_HOST_HEADERS)
        # The identifiers in a host header begin with its file's name, so it must be NAME.h too. A
        # folder keeps it apart from the header of HEADERS.
        set(deepest "${folder}/host")
        list(APPEND outputs "${deepest}/${name}.h")
        list(APPEND output_flags --host-header "${deepest}/${name}.h")
    endif()
    if(arg_REFLECT)
        list(APPEND outputs "${stem}.json")
        list(APPEND output_flags --reflect "${stem}.json")
    endif()

    set(make_folder "")
    if(folder MATCHES "[$]<")
        set(make_folder COMMAND "${CMAKE_COMMAND}" -E make_directory "${deepest}")
    else()
        file(MAKE_DIRECTORY "${deepest}")
    endif()
    list(FILTER arguments INCLUDE REGEX .)
    add_custom_command(OUTPUT ${outputs}
                       ${make_folder}
                       COMMAND "${compiler}" ${arguments} ${output_flags}
                       DEPENDS ${sources} "${compiler}"
                       DEPFILE "${stem}.d"
                       COMMENT "Compiling shader ${name}${suffix}"
                       COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE ${outputs})
    _hlspv_note_command("${sources}" "${arguments}")
endfunction()

function(_hlspv_add_pipeline)
    set(prefixes vs hs ds gs as ms ps)
    set(endings .vert.spv .tesc.spv .tese.spv .geom.spv .task.spv .mesh.spv .frag.spv)
    set(arguments link ${flags})
    set(sources "")
    set(indices "")
    if(flags MATCHES "--passthrough-hull")
        list(FIND prefixes hs indices)
    endif()
    set(words ${arg_STAGES})
    while(words OR NOT sources)
        list(POP_FRONT words profile entry source)
        string(REGEX MATCH "^[a-z]*" prefix "${profile}")
        list(FIND prefixes "${prefix}" index)
        if(index LESS 0 OR NOT DEFINED source)
            message(FATAL_ERROR "hlspv_add_shaders: STAGES takes a profile, an entry and a file for "
                                "each stage of a graphics pipeline")
        endif()
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        list(APPEND arguments --stage ${profile} ${entry} "${source}")
        list(APPEND sources "${source}")
        list(APPEND indices ${index})
    endwhile()
    # The depfile names the first stage, and Ninja wants that to be the first output.
    list(SORT indices)
    list(GET endings ${indices} endings)
    list(REMOVE_DUPLICATES sources)
    _hlspv_add_rule("${arg_PIPELINE}${arg_SUFFIX}" "" "${endings}" "${sources}" "${arguments}")
endfunction()

# A batch knows for itself what is up to date, so it runs in every build.
function(_hlspv_add_list)
    cmake_path(ABSOLUTE_PATH arg_LIST NORMALIZE OUTPUT_VARIABLE list)
    cmake_path(GET list PARENT_PATH list_folder)
    cmake_path(GET list FILENAME name)
    string(MD5 hash "${list};${folder}")
    string(SUBSTRING ${hash} 0 8 hash)
    _hlspv_absolute_paths(arg_BYPRODUCTS "${folder}")
    add_custom_target(${target}_list_${hash} ALL
                      BYPRODUCTS ${arg_BYPRODUCTS}
                      COMMAND "${compiler}" batch --quiet --into "${folder}"
                              --cache "${CMAKE_CURRENT_BINARY_DIR}/${name}.cache" "${list}" -- ${flags}
                      WORKING_DIRECTORY "${list_folder}"
                      COMMENT "Compiling the shaders of ${name}"
                      COMMAND_EXPAND_LISTS VERBATIM)
    add_dependencies(${target} ${target}_list_${hash})
endfunction()

# Some generators would drop the second of two rules for one file without a word.
function(_hlspv_claim output source)
    get_property(earlier GLOBAL PROPERTY "hlspv source of ${output}")
    if(earlier)
        message(FATAL_ERROR "hlspv_add_shaders: '${earlier}' and '${source}' would both become "
                            "'${output}'. Give one a SUFFIX or another OUTPUT_DIRECTORY.")
    endif()
    set_property(GLOBAL PROPERTY "hlspv source of ${output}" "${source}")
endfunction()

# ---- hlspv_commands.json, which tells the language server each shader's flags ----

function(_hlspv_escape_json result text)
    string(REGEX REPLACE "([\\\"])" "\\\\\\1" text "${text}")
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(_hlspv_note_command sources arguments)
    set(words "")
    foreach(argument IN LISTS arguments)
        _hlspv_escape_json(argument "${argument}")
        _hlspv_surround(word "$<COMMA> \"" "${argument}" "\"")
        string(REPLACE "\"$<SEMICOLON>$<COMMA>" "\"$<COMMA>" word "${word}")
        string(APPEND words "${word}")
    endforeach()
    _hlspv_escape_json(directory "${CMAKE_CURRENT_BINARY_DIR}")
    foreach(source IN LISTS sources)
        get_property(has_begun GLOBAL PROPERTY hlspv_commands SET)
        if(has_begun)
            set_property(GLOBAL APPEND_STRING PROPERTY hlspv_commands ",\n")
        else()
            cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _hlspv_write_commands)
        endif()
        _hlspv_escape_json(source "${source}")
        set_property(GLOBAL APPEND_STRING PROPERTY hlspv_commands
                     "{\"directory\": \"${directory}\", \"file\": \"${source}\", \"arguments\": [\"hlspv\"${words}]}")
    endforeach()
endfunction()

# With a generator that has several configurations, the file describes the first.
function(_hlspv_write_commands)
    get_property(commands GLOBAL PROPERTY hlspv_commands)
    get_property(has_many GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    set(condition 1)
    if(has_many)
        list(GET CMAKE_CONFIGURATION_TYPES 0 first)
        set(condition "$<CONFIG:${first}>")
    endif()
    file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/hlspv_commands.json" CONTENT "[\n${commands}\n]\n"
         CONDITION "${condition}")
endfunction()
