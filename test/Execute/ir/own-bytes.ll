; A store touches only its own bytes, and aggregates have LLVM's exact layout.
; RUN: %differential %s --on=intel,pocl

target triple = "spirv64"

%Packed = type <{ i8, i64, {}, <3 x i16>, [0 x i32], i24 }>
%Padded = type { i8, [0 x i64], i8, { i16, i8 }, i8 }

define spir_kernel void @test_stores(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  call void @llvm.memset(ptr addrspace(1) %out, i8 -1, i32 128, i1 false)
  %i24 = load i24, ptr addrspace(1) %in, align 1
  store i24 %i24, ptr addrspace(1) %out, align 4
  %at8 = getelementptr i8, ptr addrspace(1) %out, i32 8
  %i72 = load i72, ptr addrspace(1) %in, align 1
  store i72 %i72, ptr addrspace(1) %at8, align 8
  %at32 = getelementptr i8, ptr addrspace(1) %out, i32 32
  %three = load <3 x i32>, ptr addrspace(1) %in, align 16
  store <3 x i32> %three, ptr addrspace(1) %at32, align 16
  %at48 = getelementptr i8, ptr addrspace(1) %out, i32 48
  %five = load <5 x i16>, ptr addrspace(1) %in, align 16
  store <5 x i16> %five, ptr addrspace(1) %at48, align 16
  %at64 = getelementptr i8, ptr addrspace(1) %out, i32 64
  %bytes = load <16 x i8>, ptr addrspace(1) %in, align 16
  %bits = icmp slt <16 x i8> %bytes, zeroinitializer
  store <16 x i1> %bits, ptr addrspace(1) %at64, align 2
  ret void
}

define spir_kernel void @test_layout(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %third = getelementptr %Packed, ptr addrspace(1) %in, i32 2
  %packed = load %Packed, ptr addrspace(1) %third, align 1
  %last = extractvalue %Packed %packed, 5
  %place = getelementptr %Packed, ptr addrspace(1) %out, i32 1, i32 5
  store i24 %last, ptr addrspace(1) %place, align 1

  %padded = load %Padded, ptr addrspace(1) %in, align 8
  %byte = extractvalue %Padded %padded, 4
  %other = getelementptr %Padded, ptr addrspace(1) %out, i32 5, i32 2
  store i8 %byte, ptr addrspace(1) %other
  ret void
}
