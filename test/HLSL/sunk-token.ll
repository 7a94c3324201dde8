; LLVM 22's optimiser leaves the entry token after a loop, where its verifier does not allow it.
; RUN: %checked %s | FileCheck %s
; CHECK: OpLoopMerge
; CHECK: OpControlBarrier

target triple = "spirv-unknown-vulkan1.3-compute"

define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
start:
  br label %again
again:
  %count = phi i32 [ 0, %start ], [ %next, %again ]
  %next = add i32 %count, 1
  %done = icmp eq i32 %next, 9
  br i1 %done, label %after, label %again
after:
  %token = call token @llvm.experimental.convergence.entry()
  call void @llvm.spv.group.memory.barrier.with.group.sync() [ "convergencectrl"(token %token) ]
  ret void
}
