// Unit tests for shaders, which `hlspv test` runs. docs/running.md is the manual.
#pragma once

#if defined(__hlspv_tests__)
#define __TEST(function, threads) \
    [[hlspv::test]] [numthreads(threads, 1, 1)] void function(const uint TEST_THREAD : SV_GroupIndex)
#elif defined(__hlspv_editor__) || __HLSL_VERSION < 2021
#define __TEST(function, threads) void function(const uint TEST_THREAD)
#else
// A template that is never instantiated is never read, so the shader has no trace of its tests.
#define __TEST(function, threads) template <class __Unused> void function(const uint TEST_THREAD)
#endif

#define TEST(name) __TEST(__test_##name, 1)
#define TEST_GROUP(name, threads) __TEST(__test_##name, threads)

// The checks take any arguments, so that a comma between angle brackets does no harm.
#if defined(__hlspv_tests__) || defined(__hlspv_editor__)
#define CHECK(...) __check(#__VA_ARGS__, __VA_ARGS__)
#define CHECK_EQUAL(...) __check_equal(#__VA_ARGS__, __VA_ARGS__)
#define CHECK_NEAR(...) __check_near(#__VA_ARGS__, __VA_ARGS__)
#else
#define CHECK(...) ((void)0)
#define CHECK_EQUAL(...) ((void)0)
#define CHECK_NEAR(...) ((void)0)
#endif
