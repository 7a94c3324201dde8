; An object keeps its natural type where its accesses agree, and offsets become plain indices.
; RUN: %checked %vulkan %s | FileCheck %s

; CHECK-DAG: OpName %[[#TILE:]] "tile"
; CHECK-DAG: OpName %[[#PUNNED:]] "punned"
; CHECK-DAG: OpName %[[#TABLE:]] "table"
; CHECK-DAG: %[[#WORD:]] = OpTypeInt 32 0
; CHECK-DAG: %[[#FLOAT:]] = OpTypeFloat 32
; CHECK-DAG: %[[#FLOAT4:]] = OpTypeVector %[[#FLOAT]] 4
; CHECK-DAG: %[[#VECTORS:]] = OpTypeArray %[[#FLOAT4]]
; CHECK-DAG: %[[#TO_VECTORS:]] = OpTypePointer Workgroup %[[#VECTORS]]
; CHECK-DAG: %[[#TILE]] = OpVariable %[[#TO_VECTORS]] Workgroup
; CHECK-DAG: %[[#SIX:]] = OpConstant %[[#WORD]] 6{{$}}
; CHECK-DAG: %[[#WORDS:]] = OpTypeArray %[[#WORD]] %[[#SIX]]{{$}}
; CHECK-DAG: %[[#TO_WORDS:]] = OpTypePointer Workgroup %[[#WORDS]]
; CHECK-DAG: %[[#PUNNED]] = OpVariable %[[#TO_WORDS]] Workgroup
; CHECK-DAG: %[[#TABLE]] = OpVariable %[[#]] Private %[[#]]
@tile = internal addrspace(3) global [8 x [8 x <4 x float>]] undef, align 16
@punned = internal addrspace(3) global [6 x float] undef, align 4
@table = internal addrspace(2) constant [3 x float] [float 1.0, float 2.0, float 4.0]

; CHECK-LABEL: OpFunction %
; CHECK-NOT:   {{OpShiftRight|OpUDiv|OpBitcast|OpSwitch}}
; CHECK:       OpAccessChain %[[#]] %[[#TILE]]
; CHECK-NEXT:  OpLoad %[[#FLOAT4]]
; CHECK-NOT:   {{OpShiftRight|OpUDiv|OpBitcast|OpSwitch}}
; CHECK:       OpFunctionEnd
define spir_kernel void @natural(ptr addrspace(1) %out, i32 %y, i32 %x) {
  %row = getelementptr [128 x i8], ptr addrspace(3) @tile, i32 %y
  %cell = getelementptr <4 x float>, ptr addrspace(3) %row, i32 %x
  %next = getelementptr i8, ptr addrspace(3) %cell, i32 16
  %v = load <4 x float>, ptr addrspace(3) %next, align 16
  store <4 x float> %v, ptr addrspace(1) %out, align 16
  ret void
}

; CHECK-LABEL: OpFunction %
; CHECK:       OpBitcast %[[#WORD]]
; CHECK:       OpAccessChain %[[#]] %[[#PUNNED]]
define spir_kernel void @punning(ptr addrspace(1) %out, i32 %i) {
  %entry = getelementptr float, ptr addrspace(2) @table, i32 %i
  %f = load float, ptr addrspace(2) %entry
  store float %f, ptr addrspace(3) @punned
  %bits = load i32, ptr addrspace(3) @punned
  store i32 %bits, ptr addrspace(1) %out
  ret void
}

; Private objects that meet share an array. A pointer kept in an alloca is followed through it.
; CHECK-LABEL: OpFunction %
; CHECK-NOT:   OpSwitch
; CHECK:       OpFunctionEnd
define spir_kernel void @one_object_each(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %c) {
  %a = alloca i32
  %b = alloca i32
  %in.kept = alloca ptr addrspace(1)
  %out.kept = alloca ptr addrspace(1)
  store ptr addrspace(1) %in, ptr %in.kept
  store ptr addrspace(1) %out, ptr %out.kept
  %from = load ptr addrspace(1), ptr %in.kept
  %to = load ptr addrspace(1), ptr %out.kept
  %v = load i32, ptr addrspace(1) %from
  store i32 %v, ptr %a
  store i32 7, ptr %b
  %first = icmp eq i32 %c, 0
  %either = select i1 %first, ptr %a, ptr %b
  %w = load i32, ptr %either
  store i32 %w, ptr addrspace(1) %to
  ret void
}

; Only buffers that meet need a switch, at the accesses that can reach both.
; CHECK-LABEL: OpFunction %
; CHECK:       OpSwitch
; CHECK-NOT:   OpSwitch
define spir_kernel void @two_buffers(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %c) {
  %first = icmp eq i32 %c, 0
  %either = select i1 %first, ptr addrspace(1) %a, ptr addrspace(1) %b
  %v = load i32, ptr addrspace(1) %either
  store i32 %v, ptr addrspace(1) %a
  ret void
}
