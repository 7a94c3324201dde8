; Float operations are exact unless their flags allow otherwise.
; RUN: split-file %s %t
; DEFINE: %{compile} = %checked -mtriple=spirv-unknown-vulkan1.3-compute
; RUN: %{compile} %t/strict.ll | FileCheck %s --check-prefix=STRICT --implicit-check-not='{{ Sin | OpFRem | OpSRem | Int64}}'
; RUN: sed -E 's/= (call|frem) float/= \1 fast float/' %t/strict.ll | %{compile} - | FileCheck %s --check-prefix=SUM
; RUN: %{compile} %t/strict.ll --without=SignedZeroInfNanPreserve | not grep Preserve
; RUN: %{compile} %t/strict.ll --spirv-ext=+SPV_KHR_fma | FileCheck %s --check-prefix=FUSED
; RUN: sed -E 's/= (call|fadd|frem|fptrunc) float/= \1 fast float/' %t/strict.ll | %{compile} - \
; RUN:   | FileCheck %s --check-prefix=FAST --implicit-check-not='{{NoContraction|Preserve|RTE|OpFunctionCall}}'

; STRICT-DAG: OpExecutionMode %[[#]] SignedZeroInfNanPreserve 32
; STRICT-DAG: OpExecutionMode %[[#]] RoundingModeRTE 16
; STRICT: OpSDiv
; SUM:    OpDecorate %[[#SUM:]] NoContraction
; SUM:    %[[#SUM]] = OpFAdd
; FUSED:  OpFmaKHR
; FAST:   OpFAdd
; FAST:   OpExtInst %[[#]] %[[#]] Sin
; FAST:   OpExtInst %[[#]] %[[#]] Fma

;--- strict.ll
target triple = "spir"
define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, float %x, i32 %m, i32 %n) {
  %sum = fadd float %x, 1.0
  %rest = frem float %sum, %x
  %sine = call float @llvm.sin.f32(float %rest)
  %fused = call float @llvm.fma.f32(float %sine, float %x, float %x)
  %narrow = fptrunc float %fused to half
  store half %narrow, ptr addrspace(1) %p
  %i = srem i32 %m, %n
  store i32 %i, ptr addrspace(1) %q
  ret void
}
