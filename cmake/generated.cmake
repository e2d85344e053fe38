# Sets `scanner`, the lexer's C, and SPIRV_HEADERS_DIR. The source archive has both in generated/. A
# checkout makes the one with re2c, and takes the other from the system.

if(EXISTS ${PROJECT_SOURCE_DIR}/generated/scan.c)
    set(scanner ${PROJECT_SOURCE_DIR}/generated/scan.c)
    set(SPIRV_HEADERS_DIR ${PROJECT_SOURCE_DIR}/generated CACHE PATH "The folder that holds spirv/")
    return()
endif()

find_program(RE2C_PROGRAM re2c)
find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
if(NOT RE2C_PROGRAM OR NOT SPIRV_HEADERS_DIR)
    message(FATAL_ERROR "From git, hlspv needs re2c and spirv-headers. Its source archive needs neither.")
endif()
if(CMAKE_CROSSCOMPILING)
    # The folder that holds spirv/ also holds the host's C headers, which a cross build must not see.
    file(COPY ${SPIRV_HEADERS_DIR}/spirv DESTINATION ${PROJECT_BINARY_DIR}/headers)
    set(SPIRV_HEADERS_DIR ${PROJECT_BINARY_DIR}/headers)
endif()

set(scanner ${PROJECT_BINARY_DIR}/scan.c)
add_custom_command(OUTPUT ${scanner}
                   COMMAND ${RE2C_PROGRAM} -W --bit-vectors --no-debug-info --no-generation-date
                           -o ${scanner} ${PROJECT_SOURCE_DIR}/grammar/tokens.re
                   DEPENDS grammar/tokens.re
                   VERBATIM)
