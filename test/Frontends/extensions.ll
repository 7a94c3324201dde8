; RUN: split-file %s %t

; Allowed is not used: only a name switches on an extension that the module can do without.
; RUN: %checked %t/optional.ll --spirv-ext=all --spirv-max-version=1.3 | FileCheck %s --check-prefix=PLAIN
; RUN: %checked %t/optional.ll --spirv-ext=+SPV_KHR_expect_assume,+SPV_EXT_arithmetic_fence,+SPV_EXT_optnone,+SPV_KHR_float_controls2,+SPV_KHR_bit_instructions,+SPV_KHR_linkonce_odr,+SPV_INTEL_function_pointers \
; RUN:   | FileCheck %s --check-prefix=NAMED
; PLAIN-NOT: OpExtension
; PLAIN: OpLoad {{.*}} Volatile
; PLAIN: OpSwitch
; NAMED-DAG: LinkageAttributes "shared" LinkOnceODR
; NAMED-DAG: FPFastMathMode AllowContract|AllowReassoc
; NAMED-DAG: OpFunction %[[#]] DontInline|OptNoneEXT
; NAMED-DAG: OpAssumeTrueKHR
; NAMED-DAG: OpExpectKHR
; NAMED-DAG: OpArithmeticFenceEXT
; NAMED-DAG: OpBitReverse
; NAMED-DAG: OpFunctionPointerCallINTEL

; RUN: %checked %t/stored.ll --spirv-ext=all,+SPV_KHR_untyped_pointers | FileCheck %s --check-prefix=REAL
; RUN: %refused %t/handed.ll | FileCheck %s --check-prefix=HANDED
; RUN: %refused %t/stored.ll | FileCheck %s --check-prefix=HANDED
; RUN: %checked %t/handed.ll --spirv-ext=all | FileCheck %s --check-prefix=REAL
; RUN: %checked %t/stored.ll --spirv-ext=all | FileCheck %s --check-prefix=REAL
; HANDED: the address of 'callback' may cross to or from another module through 'elsewhere'; unless both are compiled together, each needs SPV_INTEL_function_pointers
; REAL: OpConstantFunctionPointerINTEL

; RUN: %refused %t/arrays.ll | FileCheck %s --check-prefix=NO-STACK
; RUN: %checked %t/arrays.ll --spirv-ext=all | FileCheck %s --check-prefix=ARRAYS
; NO-STACK: in function 'run_time': an alloca of a run-time size needs SPV_INTEL_variable_length_array
; ARRAYS: OpDecorate %[[#LENGTH:]] SpecId 3
; ARRAYS: OpTypeArray %[[#]] %[[#LENGTH]]
; ARRAYS: %[[#MARK:]] = OpSaveMemoryINTEL
; ARRAYS: OpVariableLengthArrayINTEL
; ARRAYS: OpRestoreMemoryINTEL %[[#MARK]]

; RUN: %checked %t/matrices.ll --spirv-ext=all | FileCheck %s --check-prefix=MATRICES
; MATRICES: OpCapability Float8CooperativeMatrixEXT
; MATRICES-DAG: %[[#BFLOAT:]] = OpTypeFloat 16 BFloat16KHR
; MATRICES-DAG: OpTypeCooperativeMatrixKHR %[[#BFLOAT]]
; MATRICES-DAG: OpTypeFloat 8 Float8E4M3EXT
; MATRICES: %[[#A:]] = OpCooperativeMatrixLoadKHR
; MATRICES: %[[#B:]] = OpCompositeConstruct
; MATRICES: %[[#SUM:]] = OpCooperativeMatrixMulAddKHR %[[#]] %[[#A]] %[[#B]]
; MATRICES: OpCooperativeMatrixStoreKHR %[[#]] %[[#SUM]] %[[#]] %[[#]] Aligned 16

;--- optional.ll
define linkonce_odr i32 @shared(i32 %x) noinline optnone {
  %reversed = call i32 @llvm.bitreverse.i32(i32 %x)
  %sum = add nsw i32 %reversed, 1
  ret i32 %sum
}

declare void @elsewhere(ptr addrspace(1))

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x, float %f) {
  %slot = alloca ptr
  store ptr @shared, ptr %slot
  %small = icmp ult i32 %x, 9
  call void @llvm.assume(i1 %small)
  %likely = call i32 @llvm.expect.i32(i32 %x, i32 1)
  %function = load ptr, ptr %slot
  %y = call i32 %function(i32 %likely)
  %product = fmul reassoc contract float %f, %f
  %fenced = call float @llvm.arithmetic.fence.f32(float %product)
  store volatile i32 %y, ptr addrspace(1) %out
  store volatile float %fenced, ptr addrspace(1) %out
  call void @elsewhere(ptr addrspace(1) %out)
  ret void
}

;--- handed.ll
declare void @elsewhere(ptr)

define internal void @callback() {
  ret void
}

define spir_kernel void @k() {
  call void @elsewhere(ptr @callback)
  ret void
}

;--- stored.ll
declare void @elsewhere(ptr)

define internal void @callback() {
  ret void
}

define internal void @fill(ptr %object) {
  %field = getelementptr ptr, ptr %object, i32 1
  store ptr @callback, ptr %field
  ret void
}

define spir_kernel void @k() {
  %object = alloca [2 x ptr]
  %copy = alloca [2 x ptr]
  call void @fill(ptr %object)
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %object, i64 16, i1 false)
  call void @elsewhere(ptr %copy)
  ret void
}

;--- arrays.ll
declare i32 @__spirv_SpecConstant(i32, i32)
declare void @use(ptr)

define void @specialised() {
  %length = call i32 @__spirv_SpecConstant(i32 3, i32 8)
  %array = alloca float, i32 %length
  call void @use(ptr %array)
  ret void
}

define void @run_time(i32 %length) {
  %mark = call ptr @llvm.stacksave.p0()
  %array = alloca float, i32 %length
  call void @use(ptr %array)
  call void @llvm.stackrestore.p0(ptr %mark)
  ret void
}

;--- matrices.ll
%A = type target("spirv.CooperativeMatrixKHR", bfloat, 3, 8, 16, 0)
%B = type target("spirv.CooperativeMatrixKHR", bfloat, 3, 16, 8, 1)
%C = type target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)

declare %A @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1), i32, i64)
declare %B @__spirv_CompositeConstruct(bfloat)
declare %C @__spirv_CooperativeMatrixMulAddKHR(%A, %B, %C)
declare void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1), %C, i32, i64, i32, i32)
declare %B @__builtin_spirv_ConvertE5M2ToBF16EXT(target("spirv.CooperativeMatrixKHR", i8, 3, 16, 8, 1))
declare bfloat @__builtin_spirv_ConvertE4M3ToBF16EXT(i8)

define %B @widen(target("spirv.CooperativeMatrixKHR", i8, 3, 16, 8, 1) %tiny) {
  %wide = call %B @__builtin_spirv_ConvertE5M2ToBF16EXT(target("spirv.CooperativeMatrixKHR", i8, 3, 16, 8, 1) %tiny)
  ret %B %wide
}

define void @multiply(ptr addrspace(1) %p, i8 %tiny, %C %c) {
  %a = call %A @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1) %p, i32 0, i64 16)
  %scale = call bfloat @__builtin_spirv_ConvertE4M3ToBF16EXT(i8 %tiny)
  %b = call %B @__spirv_CompositeConstruct(bfloat %scale)
  %sum = call %C @__spirv_CooperativeMatrixMulAddKHR(%A %a, %B %b, %C %c)
  call void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1) %p, %C %sum, i32 1, i64 8, i32 2, i32 16)
  ret void
}
