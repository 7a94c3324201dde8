; RUN: %checked -mtriple=spirv32 %s | FileCheck %s
; RUN: %checked -mtriple=spirv64 %s | FileCheck %s

; CHECK-DAG: OpName %[[#COUNT:]] "count"
; CHECK-DAG: OpName %[[#TILE:]] "tile"
; CHECK-DAG: OpName %[[#VIEWS:]] "views"
; CHECK-DAG: OpName %[[#CROSSED:]] "crossed"
; CHECK-DAG: OpName %[[#DIRECT:]] "direct"
; CHECK-DAG: OpName %[[#PLAIN:]] "plain"

@count = addrspace(1) global i16 9
@tile = addrspace(3) global float undef

; An aggregate that holds an operation is a specialisation constant, and so is what holds that.
; CHECK:      %[[#COUNT]] = OpVariable %[[#]] CrossWorkgroup
; CHECK:      OpSpecConstantOp %[[#]] PtrCastToGeneric
; CHECK:      %[[#INNER:]] = OpSpecConstantComposite
; CHECK-NEXT: %[[#OUTER:]] = OpSpecConstantComposite %[[#]] %[[#]] %[[#INNER]]
; CHECK:      %[[#VIEWS]] = OpVariable %[[#]] CrossWorkgroup %[[#OUTER]]
@views = addrspace(1) constant { i64, [1 x ptr addrspace(4)] } { i64 1, [1 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr addrspace(1) @count to ptr addrspace(4))] }

; A cast between named spaces goes through Generic.
; CHECK: %[[#GENERIC:]] = OpSpecConstantOp %[[#]] PtrCastToGeneric
; CHECK: OpSpecConstantOp %[[#]] GenericCastToPtr %[[#GENERIC]]
; CHECK: %[[#CROSSED]] = OpVariable
@crossed = addrspace(1) global [1 x ptr addrspace(1)] [ptr addrspace(1) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(1))]

; A variable cannot itself be a constituent.
; CHECK: OpSpecConstantComposite
; CHECK-NOT: %[[#COUNT]]{{$}}
; CHECK: %[[#DIRECT]] = OpVariable
@direct = addrspace(1) global [1 x ptr addrspace(1)] [ptr addrspace(1) @count]

; CHECK: %[[#NUMBERS:]] = OpConstantComposite
; CHECK: %[[#PLAIN]] = OpVariable %[[#]] CrossWorkgroup %[[#NUMBERS]]
@plain = addrspace(1) global { i16, float } { i16 1, float 2.0 }
