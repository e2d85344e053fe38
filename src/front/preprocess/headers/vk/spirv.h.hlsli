// Some of SPIR-V's enumerants, and pointers to groupshared memory for inline SPIR-V.
#pragma once
namespace vk {
enum Scope {
    ScopeCrossDevice, ScopeDevice, ScopeWorkgroup, ScopeSubgroup, ScopeInvocation, ScopeQueueFamily,
    ScopeShaderCallKHR, ScopeQueueFamilyKHR = ScopeQueueFamily, ScopeMax = 0x7fffffff
};
enum StorageClass { StorageClassWorkgroup = 4 };
enum MemoryAccessMask {
    MemoryAccessMaskNone,
    MemoryAccessVolatileMask = 1 << 0,
    MemoryAccessAlignedMask = 1 << 1,
    MemoryAccessNontemporalMask = 1 << 2,
    MemoryAccessMakePointerAvailableMask = 1 << 3, MemoryAccessMakePointerAvailableKHRMask = 1 << 3,
    MemoryAccessMakePointerVisibleMask = 1 << 4, MemoryAccessMakePointerVisibleKHRMask = 1 << 4,
    MemoryAccessNonPrivatePointerMask = 1 << 5, MemoryAccessNonPrivatePointerKHRMask = 1 << 5,
    MemoryAccessAliasScopeINTELMaskMask = 1 << 16,
    MemoryAccessNoAliasINTELMaskMask = 1 << 17
};
enum CooperativeMatrixUse {
    CooperativeMatrixUseMatrixAKHR, CooperativeMatrixUseMatrixBKHR,
    CooperativeMatrixUseMatrixAccumulatorKHR, CooperativeMatrixUseMax = 0x7fffffff
};
enum CooperativeMatrixLayout {
    CooperativeMatrixLayoutRowMajorKHR, CooperativeMatrixLayoutColumnMajorKHR,
    CooperativeMatrixLayoutRowBlockedInterleavedARM = 4202,
    CooperativeMatrixLayoutColumnBlockedInterleavedARM, CooperativeMatrixLayoutMax = 0x7fffffff
};
enum CooperativeMatrixOperandsMask {
    CooperativeMatrixOperandsMaskNone,
    CooperativeMatrixOperandsMatrixASignedComponentsKHRMask = 1 << 0,
    CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask = 1 << 1,
    CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask = 1 << 2,
    CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask = 1 << 3,
    CooperativeMatrixOperandsSaturatingAccumulationKHRMask = 1 << 4
};

template <uint Class, class T>
using __pointer = SpirvOpaqueType</* OpTypePointer */ 32, Literal<integral_constant<uint, Class> >, T>;
template <class T> using WorkgroupSpirvPointer = const __pointer<StorageClassWorkgroup, T>;

// The argument must be groupshared.
template <class T> [[vk::ext_instruction(/* OpCopyObject */ 83)]]
WorkgroupSpirvPointer<T> GetGroupSharedAddress([[vk::ext_reference]] T place);
}
