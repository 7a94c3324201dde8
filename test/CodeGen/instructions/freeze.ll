; Only a freeze of what may be undefined costs a module its flags, and addresses keep theirs.
; RUN: sed s/FROZEN/id/ %s | %checked -mtriple=spirv64 - | FileCheck %s --check-prefix=KEPT
; RUN: sed s/FROZEN/sum/ %s | %checked -mtriple=spirv64 - | FileCheck %s --check-prefix=DROPPED

; KEPT-COUNT-2: NoSignedWrap
; KEPT: FPFastMathMode NotNaN|NSZ

; DROPPED: OpDecorate %[[#INDEX:]] NoSignedWrap
; DROPPED-NOT: NoSignedWrap
; DROPPED: FPFastMathMode NSZ
; DROPPED: %[[#INDEX]] = OpIMul
; DROPPED: OpInBoundsPtrAccessChain

declare i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n, float %f) {
  %wide = call i64 @_Z13get_global_idj(i32 0)
  %id = trunc i64 %wide to i32
  %index = mul nsw i32 %id, %n
  %sum = add nsw i32 %id, %n
  %frozen = freeze i32 %FROZEN
  %place = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %index
  store i32 %frozen, ptr addrspace(1) %place
  %square = fmul nnan nsz float %f, %f
  store float %square, ptr addrspace(1) %out
  ret void
}
