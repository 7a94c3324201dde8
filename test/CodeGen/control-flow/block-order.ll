; A block comes after the blocks that dominate it.
; RUN: %checked -mtriple=spirv64 %s | FileCheck %s

; CHECK: OpIAdd
; CHECK: OpIMul
; CHECK: OpReturnValue
define i32 @backwards(i32 %x) {
  br label %first
last:
  ret i32 %product
second:
  %product = mul i32 %sum, %x
  br label %last
first:
  %sum = add i32 %x, 1
  br label %second
}
