; RUN: %checked -mtriple=spirv32 %s | FileCheck %s
; RUN: %checked -mtriple=spirv64 %s | FileCheck %s

; CHECK-DAG: OpName %[[#EARLY:]] "early"
; CHECK-DAG: OpName %[[#LATE:]] "late"
; CHECK-DAG: OpName %[[#ZERO:]] "zero"
; CHECK-DAG: OpName %[[#UNDEFINED:]] "undefined"

; A variable is defined before its first use, whatever the order in the IR.
; CHECK: %[[#LATE]] = OpVariable
; CHECK: OpSpecConstantOp %[[#]] {{(InBounds)?}}PtrAccessChain
; CHECK: %[[#EARLY]] = OpVariable
@early = addrspace(1) global ptr addrspace(1) getelementptr ([4 x i32], ptr addrspace(1) @late, i32 0, i32 2)
@late = addrspace(1) global [4 x i32] [i32 1, i32 undef, i32 poison, i32 4]

; CHECK: OpSpecConstantOp %[[#]] ConvertPtrToU
@address = addrspace(1) global i32 ptrtoint (ptr addrspace(1) @late to i32)

; CHECK: OpSpecConstantOp %[[#]] ConvertUToPtr
@fixed = addrspace(1) global ptr addrspace(1) inttoptr (i32 4096 to ptr addrspace(1))

; CHECK: %[[#NULL:]] = OpConstantNull
; CHECK: %[[#ZERO]] = OpVariable %[[#]] CrossWorkgroup %[[#NULL]]
@zero = addrspace(1) global { ptr addrspace(4), [9 x double] } zeroinitializer

; CHECK: %[[#UNDEFINED]] = OpVariable %[[#]] Workgroup{{$}}
@undefined = addrspace(3) global [8 x i32] poison
