; Hints need no extension, and leave no call behind.
; RUN: %checked -mtriple=spirv64 %s | FileCheck %s --implicit-check-not=OpExtension \
; RUN:   --implicit-check-not=OpFunctionCall

; CHECK: %[[#X:]] = OpFunctionParameter
; CHECK: OpReturnValue %[[#X]]
define i32 @hints(i32 %x, i1 %known, ptr %p) {
  call void @llvm.assume(i1 %known)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16) ]
  call void @llvm.donothing()
  call void @llvm.sideeffect()
  call void @llvm.prefetch(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %frozen = call ptr @llvm.invariant.start(i64 4, ptr %p)
  call void @llvm.invariant.end(ptr %frozen, i64 4, ptr %p)
  %same = call ptr @llvm.launder.invariant.group(ptr %p)
  %size = call i64 @llvm.objectsize.i64(ptr %p, i1 false, i1 true, i1 false)
  %constant = call i1 @llvm.is.constant(i32 %x)
  %likely = call i32 @llvm.expect(i32 %x, i32 1)
  ret i32 %likely
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
