; Constructors run once, by priority, before the first kernel.
; RUN: %differential %s

target triple = "spirv64"

@state = addrspace(1) global i32 1
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 300, ptr @triple, ptr null }, { i32, ptr, ptr } { i32 200, ptr @add_four, ptr null }]

define internal spir_func void @triple() {
  %old = load i32, ptr addrspace(1) @state
  %new = mul i32 %old, 3
  store i32 %new, ptr addrspace(1) @state
  ret void
}

define internal spir_func void @add_four() {
  atomicrmw add ptr addrspace(1) @state, i32 4 monotonic
  ret void
}

define spir_kernel void @test_first(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %old = atomicrmw add ptr addrspace(1) @state, i32 1 monotonic
  store i32 %old, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @test_second(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %value = load i32, ptr addrspace(1) @state
  store i32 %value, ptr addrspace(1) %out
  ret void
}
