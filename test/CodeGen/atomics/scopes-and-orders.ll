; RUN: %checked -mtriple=spirv64 %s | FileCheck %s

; An LLVM ordering covers every address space, so both storage-class bits are set.
; CHECK-DAG: %[[#DEVICE:]] = OpConstant %[[#INT:]] 1{{$}}
; CHECK-DAG: %[[#WORKGROUP:]] = OpConstant %[[#INT]] 2{{$}}
; CHECK-DAG: %[[#SUBGROUP:]] = OpConstant %[[#INT]] 3{{$}}
; CHECK-DAG: %[[#ACQUIRE:]] = OpConstant %[[#INT]] [[#0x302]]{{$}}
; CHECK-DAG: %[[#RELEASE:]] = OpConstant %[[#INT]] [[#0x304]]{{$}}
; CHECK-DAG: %[[#ORDERED:]] = OpConstant %[[#INT]] [[#0x310]]{{$}}

define void @orders(ptr addrspace(1) %global, ptr addrspace(3) %local, i32 %x) {
  ; CHECK: OpAtomicLoad %[[#]] %[[#]] %[[#DEVICE]] %[[#ACQUIRE]]
  load atomic i32, ptr addrspace(1) %global syncscope("device") acquire, align 4
  ; CHECK: OpAtomicStore %[[#]] %[[#WORKGROUP]] %[[#RELEASE]]
  store atomic i32 %x, ptr addrspace(3) %local syncscope("workgroup") release, align 4
  ; CHECK: OpAtomicUMax %[[#]] %[[#]] %[[#SUBGROUP]] %[[#ORDERED]]
  atomicrmw umax ptr addrspace(1) %global, i32 %x syncscope("subgroup") seq_cst
  ; CHECK: OpAtomicCompareExchange %[[#]] %[[#]] %[[#DEVICE]] %[[#ORDERED]] %[[#ACQUIRE]]
  cmpxchg ptr addrspace(1) %global, i32 %x, i32 %x syncscope("device") seq_cst acquire
  ; CHECK: OpMemoryBarrier %[[#WORKGROUP]]
  fence syncscope("workgroup") acq_rel
  ret void
}
