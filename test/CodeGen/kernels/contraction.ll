; A driver may fuse operations unless the kernel says not to.
; RUN: %checked -mtriple=spirv64 %s | FileCheck %s --implicit-check-not=ContractionOff

; CHECK: OpEntryPoint Kernel %[[#STRICT:]] "strict"
; CHECK: OpExecutionMode %[[#STRICT]] ContractionOff

define internal float @separate(float %x) {
  %square = fmul float %x, %x
  %sum = fadd float %square, %x
  ret float %sum
}

define spir_kernel void @strict(ptr addrspace(1) %out, float %x) {
  %result = call float @separate(float %x)
  store float %result, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @relaxed(ptr addrspace(1) %out, float %x) {
  %square = fmul contract float %x, %x
  %sum = fadd contract float %square, %x
  store float %sum, ptr addrspace(1) %out
  ret void
}
