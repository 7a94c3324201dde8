; A module may define a function under a builtin's name. It must not come to call itself.
; RUN: spvllc %s -o %t.spv && spvllc -r -S %t.spv -o - | FileCheck %s
target triple = "spirv64"

; CHECK:      define spir_func i32 @_Z3maxii(
; CHECK-NEXT:   call i32 @llvm.smax.i32(
define spir_func i32 @_Z3maxii(i32 %a, i32 %b) {
  %larger = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  ret i32 %larger
}
