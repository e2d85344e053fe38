// Chooses the arithmetic or conversion instruction for a type of component, so that templates can
// compute with the opaque types of inline SPIR-V, which have no operators.
#pragma once

namespace vk { namespace util {
enum __Op {
    __CopyObject = 83,
    __ConvertFToU = 109, __ConvertFToS, __ConvertSToF, __ConvertUToF, __UConvert, __SConvert, __FConvert,
    __Bitcast = 124, __SNegate = 126, __FNegate, __IAdd, __FAdd, __ISub, __FSub, __IMul, __FMul,
    __UDiv, __SDiv, __FDiv
};

template <uint op, class R, class A> [[vk::ext_instruction(op)]] R __unary(A a);
template <uint op, class R, class A, class B> [[vk::ext_instruction(op)]] R __binary(A a, B b);

template <class T> static const bool __is_real = T(0.5) != T(0);
template <class T> static const bool __is_signed = T(0) - T(1) < T(0);

template <class From, class To> static const uint __conversion =
    __is_real<From> && __is_real<To> ? (sizeof(From) == sizeof(To) ? __CopyObject : __FConvert)
    : __is_real<From>                ? (__is_signed<To> ? __ConvertFToS : __ConvertFToU)
    : __is_real<To>                  ? (__is_signed<From> ? __ConvertSToF : __ConvertUToF)
    : sizeof(From) != sizeof(To)     ? (__is_signed<From> ? __SConvert : __UConvert)
    : __is_signed<From> == __is_signed<To> ? __CopyObject : __Bitcast;

template <class Component> class ArithmeticSelector {
    static const bool __real = __is_real<Component>;
    template <class T> static T Negate(T a) { return __unary<__real ? __FNegate : __SNegate, T>(a); }
    template <class T> static T Add(T a, T b) { return __binary<__real ? __FAdd : __IAdd, T>(a, b); }
    template <class T> static T Sub(T a, T b) { return __binary<__real ? __FSub : __ISub, T>(a, b); }
    template <class T> static T Mul(T a, T b) { return __binary<__real ? __FMul : __IMul, T>(a, b); }
    template <class T> static T Div(T a, T b)
    {
        return __binary<__real ? __FDiv : __is_signed<Component> ? __SDiv : __UDiv, T>(a, b);
    }
};

// One instruction cannot make a signed integer of an unsigned one of another width.
template <class From, class To> class ConversionSelector {
    template <class T, class S> static T Convert(S a) { return __unary<__conversion<From, To>, T>(a); }
};
} }
