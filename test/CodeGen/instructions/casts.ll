; RUN: %checked -mtriple=spirv64 %s | FileCheck %s
; RUN: %checked -mtriple=spirv32 %s | FileCheck %s

; CHECK: OpFunction %
define void @numbers(i32 %i, float %f) {
  ; CHECK: OpUConvert
  trunc i32 %i to i8
  ; CHECK: OpUConvert
  zext i32 %i to i64
  ; CHECK: OpSConvert
  sext i32 %i to i64
  ; CHECK: OpConvertUToF
  uitofp i32 %i to half
  ; CHECK: OpConvertSToF
  sitofp i32 %i to double
  ; CHECK: OpConvertFToU
  fptoui float %f to i16
  ; CHECK: OpConvertFToS
  fptosi float %f to i64
  ; CHECK: OpFConvert
  fptrunc float %f to half
  ; CHECK: OpFConvert
  fpext float %f to double
  ; CHECK: OpBitcast
  bitcast float %f to <2 x i16>
  ret void
}

; CHECK: OpFunction %
define void @booleans(i32 %i, i1 %b) {
  ; CHECK: OpBitwiseAnd
  ; CHECK: OpI{{(Not)?}}Equal
  trunc i32 %i to i1
  ; CHECK: OpSelect
  zext i1 %b to i32
  ; CHECK: OpSelect
  sext i1 %b to i8
  ; CHECK: OpSelect
  sitofp i1 %b to float
  ret void
}

; CHECK: OpFunction %
define void @pointers(ptr addrspace(3) %p, ptr addrspace(4) %g, i32 %i) {
  ; CHECK: OpConvertPtrToU
  ptrtoint ptr addrspace(3) %p to i32
  ; CHECK: OpConvertUToPtr
  inttoptr i32 %i to ptr addrspace(1)
  ; CHECK: OpPtrCastToGeneric
  addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
  ; CHECK: OpGenericCastToPtr
  addrspacecast ptr addrspace(4) %g to ptr addrspace(1)
  ret void
}
