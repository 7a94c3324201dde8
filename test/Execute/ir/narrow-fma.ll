; Without Float16, fma still rounds once. Each product here lies on a tie that a tiny addend breaks.
; RUN: %differential %s --without=Float16
target triple = "spirv64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %a = alloca <2 x half>
  store volatile <2 x half> <half 0xH6401, half 0xH6403>, ptr %a
  %x = load volatile <2 x half>, ptr %a
; host: %r = bitcast <2 x i16> <i16 u0x6601, i16 u0x6605> to <2 x half>
  %r = call <2 x half> @llvm.fma(<2 x half> %x, <2 x half> splat (half 1.5), <2 x half> <half 0xH8001, half 0xH0001>) ; device only
  store <2 x half> %r, ptr addrspace(1) %out
  ret void
}
