; RUN: %checked -mtriple=spirv64 %s | FileCheck %s
; RUN: %checked -mtriple=spirv32 %s | FileCheck %s

; CHECK: OpFunction %
define void @integers(<2 x i16> %a, <2 x i16> %b) {
  ; CHECK: %[[#A:]] = OpFunctionParameter
  ; CHECK: %[[#B:]] = OpFunctionParameter
  ; CHECK: OpIEqual %[[#]] %[[#A]] %[[#B]]
  icmp eq <2 x i16> %a, %b
  ; CHECK: OpINotEqual %[[#]] %[[#A]] %[[#B]]
  icmp ne <2 x i16> %a, %b
  ; CHECK: OpULessThan %[[#]] %[[#A]] %[[#B]]
  icmp ult <2 x i16> %a, %b
  ; CHECK: OpULessThanEqual %[[#]] %[[#A]] %[[#B]]
  icmp ule <2 x i16> %a, %b
  ; CHECK: OpUGreaterThan %[[#]] %[[#A]] %[[#B]]
  icmp ugt <2 x i16> %a, %b
  ; CHECK: OpUGreaterThanEqual %[[#]] %[[#A]] %[[#B]]
  icmp uge <2 x i16> %a, %b
  ; CHECK: OpSLessThan %[[#]] %[[#A]] %[[#B]]
  icmp slt <2 x i16> %a, %b
  ; CHECK: OpSLessThanEqual %[[#]] %[[#A]] %[[#B]]
  icmp sle <2 x i16> %a, %b
  ; CHECK: OpSGreaterThan %[[#]] %[[#A]] %[[#B]]
  icmp sgt <2 x i16> %a, %b
  ; CHECK: OpSGreaterThanEqual %[[#]] %[[#A]] %[[#B]]
  icmp sge <2 x i16> %a, %b
  ret void
}

; CHECK: OpFunction %
define void @floats(float %a, float %b) {
  ; CHECK: %[[#A:]] = OpFunctionParameter
  ; CHECK: %[[#B:]] = OpFunctionParameter
  ; CHECK: OpFOrdEqual %[[#]] %[[#A]] %[[#B]]
  fcmp oeq float %a, %b
  ; CHECK: OpFOrdNotEqual %[[#]] %[[#A]] %[[#B]]
  fcmp one float %a, %b
  ; CHECK: OpFOrdLessThan %[[#]] %[[#A]] %[[#B]]
  fcmp olt float %a, %b
  ; CHECK: OpFOrdLessThanEqual %[[#]] %[[#A]] %[[#B]]
  fcmp ole float %a, %b
  ; CHECK: OpFOrdGreaterThan %[[#]] %[[#A]] %[[#B]]
  fcmp ogt float %a, %b
  ; CHECK: OpFOrdGreaterThanEqual %[[#]] %[[#A]] %[[#B]]
  fcmp oge float %a, %b
  ; CHECK: OpFUnordEqual %[[#]] %[[#A]] %[[#B]]
  fcmp ueq float %a, %b
  ; CHECK: OpFUnordNotEqual %[[#]] %[[#A]] %[[#B]]
  fcmp une float %a, %b
  ; CHECK: OpFUnordLessThan %[[#]] %[[#A]] %[[#B]]
  fcmp ult float %a, %b
  ; CHECK: OpFUnordLessThanEqual %[[#]] %[[#A]] %[[#B]]
  fcmp ule float %a, %b
  ; CHECK: OpFUnordGreaterThan %[[#]] %[[#A]] %[[#B]]
  fcmp ugt float %a, %b
  ; CHECK: OpFUnordGreaterThanEqual %[[#]] %[[#A]] %[[#B]]
  fcmp uge float %a, %b
  ; CHECK: OpOrdered %[[#]] %[[#A]] %[[#B]]
  fcmp ord float %a, %b
  ; CHECK: OpUnordered %[[#]] %[[#A]] %[[#B]]
  fcmp uno float %a, %b
  ret void
}

; CHECK: OpFunction %
define void @booleans(i1 %a, i1 %b) {
  ; CHECK: %[[#A:]] = OpFunctionParameter
  ; CHECK: %[[#B:]] = OpFunctionParameter
  ; CHECK: OpLogicalEqual %[[#]] %[[#A]] %[[#B]]
  icmp eq i1 %a, %b
  ; CHECK: OpLogicalNotEqual %[[#]] %[[#A]] %[[#B]]
  icmp ne i1 %a, %b
  ret void
}

; CHECK: OpFunction %
define void @pointers(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  ; CHECK: OpConvertPtrToU
  ; CHECK: OpConvertPtrToU
  ; CHECK: OpULessThan
  icmp ult ptr addrspace(1) %a, %b
  ret void
}
