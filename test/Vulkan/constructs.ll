; Control flow that SPIR-V can express comes out as it is, and the rest goes by a selector.
; RUN: split-file %s %t
; DEFINE: %{compile} = %checked -mtriple=spirv-unknown-vulkan1.3-compute
; RUN: %{compile} %t/plain.ll | FileCheck %s --check-prefix=PLAIN --implicit-check-not='{{OpVariable.*Function}}'
; RUN: %{compile} %t/exits.ll | FileCheck %s --check-prefix=EXITS
; RUN: %{compile} %t/endless.ll | FileCheck %s --check-prefix=ENDLESS
; RUN: %python %t/deep.py ifs 1100 | %{compile} - | FileCheck %s --check-prefix=IFS
; RUN: %python %t/deep.py loops 1100 > %t/deep.ll
; RUN: %refused -mtriple=spirv-unknown-vulkan1.3-compute %t/deep.ll | FileCheck %s --check-prefix=LOOPS

;--- plain.ll
; PLAIN:      OpSelectionMerge %[[#JOIN:]] None
; PLAIN-NEXT: OpBranchConditional %[[#]] %[[#]] %[[#JOIN]]
; PLAIN:      %[[#JOIN]] = OpLabel
; PLAIN-NEXT: OpPhi
; PLAIN:      OpLoopMerge %[[#EXIT:]] %[[#CONTINUE:]] DontUnroll
; PLAIN:      OpSelectionMerge %[[#LATCH:]] None
; PLAIN-NEXT: OpSwitch %[[#]] %[[#LATCH]] 1 %[[CASE:[0-9]+]] 2 %[[CASE]] 3 %[[#]]
; PLAIN:      %[[#LATCH]] = OpLabel
; PLAIN:      OpControlBarrier
; PLAIN:      OpBranchConditional %[[#]] %[[#CONTINUE]] %[[#EXIT]]
; PLAIN-NEXT: %[[#CONTINUE]] = OpLabel
; PLAIN-NEXT: OpBranch
target triple = "spirv64"
declare void @_Z7barrierj(i32) convergent
define spir_kernel void @plain(ptr addrspace(1) %p) {
entry:
  %n = load i32, ptr addrspace(1) %p
  %small = icmp ult i32 %n, 9
  br i1 %small, label %then, label %join
then:
  br label %join
join:
  %first = phi i32 [ 1, %entry ], [ 2, %then ]
  br label %loop
loop:
  %i = phi i32 [ %first, %join ], [ %next, %latch ]
  switch i32 %i, label %latch [ i32 1, label %low  i32 2, label %low  i32 3, label %high ]
low:
  br label %latch
high:
  br label %latch
latch:
  %step = phi i32 [ 1, %loop ], [ 2, %low ], [ 3, %high ]
  call void @_Z7barrierj(i32 1)
  %next = add i32 %i, %step
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  store i32 %next, ptr addrspace(1) %p
  ret void
}
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}

;--- exits.ll
; EXITS:      OpName %[[#ROUTE:]] "route"
; EXITS:      OpLoopMerge %[[#OUTER:]]
; EXITS:      OpLoopMerge %[[#INNER:]]
; EXITS:      OpStore %[[#ROUTE]]
; EXITS:      %[[#INNER]] = OpLabel
; EXITS-NEXT: OpLoad %[[#]] %[[#ROUTE]]
; EXITS-NEXT: OpULessThanEqual
; EXITS-NEXT: OpBranchConditional %[[#]] %[[#]] %[[#OUTER]]
target triple = "spirv64"
define spir_kernel void @exits(ptr addrspace(1) %p) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %n = load volatile i32, ptr addrspace(1) %p
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %latch
latch:
  %again = icmp eq i32 %n, 1
  br i1 %again, label %inner, label %outer
exit:
  ret void
}

;--- endless.ll
; ENDLESS:      OpLoopMerge %[[#NEVER:]]
; ENDLESS:      %[[#NEVER]] = OpLabel
; ENDLESS-NEXT: OpUnreachable
target triple = "spirv64"
define spir_kernel void @endless(ptr addrspace(1) %p) {
entry:
  br label %loop
loop:
  store volatile i32 1, ptr addrspace(1) %p
  br label %loop
}

;--- deep.py
# IFS-COUNT-1100: OpIEqual
# LOOPS: loops nest deeper than SPIR-V's limit
import sys
depth = int(sys.argv[2])
print('target triple = "spirv64"')
print("define spir_kernel void @deep(i32 %n) {\nbr label %b0")
for i in range(depth):
    other = f"b{depth}" if sys.argv[1] == "ifs" else f"b{max(i - 1, 0)}"
    print(f"b{i}: %c{i} = icmp eq i32 %n, {i}\nbr i1 %c{i}, label %{other}, label %b{i + 1}")
print(f"b{depth}: ret void }}")
