; The spare bits of an odd width are cleaned only for an operation that reads them.
; RUN: %checked -mtriple=spirv64 %s | FileCheck %s --implicit-check-not=Wrap

; CHECK:      %[[#MASK:]] = OpConstant %[[#]] 16777215
; CHECK:      %[[#SUM:]] = OpIAdd
; CHECK-NEXT: %[[#PRODUCT:]] = OpIMul %[[#]] %[[#SUM]] %[[#SUM]]
; CHECK-NEXT: %[[#CLEAN:]] = OpBitwiseAnd %[[#]] %[[#PRODUCT]] %[[#MASK]]
; CHECK-NEXT: OpUDiv %[[#]] %[[#CLEAN]]
define i24 @chain(i24 %x) {
  %sum = add nsw i24 %x, 1
  %product = mul nuw i24 %sum, %sum
  %quotient = udiv i24 %product, 7
  ret i24 %quotient
}
