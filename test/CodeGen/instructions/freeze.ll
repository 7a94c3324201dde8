; A freeze of plain arithmetic costs only that its flags. Any other costs the module all but those
; of its addresses.
; RUN: sed s/FROZEN/sum/ %s | %checked -mtriple=spirv64 - | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: sed s/FROZEN/loaded/ %s | %checked -mtriple=spirv64 - > %t.s
; RUN: FileCheck %s --check-prefixes=CHECK,OTHER < %t.s
; RUN: sed s/FROZEN/loaded/ %s | llvm-as | spvllc -mtriple=spirv64 --whole-program -j2 - | diff - %t.s

; CHECK: OpDecorate %[[#INDEX:]] NoSignedWrap
; CHECK-NOT: NoSignedWrap
; PLAIN: FPFastMathMode NotNaN|NSZ
; OTHER: FPFastMathMode NSZ
; CHECK: %[[#INDEX]] = OpIMul
; CHECK: OpInBoundsPtrAccessChain

declare i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n, float %f) {
  %wide = call i64 @_Z13get_global_idj(i32 0)
  %id = trunc i64 %wide to i32
  %index = mul nsw i32 %id, %n
  %sum = add nsw i32 %id, %n
  %loaded = load i32, ptr addrspace(1) %out
  %frozen = freeze i32 %FROZEN
  %both = xor i32 %frozen, %sum
  %place = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %index
  store i32 %both, ptr addrspace(1) %place
  %square = fmul nnan nsz float %f, %f
  store float %square, ptr addrspace(1) %out
  ret void
}
