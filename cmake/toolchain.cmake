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

# Results must not differ between machines, so each operation must round to its own type. By
# default Clang fuses a multiply and an add, 32-bit x86 computes in the x87's wider registers, and
# GCC for s390x computes floats as doubles in ISO C.
if(NOT MSVC)
    add_compile_options($<$<NOT:$<C_COMPILER_ID:GNU>>:-ffp-contract=off>)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
        include(CheckSymbolExists)
        check_symbol_exists(__i386__ "" HLSPV_IS_X86_32)
        add_compile_options("$<$<BOOL:${HLSPV_IS_X86_32}>:-msse2;-mfpmath=sse>")
    elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "s390x")
        add_compile_options($<$<C_COMPILER_ID:GNU>:-fexcess-precision=fast>)
    endif()
endif()

# On other processors than these, base/arithmetic/float_state.c calls <fenv.h>, which is in libm.
set(HLSPV_LIBM)
if(UNIX AND NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86.*|i.86|amd64|aarch64|arm64)$")
    set(HLSPV_LIBM -lm)
    link_libraries(m)
endif()

if(HLSPV_SANITIZE)
    string(REGEX REPLACE "^(ON|1)$" "address,undefined" sanitizers ${HLSPV_SANITIZE})
    add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${sanitizers})
endif()

# Visual Studio and Xcode have every configuration at once, and no CMAKE_BUILD_TYPE. So this says only
# that one may be optimized, and each setting names the configurations that it is for.
set(HLSPV_MAY_BE_OPTIMIZED OFF)
if("${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES}" MATCHES "Rel" AND NOT HLSPV_SANITIZE)
    set(HLSPV_MAY_BE_OPTIMIZED ON)
    if(NOT DEFINED HLSPV_CAN_OPTIMIZE_WHOLE)
        include(CheckIPOSupported)
        check_ipo_supported(RESULT supported)
        set(HLSPV_CAN_OPTIMIZE_WHOLE ${supported} CACHE BOOL "Use link-time optimization")
    endif()
endif()

# Turns on link-time optimization for the targets, in the optimized configurations.
function(hlspv_optimize_whole)
    if(HLSPV_CAN_OPTIMIZE_WHOLE)
        foreach(configuration RELEASE RELWITHDEBINFO MINSIZEREL)
            set_target_properties(${ARGN} PROPERTIES INTERPROCEDURAL_OPTIMIZATION_${configuration} ON)
        endforeach()
    endif()
endfunction()

# The command is linked statically, since loading the C library takes as long as compiling a shader.
function(hlspv_link_statically target)
    if(HLSPV_STATIC_COMMAND AND HLSPV_MAY_BE_OPTIMIZED AND NOT MSVC)
        include(CheckLinkerFlag)
        check_linker_flag(C -static HLSPV_CAN_LINK_STATICALLY)
        if(HLSPV_CAN_LINK_STATICALLY)
            target_link_options(${target} PRIVATE $<$<CONFIG:Release,RelWithDebInfo,MinSizeRel>:-static>)
        endif()
    endif()
endfunction()

# By default GCC clears a struct of a hundred bytes with an instruction that is slow to start, and
# pads the targets of jumps, though a compiler's loops are short and its code outgrows the cache.
set(HLSPV_TUNING -mstringop-strategy=libcall -fno-align-jumps -fno-align-loops)
include(CheckCCompilerFlag)
list(JOIN HLSPV_TUNING " " flags)
check_c_compiler_flag("${flags}" HLSPV_CAN_TUNE)
if(NOT HLSPV_CAN_TUNE)
    set(HLSPV_TUNING)
endif()

# Uses -O2 for Release, since CMake's -O3 makes the code larger for little speed. Any further arguments
# are more flags.
function(hlspv_keep_small target)
    if(NOT MSVC)
        set(flags -O2 ${HLSPV_TUNING} ${ARGN})
        target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:${flags}>")
        target_link_options(${target} PRIVATE "$<$<CONFIG:Release>:${flags}>")
    endif()
endfunction()

# All that -O3 gains is by its limit on inlining: 3% of the time, for 140 kB. That is worth it
# except in libhlspv, which programs carry.
function(hlspv_favor_speed)
    foreach(target ${ARGN})
        hlspv_keep_small(${target} $<$<C_COMPILER_ID:GNU>:--param=max-inline-insns-auto=30>)
    endforeach()
endfunction()
