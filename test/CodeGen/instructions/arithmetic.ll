; RUN: %checked -mtriple=spirv64 %s | FileCheck %s
; RUN: %checked -mtriple=spirv32 %s | FileCheck %s

; CHECK: OpFunction %
define void @integers(i32 %a, i32 %b) {
  ; CHECK: %[[#A:]] = OpFunctionParameter
  ; CHECK: %[[#B:]] = OpFunctionParameter
  ; CHECK: OpIAdd %[[#]] %[[#A]] %[[#B]]
  add i32 %a, %b
  ; CHECK: OpISub %[[#]] %[[#A]] %[[#B]]
  sub i32 %a, %b
  ; CHECK: OpIMul %[[#]] %[[#A]] %[[#B]]
  mul i32 %a, %b
  ; CHECK: OpUDiv %[[#]] %[[#A]] %[[#B]]
  udiv i32 %a, %b
  ; CHECK: OpSDiv %[[#]] %[[#A]] %[[#B]]
  sdiv i32 %a, %b
  ; CHECK: OpUMod %[[#]] %[[#A]] %[[#B]]
  urem i32 %a, %b
  ; CHECK: OpSRem %[[#]] %[[#A]] %[[#B]]
  srem i32 %a, %b
  ; CHECK: OpShiftLeftLogical %[[#]] %[[#A]] %[[#B]]
  shl i32 %a, %b
  ; CHECK: OpShiftRightLogical %[[#]] %[[#A]] %[[#B]]
  lshr i32 %a, %b
  ; CHECK: OpShiftRightArithmetic %[[#]] %[[#A]] %[[#B]]
  ashr i32 %a, %b
  ; CHECK: OpBitwiseAnd %[[#]] %[[#A]] %[[#B]]
  and i32 %a, %b
  ; CHECK: OpBitwiseOr %[[#]] %[[#A]] %[[#B]]
  or i32 %a, %b
  ; CHECK: OpBitwiseXor %[[#]] %[[#A]] %[[#B]]
  xor i32 %a, %b
  ret void
}

; CHECK: OpFunction %
define void @floats(<3 x double> %a, <3 x double> %b) {
  ; CHECK: %[[#A:]] = OpFunctionParameter
  ; CHECK: %[[#B:]] = OpFunctionParameter
  ; CHECK: OpFAdd %[[#]] %[[#A]] %[[#B]]
  fadd <3 x double> %a, %b
  ; CHECK: OpFSub %[[#]] %[[#A]] %[[#B]]
  fsub <3 x double> %a, %b
  ; CHECK: OpFMul %[[#]] %[[#A]] %[[#B]]
  fmul <3 x double> %a, %b
  ; CHECK: OpFDiv %[[#]] %[[#A]] %[[#B]]
  fdiv <3 x double> %a, %b
  ; CHECK: OpFRem %[[#]] %[[#A]] %[[#B]]
  frem <3 x double> %a, %b
  ; CHECK: OpFNegate %[[#]] %[[#A]]
  fneg <3 x double> %a
  ret void
}

; CHECK: OpFunction %
define void @booleans(i1 %a, i1 %b) {
  ; CHECK: %[[#A:]] = OpFunctionParameter
  ; CHECK: %[[#B:]] = OpFunctionParameter
  ; CHECK: OpLogicalAnd %[[#]] %[[#A]] %[[#B]]
  and i1 %a, %b
  ; CHECK: OpLogicalOr %[[#]] %[[#A]] %[[#B]]
  or i1 %a, %b
  ; CHECK: OpLogicalNotEqual %[[#]] %[[#A]] %[[#B]]
  xor i1 %a, %b
  ; CHECK: OpLogicalNotEqual %[[#]] %[[#A]] %[[#B]]
  add i1 %a, %b
  ; CHECK: OpLogicalAnd %[[#]] %[[#A]] %[[#B]]
  mul i1 %a, %b
  ret void
}
