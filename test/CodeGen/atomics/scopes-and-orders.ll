; RUN: %checked -mtriple=spirv64 %s | FileCheck %s

; CHECK-DAG: %[[#DEVICE:]] = OpConstant %[[#INT:]] 1{{$}}
; CHECK-DAG: %[[#WORKGROUP:]] = OpConstant %[[#INT]] 2{{$}}
; CHECK-DAG: %[[#SUBGROUP:]] = OpConstant %[[#INT]] 3{{$}}
; CHECK-DAG: %[[#ACQUIRE_GLOBAL:]] = OpConstant %[[#INT]] [[#0x202]]{{$}}
; CHECK-DAG: %[[#RELEASE_LOCAL:]] = OpConstant %[[#INT]] [[#0x104]]{{$}}
; CHECK-DAG: %[[#ORDERED_GLOBAL:]] = OpConstant %[[#INT]] [[#0x210]]{{$}}

define void @orders(ptr addrspace(1) %global, ptr addrspace(3) %local, i32 %x) {
  ; CHECK: OpAtomicLoad %[[#]] %[[#]] %[[#DEVICE]] %[[#ACQUIRE_GLOBAL]]
  load atomic i32, ptr addrspace(1) %global syncscope("device") acquire, align 4
  ; CHECK: OpAtomicStore %[[#]] %[[#WORKGROUP]] %[[#RELEASE_LOCAL]]
  store atomic i32 %x, ptr addrspace(3) %local syncscope("workgroup") release, align 4
  ; CHECK: OpAtomicUMax %[[#]] %[[#]] %[[#SUBGROUP]] %[[#ORDERED_GLOBAL]]
  atomicrmw umax ptr addrspace(1) %global, i32 %x syncscope("subgroup") seq_cst
  ; CHECK: OpAtomicCompareExchange %[[#]] %[[#]] %[[#DEVICE]] %[[#ORDERED_GLOBAL]] %[[#ACQUIRE_GLOBAL]]
  cmpxchg ptr addrspace(1) %global, i32 %x, i32 %x syncscope("device") seq_cst acquire
  ; CHECK: OpMemoryBarrier %[[#WORKGROUP]]
  fence syncscope("workgroup") acq_rel
  ret void
}
