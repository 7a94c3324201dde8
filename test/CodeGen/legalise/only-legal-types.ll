; RUN: %checked -mtriple=spirv64 %s | FileCheck %s --implicit-check-not=OpExtension \
; RUN:   --implicit-check-not=OpTypeInt --implicit-check-not=OpTypeFloat --check-prefixes=CHECK,FULL
; RUN: %checked -mtriple=spirv32 --without=Int64,Float16 %s | FileCheck %s --check-prefix=LESS \
; RUN:   --implicit-check-not=Int64 --implicit-check-not=Float16

; CHECK-DAG: OpTypeInt 8 0
; CHECK-DAG: OpTypeInt 16 0
; CHECK-DAG: OpTypeInt 32 0
; CHECK-DAG: OpTypeFloat 32
; FULL-DAG:  OpTypeInt 64 0
; FULL-DAG:  OpTypeFloat 16{{$}}
; LESS:      OpTypeInt 32 0

define spir_kernel void @odd(ptr addrspace(1) %p) {
  %wide = load i200, ptr addrspace(1) %p
  %square = mul i200 %wide, %wide
  %lanes = bitcast i200 %square to <5 x i40>
  %real = uitofp <5 x i40> %lanes to <5 x bfloat>
  %one = extractelement <5 x bfloat> %real, i32 4
  %single = fpext bfloat %one to float
  %half = fptrunc float %single to half
  %sum = fadd half %half, %half
  store half %sum, ptr addrspace(1) %p
  ret void
}
