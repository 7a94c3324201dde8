; A work-group variable starts with its initialiser, though runtimes ignore SPIR-V's.
; RUN: %differential %s --on=intel
; RUN: %differential %s --on=pocl
target triple = "spirv64"

@table = internal addrspace(3) global { i16, [3 x i32] } { i16 5, [3 x i32] [i32 6, i32 7, i32 8] }
@cleared = internal addrspace(3) global [100 x i32] zeroinitializer

define internal spir_func i32 @entry(i64 %i) noinline {
  %p = getelementptr { i16, [3 x i32] }, ptr addrspace(3) @table, i64 0, i32 1, i64 %i
  %v = load volatile i32, ptr addrspace(3) %p
  ret i32 %v
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %a = call spir_func i32 @entry(i64 2)
  %b = load volatile i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @cleared, i64 99)
  %c = load volatile i32, ptr addrspace(3) @cleared
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  store i32 %abc, ptr addrspace(1) %out
  ret void
}
