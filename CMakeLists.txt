cmake_minimum_required(VERSION 3.20)
project(hlspv VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
option(HLSPV_WERROR "Treat warnings as errors" OFF)

find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.h REQUIRED)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -pedantic
                    $<$<BOOL:${HLSPV_WERROR}>:-Werror>)

file(GLOB sources CONFIGURE_DEPENDS src/*/*.c)
list(FILTER sources EXCLUDE REGEX /src/cli/)
add_library(hlspv_static STATIC ${sources})
target_include_directories(hlspv_static PUBLIC include PRIVATE src ${SPIRV_HEADERS_DIR})
