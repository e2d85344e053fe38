// Matrices that the invocations of a scope hold and multiply together: SPV_KHR_cooperative_matrix.
#pragma once
#if __SPIRV_MAJOR_VERSION__ == 1 && __SPIRV_MINOR_VERSION__ < 6
#error "cooperative matrices need SPIR-V 1.6: compile with -fspv-target-env=vulkan1.3"
#endif
#include <vk/opcode_selector.h>
#include <vk/spirv.h>

namespace vk { namespace khr {
namespace __spirv {
enum Op {
    Load = 61, Store, AccessChain = 65, CompositeConstruct = 80, MatrixTimesScalar = 143,
    MatrixType = 4456, MatrixLoad, MatrixStore, MatrixMulAdd, MatrixLength
};
enum {
    FunctionStorage = 7,
    Visible = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerVisibleMask,
    Available = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerAvailableMask
};

template <class M> [[vk::ext_instruction(MatrixLength)]] uint count([[hlspv::ext_type_operand]] M m);
template <class T, class M> [[vk::ext_instruction(AccessChain)]]
__pointer<FunctionStorage, T> component([[vk::ext_reference]] M m, uint index);
template <class A, class B, class C> [[vk::ext_instruction(MatrixMulAdd)]]
C multiply_add(A a, B b, C c, [[vk::ext_literal]] uint operands);

// Each takes an element of a buffer, with or without the scope of a coherent access, or a pointer.
template <class M, class E> [[vk::ext_instruction(MatrixLoad)]]
M load([[vk::ext_reference]] E first, uint layout, uint stride, [[vk::ext_literal]] uint access);
template <class M, class E> [[vk::ext_instruction(MatrixLoad)]]
M load([[vk::ext_reference]] E first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);
template <class M, class E> [[vk::ext_instruction(MatrixLoad)]]
M load(WorkgroupSpirvPointer<E> first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);
template <class M, class E> [[vk::ext_instruction(MatrixStore)]]
void store([[vk::ext_reference]] E first, M m, uint layout, uint stride, [[vk::ext_literal]] uint access);
template <class M, class E> [[vk::ext_instruction(MatrixStore)]]
void store([[vk::ext_reference]] E first, M m, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);
template <class M, class E> [[vk::ext_instruction(MatrixStore)]]
void store(WorkgroupSpirvPointer<E> first, M m, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

// OpUConvert makes only unsigned integers, so a signed one of another width takes two steps.
template <class From, class To, uint = util::__conversion<From, To> == util::__UConvert ? sizeof(To) : 0>
struct Step { using type = To; };
template <class From, class To> struct Step<From, To, 4> { using type = uint; };
template <class From, class To> struct Step<From, To, 8> { using type = uint64_t; };
#ifdef __HLSL_ENABLE_16_BIT
template <class From, class To> struct Step<From, To, 2> { using type = uint16_t; };
#endif
}

template <class T, Scope scope, uint rows, uint columns, CooperativeMatrixUse use>
class CooperativeMatrix {
    static const bool hasSignedIntegerComponentType = util::__is_signed<T> && !util::__is_real<T>;
    template <class U> using __Of =
        SpirvOpaqueType<__spirv::MatrixType, U, integral_constant<uint, scope>, integral_constant<uint, rows>,
                        integral_constant<uint, columns>, integral_constant<uint, use> >;
    using SpirvMatrixType = __Of<T>;

    [[vk::ext_extension("SPV_KHR_cooperative_matrix")]]
    [[vk::ext_capability(/* CooperativeMatrixKHR */ 6022)]]
    [[vk::ext_capability(/* VulkanMemoryModel */ 5345)]]
    SpirvMatrixType _matrix;

    static CooperativeMatrix __from(SpirvMatrixType value)
    {
        CooperativeMatrix m;
        m._matrix = value;
        return m;
    }

    // Every invocation of the scope must pass the same value.
    static CooperativeMatrix Splat(T value)
    {
        return __from(util::__unary<__spirv::CompositeConstruct, SpirvMatrixType>(value));
    }

    // How many components this invocation holds. Which ones they are is up to the device.
    static uint GetLength()
    {
        SpirvMatrixType any;
        return __spirv::count(any);
    }

    T Get(uint index)
    {
        SpirvMatrixType copy = _matrix;
        return util::__unary<__spirv::Load, T>(__spirv::component<T>(copy, index));
    }

    void Set(T value, uint index)
    {
        SpirvMatrixType copy = _matrix;
        util::__binary<__spirv::Store, void>(__spirv::component<T>(copy, index), value);
        _matrix = copy;
    }

    // These work on each component by itself.
    using __Math = util::ArithmeticSelector<T>;
    CooperativeMatrix operator+(CooperativeMatrix m) { return __from(__Math::Add(_matrix, m._matrix)); }
    CooperativeMatrix operator-(CooperativeMatrix m) { return __from(__Math::Sub(_matrix, m._matrix)); }
    CooperativeMatrix operator*(CooperativeMatrix m) { return __from(__Math::Mul(_matrix, m._matrix)); }
    CooperativeMatrix operator/(CooperativeMatrix m) { return __from(__Math::Div(_matrix, m._matrix)); }
    CooperativeMatrix negate() { return __from(__Math::Negate(_matrix)); }

    CooperativeMatrix operator*(T k)
    {
        return __from(util::__binary<__spirv::MatrixTimesScalar, SpirvMatrixType>(_matrix, k));
    }

    template <class U> CooperativeMatrix<U, scope, rows, columns, use> cast()
    {
        using Between = typename __spirv::Step<T, U>::type;
        __Of<Between> between = util::ConversionSelector<T, Between>::template Convert<__Of<Between> >(_matrix);
        return CooperativeMatrix<U, scope, rows, columns, use>::__from(
            util::ConversionSelector<Between, U>::template Convert<__Of<U> >(between));
    }

    // The stride counts elements of the buffer or the array, from one row or column to the next.
    // Each load and store may be given a MemoryAccessMask before its layout.
#define __ACCESS(declaration, body)                                                    \
    template <uint access, CooperativeMatrixLayout layout, class E> declaration { body; } \
    template <CooperativeMatrixLayout layout, class E> declaration { static const uint access = 0; body; }
#define __LOAD(name, parameters, first, ...)              \
    __ACCESS(static CooperativeMatrix name parameters, \
             return __from(__spirv::load<SpirvMatrixType>(first, layout, stride, __VA_ARGS__)))
#define __STORE(name, parameters, first, ...) \
    __ACCESS(void name parameters, __spirv::store(first, _matrix, layout, stride, __VA_ARGS__))

    __LOAD(Load, (StructuredBuffer<E> data, uint index, uint stride), data[index], access)
    __LOAD(Load, (RWStructuredBuffer<E> data, uint index, uint stride), data[index], access)
    __LOAD(Load, (WorkgroupSpirvPointer<E> data, uint stride), data, access | __spirv::Visible, ScopeWorkgroup)
    __LOAD(CoherentLoad, (globallycoherent RWStructuredBuffer<E> data, uint index, uint stride), data[index],
           access | __spirv::Visible, ScopeQueueFamily)
    __STORE(Store, (RWStructuredBuffer<E> data, uint index, uint stride), data[index], access)
    __STORE(Store, (WorkgroupSpirvPointer<E> data, uint stride), data, access | __spirv::Available, ScopeWorkgroup)
    __STORE(CoherentStore, (globallycoherent RWStructuredBuffer<E> data, uint index, uint stride), data[index],
            access | __spirv::Available, ScopeQueueFamily)
#undef __ACCESS
#undef __LOAD
#undef __STORE
};

// The three places of `a * b + c`.
template <class T, Scope scope, uint rows, uint columns>
using CooperativeMatrixA = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;
template <class T, Scope scope, uint rows, uint columns>
using CooperativeMatrixB = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;
template <class T, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator =
    CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// The factors may have other component types than the sum, as most devices want.
#define __MULTIPLY_ADD(name, operands)                                                                     \
    template <class T, Scope scope, uint rows, uint columns, uint depth, class A, class B>                 \
    CooperativeMatrixAccumulator<T, scope, rows, columns> name(                                            \
        CooperativeMatrixA<A, scope, rows, depth> a, CooperativeMatrixB<B, scope, depth, columns> b,       \
        CooperativeMatrixAccumulator<T, scope, rows, columns> c)                                           \
    {                                                                                                      \
        static const uint signs = a.hasSignedIntegerComponentType + 2 * b.hasSignedIntegerComponentType +  \
                                  /* for c and the result */ 12 * c.hasSignedIntegerComponentType;         \
        return c.__from(__spirv::multiply_add(a._matrix, b._matrix, c._matrix, signs | operands));         \
    }
__MULTIPLY_ADD(cooperativeMatrixMultiplyAdd, CooperativeMatrixOperandsMaskNone)
__MULTIPLY_ADD(cooperativeMatrixSaturatingMultiplyAdd, CooperativeMatrixOperandsSaturatingAccumulationKHRMask)
#undef __MULTIPLY_ADD
} }
