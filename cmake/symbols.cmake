# The static library must leave every name but hlspv_* to its host.

# Where ELF's tools are at hand: joins the objects into one, whose other symbols are local.
function(hlspv_join_objects objects output)
    add_custom_command(OUTPUT ${output}
                       COMMAND ${CMAKE_LINKER} -r -o ${output} $<TARGET_OBJECTS:${objects}>
                       COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=hlspv_* ${output}
                       DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
                       COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# Elsewhere: a header gives the prefix to all that the sources define at the margin without `static`.
function(hlspv_prefix_symbols target)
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
    set(header ${PROJECT_BINARY_DIR}/prefixes.h)
    file(CONFIGURE OUTPUT ${header} CONTENT "${renames}")
    target_compile_options(${target} PUBLIC "$<IF:$<BOOL:${MSVC}>,/FI,-include>${header}")
endfunction()
