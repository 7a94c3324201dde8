; As HIP has it for AMD: functions are generic, and a struct comes byref in constant memory.
target datalayout = "e-i64:64-n32:64-S32-G1-P4-A0"
target triple = "spirv64-amd-amdhsa"

define spir_kernel void @pick(ptr addrspace(1) %out, ptr addrspace(2) byref({ i32, [3 x i32] }) align 4 %table) addrspace(4) {
  %index = load i32, ptr addrspace(2) %table
  %place = getelementptr { i32, [3 x i32] }, ptr addrspace(2) %table, i32 0, i32 1, i32 %index
  %x = load i32, ptr addrspace(2) %place
  store i32 %x, ptr addrspace(1) %out
  %rest = getelementptr i32, ptr addrspace(1) %out, i32 1
  call addrspace(4) void @llvm.memcpy.p1.p2.i64(ptr addrspace(1) %rest, ptr addrspace(2) %table, i64 8, i1 false)
  ret void
}
