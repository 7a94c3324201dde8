; Reading only what kernels call gives the same module as reading everything, also when it turns out
; that a function's address is taken. --whole-program makes small bitcode go that way.
; RUN: llvm-as %s -o %t.bc
; RUN: spvllc %vulkan %t.bc -o %t.all.spv
; RUN: spvllc %vulkan --whole-program -j3 %t.bc -o %t.reached.spv
; RUN: cmp %t.all.spv %t.reached.spv
; RUN: sed 's/@inner(ptr addrspace(1) %%to)$/%%chosen(ptr addrspace(1) %%to)/; s/^; indirect://' %s \
; RUN:   | llvm-as -o %t.bc
; RUN: %checked %vulkan --whole-program %t.bc | FileCheck %s
; RUN: %checked --whole-program %t.bc | FileCheck %s
; CHECK: OpName %{{.*}} "rare"
target triple = "spirv64"

define spir_func void @inner(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}

define spir_func void @rare(ptr addrspace(1) %out) {
  call spir_func void @rare_too(ptr addrspace(1) %out)
  ret void
}

define spir_func void @rare_too(ptr addrspace(1) %out) {
  store i32 2, ptr addrspace(1) %out
  ret void
}

define spir_func void @outer(ptr addrspace(1) %to, i1 %which) {
; indirect: %chosen = select i1 %which, ptr @inner, ptr @rare
  call spir_func void @inner(ptr addrspace(1) %to)
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, i1 %which) {
  call spir_func void @outer(ptr addrspace(1) %out, i1 %which)
  ret void
}
