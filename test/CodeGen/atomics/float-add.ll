; RUN: %checked -mtriple=spirv64 %s | FileCheck %s --check-prefix=LOOP --implicit-check-not=OpExtension
; RUN: %checked -mtriple=spirv64 --spirv-ext=+SPV_EXT_shader_atomic_float_add %s \
; RUN:   | FileCheck %s --check-prefix=NATIVE --implicit-check-not=OpAtomicCompareExchange

; LOOP:   OpFAdd
; LOOP:   OpAtomicCompareExchange
; NATIVE: OpCapability AtomicFloat32AddEXT
; NATIVE: OpAtomicFAddEXT
define float @add(ptr addrspace(1) %p, float %x) {
  %old = atomicrmw fadd ptr addrspace(1) %p, float %x monotonic
  ret float %old
}
