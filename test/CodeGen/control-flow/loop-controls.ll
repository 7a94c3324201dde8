; RUN: %checked -mtriple=spirv64 %s | FileCheck %s

define void @loops(ptr addrspace(1) %p) {
  br label %first
; CHECK: OpLoopMerge %[[#]] %[[#]] DontUnroll
first:
  %again = load volatile i1, ptr addrspace(1) %p
  br i1 %again, label %first, label %between, !llvm.loop !0
between:
  br label %second
; CHECK: OpLoopMerge %[[#]] %[[#]] {{(Unroll\|)?}}PartialCount 4
second:
  %finished = load volatile i1, ptr addrspace(1) %p
  br i1 %finished, label %done, label %second, !llvm.loop !1
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 4}}
