; RUN: %differential %s --on=intel,pocl

target triple = "spirv64"

; The loop has two entries, its phis swap, and blocks come before those that dominate them.
define spir_kernel void @test_irreducible(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %seed = load i40, ptr addrspace(1) %in
  %odd = trunc i40 %seed to i1
  br i1 %odd, label %left, label %right
done:
  store i40 %mixed, ptr addrspace(1) %out
  ret void
right:
  %r.count = phi i32 [ 0, %entry ], [ %l.next, %left ], [ %l.next, %left ]
  %r.a = phi i40 [ %seed, %entry ], [ %l.b, %left ], [ %l.b, %left ]
  %r.b = phi i40 [ 7, %entry ], [ %l.a, %left ], [ %l.a, %left ]
  %mixed = mul i40 %r.a, %r.b
  %more = icmp ult i32 %r.count, 20
  br i1 %more, label %left, label %done
left:
  %l.count = phi i32 [ 0, %entry ], [ %r.count, %right ], [ %l.next, %left ]
  %l.a = phi i40 [ %seed, %entry ], [ %mixed, %right ], [ %l.b, %left ]
  %l.b = phi i40 [ 3, %entry ], [ %seed, %right ], [ %l.a, %left ]
  %l.next = add i32 %l.count, 1
  %key = trunc i32 %l.next to i2
  switch i2 %key, label %right [ i2 -1, label %left
                                 i2 1, label %right ]
}

; Each turn of the loop has its own variable, of which only the latest is used.
define spir_kernel void @test_alloca_in_loop(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %variable = alloca i32, i32 2
  %from = getelementptr i64, ptr addrspace(1) %in, i32 %i
  %to = getelementptr i64, ptr addrspace(1) %out, i32 %i
  call void @llvm.memcpy(ptr %variable, ptr addrspace(1) %from, i32 8, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %to, ptr %variable, i32 7, i1 false)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}
