; A module that imports an alias links with the one that has it.
; RUN: split-file %s %t
; RUN: spvllc -mtriple=spirv64 %t/user.ll -o %t/user.spv
; RUN: %checked -mtriple=spirv64 %t/owner.ll | FileCheck %s --check-prefix=OWNER
; RUN: spvllc -mtriple=spirv64 %t/owner.ll -o %t/owner.spv
; RUN: spirv-link %t/user.spv %t/owner.spv -o %t/linked.spv
; RUN: spirv-val %t/linked.spv
; RUN: spirv-dis %t/linked.spv | FileCheck %s --implicit-check-not=Import
; RUN: %python %t/run.py %t/linked.spv
; CHECK: OpEntryPoint

; OWNER-NOT: LinkageAttributes "{{hidden|count|private_name}}"

;--- run.py
import struct
import sys
from pathlib import Path

from support.differential import on_device

[out] = on_device("intel", Path(sys.argv[1]).read_bytes(), ["test"])
assert struct.unpack_from("4i", out) == (5, 42, 7, 9), out[:16]

;--- user.ll
@total = external addrspace(1) global i32
declare spir_func void @_Z3putPU3AS1ii(ptr addrspace(1), i32)
declare spir_func i32 @second(ptr byval([2 x i32]))
declare spir_func i32 @first_extra(...)

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %pair = alloca [2 x i32]
  store [2 x i32] [i32 1, i32 42], ptr %pair
  %a = load i32, ptr addrspace(1) @total
  %b = call spir_func i32 @second(ptr byval([2 x i32]) %pair)
  %c = call spir_func i32 (...) @first_extra(i32 7)
  %p1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  %p2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  %p3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %a, ptr addrspace(1) %out
  store i32 %b, ptr addrspace(1) %p1
  store i32 %c, ptr addrspace(1) %p2
  call spir_func void @_Z3putPU3AS1ii(ptr addrspace(1) %p3, i32 9)
  ret void
}

;--- owner.ll
@count = internal addrspace(1) global i32 5
@total = alias i32, ptr addrspace(1) @count
@_Z3putPU3AS1ii = alias void (ptr addrspace(1), i32), ptr @put
@private_name = internal alias i32 (ptr), ptr @hidden
@second = weak alias i32 (ptr), ptr @private_name
@first_extra = alias i32 (...), ptr @variadic

define spir_func void @put(ptr addrspace(1) %to, i32 %x) {
  store i32 %x, ptr addrspace(1) %to
  ret void
}

define internal spir_func i32 @hidden(ptr byval([2 x i32]) %pair) {
  %place = getelementptr i32, ptr %pair, i32 1
  %x = load i32, ptr %place
  ret i32 %x
}

define internal spir_func i32 @variadic(...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %x = va_arg ptr %list, i32
  ret i32 %x
}
