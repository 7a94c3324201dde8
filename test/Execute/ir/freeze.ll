; What is frozen has one value, however it came to be undefined: `check` gives the same for any one
; value, but not if its uses see different ones.
; RUN: %differential %s --on=intel,pocl,lavapipe

define internal void @check(i32 %x, ptr addrspace(1) %out) alwaysinline {
  %any = or i32 %x, 65535
  %none = and i32 %x, 65535
  %ones = xor i32 %any, %none
  %low = and i32 %ones, 65535
  %sum = add i32 %low, %none
  store i32 7, ptr addrspace(1) %out
  store i32 %x, ptr addrspace(1) %out
  fence seq_cst
  %stored = load volatile i32, ptr addrspace(1) %out
  %difference = sub i32 %stored, %x
  %both = xor i32 %sum, %difference
  store i32 %both, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @test_inserted(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in
  %partial = insertelement <2 x i32> poison, i32 %x, i32 0
  %frozen = freeze <2 x i32> %partial
  %lane = extractelement <2 x i32> %frozen, i32 1
  call void @check(i32 %lane, ptr addrspace(1) %out)
  ret void
}

define spir_kernel void @test_shuffled(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load <2 x i32>, ptr addrspace(1) %in
  %partial = shufflevector <2 x i32> %x, <2 x i32> %x, <2 x i32> <i32 0, i32 poison>
  %lane = extractelement <2 x i32> %partial, i32 1
  %frozen = freeze i32 %lane
  call void @check(i32 %frozen, ptr addrspace(1) %out)
  ret void
}

define spir_kernel void @test_member(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %partial = insertvalue { ptr addrspace(1), i1, i32 } undef, ptr addrspace(1) %out, 0
  %frozen = freeze { ptr addrspace(1), i1, i32 } %partial
  %place = extractvalue { ptr addrspace(1), i1, i32 } %frozen, 0
  %member = extractvalue { ptr addrspace(1), i1, i32 } %frozen, 2
  call void @check(i32 %member, ptr addrspace(1) %place)
  ret void
}

define spir_kernel void @test_shifted(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in
  %shifted = shl i32 %x, 40
  %frozen = freeze i32 %shifted
  call void @check(i32 %frozen, ptr addrspace(1) %out)
  ret void
}

define spir_kernel void @test_converted(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %whole = fptosi float 0x4630000000000000 to i32
  %frozen = freeze i32 %whole
  call void @check(i32 %frozen, ptr addrspace(1) %out)
  ret void
}

define spir_kernel void @test_uninitialised(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %variable = alloca i32
  %x = load i32, ptr %variable
  %frozen = freeze i32 %x
  call void @check(i32 %frozen, ptr addrspace(1) %out)
  ret void
}

define internal <2 x i32> @shift(<2 x i32> %x, <2 x i32> %amount) {
  %shifted = lshr <2 x i32> %x, %amount
  ret <2 x i32> %shifted
}

define spir_kernel void @test_returned(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load <2 x i32>, ptr addrspace(1) %in
  %shifted = call <2 x i32> @shift(<2 x i32> %x, <2 x i32> <i32 3, i32 32>)
  %frozen = freeze <2 x i32> %shifted
  %lane = extractelement <2 x i32> %frozen, i32 1
  call void @check(i32 %lane, ptr addrspace(1) %out)
  ret void
}

define spir_kernel void @test_stored(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %array = alloca [40 x i32]
  %sum = add nsw i32 2147483647, 1
  store i32 %sum, ptr %array
  %last = getelementptr i32, ptr %array, i32 39
  %x = load i32, ptr %array
  %y = load i32, ptr %last
  %both = xor i32 %x, %y
  %frozen = freeze i32 %both
  call void @check(i32 %frozen, ptr addrspace(1) %out)
  ret void
}
