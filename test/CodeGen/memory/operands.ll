; RUN: %checked -mtriple=spirv64 %s | FileCheck %s
; RUN: %checked -mtriple=spirv32 %s | FileCheck %s

; CHECK: OpFunction %
define void @accesses(ptr addrspace(1) %p) {
  ; CHECK: %[[#X:]] = OpLoad %[[#]] %[[#]] Aligned 2
  %x = load i32, ptr addrspace(1) %p, align 2
  ; CHECK: OpLoad %[[#]] %[[#]] Volatile|Aligned 4
  load volatile i32, ptr addrspace(1) %p, align 4
  ; CHECK: OpStore %[[#]] %[[#X]] Aligned|Nontemporal 16
  store i32 %x, ptr addrspace(1) %p, align 16, !nontemporal !{i32 1}
  ret void
}

; CHECK: OpFunction %
define void @copies(ptr addrspace(1) %p, ptr addrspace(3) %q, i32 %n) {
  ; CHECK: %[[#A:]] = OpVariable %[[#]] Function
  %a = alloca [5 x i32], align 4
  ; CHECK: %[[#B:]] = OpVariable %[[#]] Function
  %b = alloca [5 x i32], align 4
  ; CHECK: OpCopyMemory %[[#A]] %[[#B]] Aligned 4
  call void @llvm.memcpy(ptr align 4 %a, ptr align 4 %b, i32 20, i1 false)
  ; CHECK: OpCopyMemorySized %[[#]] %[[#]] %[[#]] Volatile|Aligned 8
  call void @llvm.memcpy(ptr addrspace(1) align 8 %p, ptr addrspace(3) align 8 %q, i32 %n, i1 true)
  ret void
}
