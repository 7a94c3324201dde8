; RUN: %checked -mtriple=spirv64 %s | FileCheck %s

; CHECK:      OpLabel
; CHECK-NEXT: %[[#VARIABLE:]] = OpVariable %[[#]] Function
; CHECK:      OpLabel
; CHECK:      OpStore %[[#VARIABLE]]
define void @late() {
  br label %next
next:
  %variable = alloca i32
  store volatile i32 1, ptr %variable
  ret void
}
