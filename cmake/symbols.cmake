# Hides the static libraries' internal symbols. Only hlspv_* may be global in them, or a name such as
# `evaluate` would clash with the host program's.

set(HLSPV_CAN_JOIN_OBJECTS OFF)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY)
    set(HLSPV_CAN_JOIN_OBJECTS ON)
endif()

set(HLSPV_CAN_EXPORT_OBJECTS OFF)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR MINGW)
    set(HLSPV_CAN_EXPORT_OBJECTS ON)
endif()

# Has a shared library export a header's functions from objects that a static library holds too. On
# Windows the objects may not say so themselves, or a program that linked them would export them.
function(hlspv_export_api library objects header)
    if(NOT WIN32)
        target_compile_definitions(${objects} PRIVATE HLSPV_EXPORTS)
        return()
    endif()
    set(header ${PROJECT_SOURCE_DIR}/include/hlspv/${header})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nHLSPV_API [^(]*" names "${text}")
    list(TRANSFORM names REPLACE ".*[ *\n]" "")
    list(JOIN names "\n" names)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${library}.def CONTENT "EXPORTS\n${names}\n")
    target_sources(${library} PRIVATE ${PROJECT_BINARY_DIR}/${library}.def)
endfunction()

# The compiler, with all that tells it which machine the objects are for.
function(hlspv_compiler_command result)
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
    get_directory_property(machine COMPILE_OPTIONS)
    list(FILTER machine INCLUDE REGEX "^-m(32|64|x32|abi=.*)$")
    if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILE_OPTIONS_TARGET)
        list(APPEND flags ${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET})
    endif()
    set(${result} ${CMAKE_C_COMPILER} ${flags} ${machine} PARENT_SCOPE)
endfunction()

# Where ELF's tools are at hand: joins the objects of the targets into one, whose other symbols are local.
# They must be machine code, since objcopy cannot hide a name from link-time optimization. 32-bit
# x86's thunks stay global, since the linker keeps one copy of each for the whole program.
function(hlspv_join_objects output)
    set(objects)
    foreach(target IN LISTS ARGN)
        target_compile_options(${target} PRIVATE -fno-lto)
        list(APPEND objects $<TARGET_OBJECTS:${target}>)
    endforeach()
    hlspv_compiler_command(compiler)
    add_custom_command(OUTPUT ${output}
                       COMMAND ${compiler} -w -fno-lto -fno-sanitize=all -r -nostdlib
                               -o ${output} ${objects}
                       COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=hlspv_*
                               --keep-global-symbol=__x86.get_pc_thunk.* ${output}
                       DEPENDS ${ARGN} ${objects}
                       COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# Without ELF's tools: generates a header that renames each global of the sources to hlspv_inner_NAME.
# A global is recognized as a definition that starts in column 1 without `static`.
function(hlspv_write_prefixes)
    set(definition "^[A-Za-z_][A-Za-z0-9_ ]*[ *]+([a-z][a-z0-9_]*)[[(]")
    set(renames "")
    foreach(source IN LISTS ARGN)
        if(source STREQUAL scanner)
            set(source ${PROJECT_SOURCE_DIR}/grammar/tokens.re)
        endif()
        file(READ ${source} text)
        string(REGEX MATCHALL "\n[A-Za-z_][A-Za-z0-9_ *]*[[(]" lines "${text}")
        string(REPLACE "[" "(" lines "${lines}")
        foreach(line IN LISTS lines)
            string(STRIP "${line}" line)
            if(NOT line MATCHES "^(static|typedef) |hlspv_[a-z_]*\\($" AND line MATCHES "${definition}")
                string(APPEND renames "#define ${CMAKE_MATCH_1} hlspv_inner_${CMAKE_MATCH_1}\n")
            endif()
        endforeach()
    endforeach()
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/prefixes.h CONTENT "${renames}")
endfunction()

# Includes that header in each source of the target, and of what links it.
function(hlspv_use_prefixes target)
    set(header ${PROJECT_BINARY_DIR}/prefixes.h)
    target_compile_options(${target} PUBLIC "$<IF:$<BOOL:${MSVC}>,/FI,-include>${header}")
endfunction()
