; A signature follows from the declaration alone, so modules that use a pointer differently link.
; RUN: split-file %s %t
; RUN: spvllc -mtriple=spirv64 %t/caller.ll -o %t/caller.spv
; RUN: spvllc -mtriple=spirv64 %t/callee.ll -o %t/callee.spv
; RUN: spirv-link %t/caller.spv %t/callee.spv -o %t/linked.spv
; RUN: spirv-val %t/linked.spv
; RUN: spirv-dis %t/linked.spv | FileCheck %s --implicit-check-not=Import
; CHECK: OpFunctionCall %{{.*}} %fill

;--- caller.ll
@shared = external addrspace(1) global i48
declare spir_func void @fill(ptr addrspace(1), i48)

define spir_kernel void @main(ptr addrspace(1) %out) {
  store i16 0, ptr addrspace(1) %out
  %value = load i48, ptr addrspace(1) @shared
  call spir_func void @fill(ptr addrspace(1) %out, i48 %value)
  ret void
}

;--- callee.ll
@shared = addrspace(1) global i48 5

define spir_func void @fill(ptr addrspace(1) %to, i48 %value) {
  %real = sitofp i48 %value to float
  store float %real, ptr addrspace(1) %to
  ret void
}
