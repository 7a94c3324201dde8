; RUN: %differential %s --on=lavapipe

; Mesa rejects a module that has such a function.
define internal spir_func i32 @twice(i32 %x, {} %nothing) noinline {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define spir_kernel void @test_empty_parameter(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in
  %y = call spir_func i32 @twice(i32 %x, {} zeroinitializer)
  store i32 %y, ptr addrspace(1) %out
  ret void
}

; clang states the type's alignment for a pointer to a member of a packed struct.
define spir_kernel void @test_overstated_alignment(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in
  %member = getelementptr i8, ptr addrspace(1) %out, i32 6
  store i32 %x, ptr addrspace(1) %member, align 4
  ret void
}
