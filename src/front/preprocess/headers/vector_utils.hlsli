// Parts of vectors.
#pragma once
#if __HLSL_VERSION >= 2021
#include <enable_if>
namespace hlsl {
// `Count` components, from the one at `First` on.
template <int First, int Count, class T, int N>
typename enable_if<First + Count <= N, vector<T, Count> >::type slice(vector<T, N> whole)
{
    vector<T, Count> part = 0;
    [unroll] for (int i = 0; i < Count; i++)
        part[i] = whole[First + i];
    return part;
}

// The first `Count` components.
template <int Count, class T, int N> vector<T, Count> slice(vector<T, N> whole)
{
    return slice<0, Count>(whole);
}
}
#endif
