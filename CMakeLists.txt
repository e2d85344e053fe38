cmake_minimum_required(VERSION 3.21)
project(hlspv VERSION 0.1.0 LANGUAGES C)

option(HLSPV_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HLSPV_WERROR "Treat warnings as errors" OFF)
set(HLSPV_SANITIZE "" CACHE STRING "Sanitizers: ON for address,undefined, or a list for -fsanitize")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
include(cmake/toolchain.cmake)

find_program(RE2C_PROGRAM re2c REQUIRED)
find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)

set(scanner ${PROJECT_BINARY_DIR}/scan.c)
add_custom_command(OUTPUT ${scanner}
                   COMMAND ${RE2C_PROGRAM} -W --no-debug-info --no-generation-date -o ${scanner}
                           ${PROJECT_SOURCE_DIR}/grammar/tokens.re
                   DEPENDS grammar/tokens.re
                   VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS src/*/*.c)
list(FILTER sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(hlspv_static STATIC ${sources} ${scanner})
target_include_directories(hlspv_static PUBLIC include PRIVATE src ${SPIRV_HEADERS_DIR})
