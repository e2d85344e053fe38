// Has a `type` only where the condition holds, so that a template can drop out of consideration.
#pragma once
#if __HLSL_VERSION >= 2021
namespace hlsl {
template <bool Condition, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
}
#endif
