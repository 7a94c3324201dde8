; Expansions of one kind and type get a function each, which a runtime must not confuse.
; RUN: %differential %s --on=intel,pocl

target triple = "spirv64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i256, ptr addrspace(1) %in, align 8
  %count = and i256 %x, 255
  %left = shl i256 %x, %count
  %right = lshr i256 %x, %count
  %both = xor i256 %left, %right
  store i256 %both, ptr addrspace(1) %out, align 8
  ret void
}
