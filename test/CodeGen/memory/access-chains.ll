; RUN: %checked -mtriple=spirv64 %s | FileCheck %s
; RUN: %checked -mtriple=spirv32 %s | FileCheck %s

%Record = type { i8, [4 x float] }

; A use that agrees with the pointee needs no cast.
; CHECK:      %[[#I:]] = OpFunctionParameter
; CHECK:      %[[#RECORD:]] = OpVariable
; CHECK-NOT:  OpBitcast
; CHECK:      %[[#MEMBER:]] = OpInBounds{{(Ptr)?}}AccessChain %[[#]] %[[#RECORD]] {{.*}} %[[#I]]
; CHECK-NEXT: OpLoad %[[#]] %[[#MEMBER]]
define float @typed(i32 %i) {
  %record = alloca %Record
  %member = getelementptr inbounds %Record, ptr %record, i32 0, i32 1, i32 %i
  %value = load float, ptr %member
  ret float %value
}

; One cast of the base serves every byte offset that is used as a float.
; CHECK:      %[[#P:]] = OpFunctionParameter
; CHECK:      %[[#CAST:]] = OpBitcast %[[#]] %[[#P]]
; CHECK-NEXT: %[[#MOVED:]] = OpPtrAccessChain %[[#]] %[[#CAST]]
; CHECK-NEXT: OpLoad %[[#]] %[[#MOVED]]
; CHECK-NEXT: %[[#OTHER:]] = OpPtrAccessChain %[[#]] %[[#CAST]]
; CHECK-NEXT: OpStore %[[#OTHER]]
define float @byte_offset(ptr addrspace(1) %p) {
  %moved = getelementptr i8, ptr addrspace(1) %p, i32 12
  %value = load float, ptr addrspace(1) %moved
  %other = getelementptr i8, ptr addrspace(1) %p, i32 -8
  store float %value, ptr addrspace(1) %other
  ret float %value
}

; One cast of a variable serves every block, and element 0 lies where the pointer does.
; CHECK:      %[[#SLOT:]] = OpVariable
; CHECK-NEXT: %[[#CAST:]] = OpBitcast %[[#]] %[[#SLOT]]
; CHECK-NOT:  {{OpBitcast|AccessChain}}
; CHECK:      OpStore %[[#CAST]]
; CHECK-NOT:  {{OpBitcast|AccessChain}}
; CHECK:      OpLoad %[[#]] %[[#CAST]]
define float @variable(i1 %c) {
  %slot = alloca i32
  br i1 %c, label %write, label %read
write:
  store float 1.0, ptr %slot
  br label %read
read:
  %first = getelementptr float, ptr %slot, i32 0
  %value = load float, ptr %first
  ret float %value
}
