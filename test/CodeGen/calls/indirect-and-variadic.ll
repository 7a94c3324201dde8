; Neither needs an extension.
; RUN: %checked -mtriple=spirv64 %s | FileCheck %s --implicit-check-not=OpExtension

; CHECK-DAG: OpName %[[#FIRST:]] "first"
; CHECK-DAG: OpName %[[#SECOND:]] "second"
; CHECK-DAG: OpName %[[#SUM:]] "sum"
; CHECK-DAG: OpFunctionCall %[[#]] %[[#FIRST]]
; CHECK-DAG: OpFunctionCall %[[#]] %[[#SECOND]]
; CHECK-DAG: OpFunctionCall %[[#]] %[[#SUM]]

define internal i32 @first() { ret i32 1 }
define internal i32 @second() { ret i32 2 }

define internal i32 @sum(...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %x = va_arg ptr %list, i32
  call void @llvm.va_end(ptr %list)
  ret i32 %x
}

define i32 @dispatch(i1 %which) {
  %target = select i1 %which, ptr @first, ptr @second
  %x = call i32 %target()
  %y = call i32 (...) @sum(i32 %x, double 1.0)
  ret i32 %y
}
