; RUN: %differential %s

target triple = "spirv64"

%Node = type { i8, ptr addrspace(4), [0 x i64], i16 }

@first = addrspace(1) global %Node { i8 1, ptr addrspace(4) addrspacecast (ptr addrspace(1) @second to ptr addrspace(4)), [0 x i64] undef, i16 100 }
@second = weak addrspace(1) global %Node { i8 2, ptr addrspace(4) addrspacecast (ptr addrspace(1) @first to ptr addrspace(4)), [0 x i64] poison, i16 200 }
@itself = linkonce_odr addrspace(1) global { ptr addrspace(1), i32 } { ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @itself, i64 8), i32 33 }
@text = private addrspace(2) constant [6 x i8] c"abcdef"
@middle = internal addrspace(2) constant ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @text, i64 4)
@tail = internal alias i8, getelementptr (i8, ptr addrspace(2) @text, i64 5)
@as_integer = internal addrspace(1) global i64 add (i64 ptrtoint (ptr addrspace(2) @text to i64), i64 2)
@counter = common addrspace(1) global i32 0
@no_space = internal global [2 x i32] [i32 5, i32 6]
@llvm.used = appending global [1 x ptr] [ptr @no_space], section "llvm.metadata"

define spir_kernel void @test_cycle(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %link = getelementptr %Node, ptr addrspace(1) @first, i32 0, i32 1
  %next = load ptr addrspace(4), ptr addrspace(1) %link
  %next.link = getelementptr i8, ptr addrspace(4) %next, i32 8
  %back = load ptr addrspace(4), ptr addrspace(4) %next.link
  %next.last = getelementptr %Node, ptr addrspace(4) %next, i32 0, i32 3
  %back.last = getelementptr i8, ptr addrspace(4) %back, i32 16
  %a = load i16, ptr addrspace(4) %next.last
  %b = load i16, ptr addrspace(4) %back.last
  %own = load ptr addrspace(1), ptr addrspace(1) @itself
  %c = load i16, ptr addrspace(1) %own
  %ab = mul i16 %a, %b
  %abc = add i16 %ab, %c
  store i16 %abc, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @test_interior(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %pointer = load ptr addrspace(2), ptr addrspace(2) @middle
  %generic = addrspacecast ptr addrspace(2) %pointer to ptr addrspace(4)
  %e = load i8, ptr addrspace(4) %generic
  %f = load i8, ptr addrspace(2) @tail
  %address = load i64, ptr addrspace(1) @as_integer
  %rebuilt = inttoptr i64 %address to ptr addrspace(2)
  %c = load i8, ptr addrspace(2) %rebuilt
  %ef = mul i8 %e, %f
  %efc = xor i8 %ef, %c
  store i8 %efc, ptr addrspace(1) %out
  ret void
}

define internal spir_func void @bump(ptr %cell) noinline {
  %old = load i32, ptr %cell
  %new = add i32 %old, 10
  store i32 %new, ptr %cell
  store i32 %old, ptr addrspace(1) @counter
  ret void
}

define spir_kernel void @test_default_space(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %variable = alloca i32
  store i32 1, ptr %variable
  call spir_func void @bump(ptr %variable)
  call spir_func void @bump(ptr getelementptr (i32, ptr @no_space, i32 1))
  %pair = load i64, ptr @no_space, align 4
  %count = load i32, ptr addrspace(1) @counter
  store i64 %pair, ptr addrspace(1) %out
  %second = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i32 %count, ptr addrspace(1) %second
  ret void
}
