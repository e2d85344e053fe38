# Compiler and linker settings for every target of the project.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug keeps assertions and the IR verifier" FORCE)
endif()

if(MSVC)
    add_compile_options(/W3 /utf-8 /Zc:preprocessor $<$<BOOL:${HLSPV_WERROR}>:/WX>)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
    add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -pedantic
                        $<$<BOOL:${HLSPV_WERROR}>:-Werror>)
endif()

if(HLSPV_SANITIZE)
    string(REGEX REPLACE "^(ON|1)$" "address,undefined" sanitizers ${HLSPV_SANITIZE})
    add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${sanitizers})
endif()
