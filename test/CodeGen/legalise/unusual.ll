; Valid IR that no front end is likely to write still gives a valid module.
; RUN: %checked -mtriple=spirv64 %s | FileCheck %s
; RUN: %checked -mtriple=spirv32 --without=Int64,Float16 --spirv-max-version=1.0 %s | FileCheck %s

@a = addrspace(1) global i32 0
@as_double = addrspace(1) global double bitcast (i64 ptrtoint (ptr addrspace(1) @a to i64) to double)
@as_i128 = addrspace(1) global i128 ptrtoint (ptr addrspace(1) @a to i128)
@as_i1 = addrspace(1) global i1 ptrtoint (ptr addrspace(1) @a to i1)
@pair = addrspace(1) global <2 x ptr addrspace(1)> getelementptr (i8, ptr addrspace(1) @a, <2 x i32> <i32 0, i32 1>)
@empty = addrspace(1) global {} {}

; A declaration that only looks like a builtin is imported.
; CHECK-DAG: LinkageAttributes "_Z5ilogbDv2_f" Import
; CHECK-DAG: LinkageAttributes "_Z3nanj" Import
declare spir_func i32 @_Z5ilogbDv2_f(<2 x float>)
declare spir_func i32 @_Z3nanj(i32)
declare spir_func i16 @_Z5mul24ss(i16, i16)
declare spir_func float @_Z5fractfPU3AS2f(float, ptr addrspace(2))

define void @builtins(i16 %x, ptr addrspace(2) %constant) {
  call i32 @_Z5ilogbDv2_f(<2 x float> zeroinitializer)
  call i32 @_Z3nanj(i32 1)
  call i16 @_Z5mul24ss(i16 %x, i16 %x)
  call float @_Z5fractfPU3AS2f(float 1.0, ptr addrspace(2) %constant)
  ret void
}

; CHECK-DAG: OpLoad
define void @long_array(ptr %from, ptr %to) {
  %all = load [70000 x i32], ptr %from
  store [70000 x i32] %all, ptr %to
  ret void
}

define spir_kernel void @arguments(i1 %a, i24 %b, i128 %c, <5 x float> %d, { i1, i8 } %e, {} %f, ptr %p) {
  store i1 %a, ptr %p
  store i24 %b, ptr %p
  store i128 %c, ptr %p
  store <5 x float> %d, ptr %p
  store { i1, i8 } %e, ptr %p
  store {} %f, ptr %p
  ret void
}

; The optimiser gives an access through null an alignment that no word can hold.
; CHECK-DAG: Aligned 2147483648
define void @through_null() {
  %v = load i128, ptr addrspace(1) null, align 4294967296
  store i128 %v, ptr addrspace(1) null, align 4294967296
  %old = atomicrmw add ptr addrspace(1) null, i32 1 monotonic, align 4294967296
  ret void
}
