; RUN: %checked -mtriple=spirv64 %s | FileCheck %s
; RUN: %checked -mtriple=spirv64 --spirv-max-version=1.3 %s | FileCheck %s --check-prefix=OLD

; CHECK-DAG: OpDecorate %[[#SUM:]] NoSignedWrap
; CHECK-DAG: OpDecorate %[[#PRODUCT:]] NoUnsignedWrap
; CHECK-DAG: OpDecorate %[[#QUOTIENT:]] FPFastMathMode NotNaN|AllowRecip{{$}}
; CHECK:     %[[#SUM]] = OpIAdd
; CHECK:     %[[#PRODUCT]] = OpIMul
; CHECK:     %[[#QUOTIENT]] = OpFDiv

; OLD-NOT: Wrap
; OLD:     OpIAdd

define float @flags(i32 %i, float %x) {
  %sum = add nsw i32 %i, 1
  %product = mul nuw i32 %sum, %i
  %real = uitofp i32 %product to float
  %quotient = fdiv nnan arcp float %real, %x
  ret float %quotient
}
