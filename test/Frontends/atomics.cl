// RUN: %differential %s --std=CL3.0 --on=intel,pocl --items=32
// RUN: %opencl -cl-std=CL3.0 -O2 %s -o %t.bc
// RUN: %checked %t.bc | FileCheck %s

// Without arguments the scope is the device (1), and the order sequentially consistent (16 + 768).
// CHECK-DAG: %[[#DEVICE:]] = OpConstant %[[#INT:]] 1{{$}}
// CHECK-DAG: %[[#SEQUENTIAL:]] = OpConstant %[[#INT]] 784
// CHECK-DAG: %[[#RELEASE:]] = OpConstant %[[#INT]] 772
// CHECK-DAG: %[[#GROUP:]] = OpConstant %[[#INT]] 2{{$}}
// CHECK: OpAtomicIAdd %[[#]] %[[#]] %[[#DEVICE]] %[[#SEQUENTIAL]]
// CHECK: OpAtomicISub %[[#]] %[[#]] %[[#GROUP]] %[[#RELEASE]]
kernel void test_updates(global int *in, global atomic_int *out)
{
    int x = in[get_global_id(0)];
    global atomic_uint *u = (global atomic_uint *)out;
    global atomic_long *wide = (global atomic_long *)(out + 16);

    atomic_fetch_add(out, x);
    atomic_fetch_sub_explicit(out + 1, x, memory_order_release, memory_scope_work_group);
    atomic_fetch_min(out + 2, x);
    atomic_fetch_max_explicit(out + 3, x, memory_order_relaxed);
    atomic_fetch_max(u + 4, x);
    atomic_fetch_or(out + 5, x & x >> 3 & x >> 7 & x >> 12 & x >> 17);
    atomic_fetch_xor(out + 6, x);
    atomic_fetch_add(wide, (long)x << 20);
    atomic_fetch_min(wide + 1, (long)x << 20);
}

kernel void test_compare_exchange(global int *in, global atomic_int *out)
{
    int expected = -1, id = get_global_id(0);
    global atomic_float *mine = (global atomic_float *)(out + 64) + id;
    global int *results = (global int *)out + 128 + 4 * id;
    float zero = -0.0f;

    while (!atomic_compare_exchange_weak(out, &expected, expected + in[id]))
        ;
    // Bits are compared, not numbers.
    results[0] = atomic_compare_exchange_strong(mine, &zero, 2.0f);
    results[1] = atomic_compare_exchange_strong_explicit(mine, &zero, 3.0f, memory_order_acq_rel,
                                                         memory_order_acquire);
    results[2] = atomic_exchange(mine, 5.0f);
    results[3] = atomic_load(mine);
}

kernel void test_run_time_arguments(global uint *in, global atomic_int *out)
{
    memory_order orders[] = {memory_order_relaxed, memory_order_acquire, memory_order_release,
                             memory_order_acq_rel, memory_order_seq_cst};
    uint x = in[get_global_id(0)];

    atomic_fetch_add_explicit(out, (int)x, orders[x % 5],
                              x & 8 ? memory_scope_device : memory_scope_work_group);
}

kernel void test_flags(global int *in, global int *out)
{
    local atomic_flag flag;
    local atomic_int winners;

    if (!get_local_id(0)) {
        atomic_flag_clear(&flag);
        atomic_init(&winners, 40);
    }
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (!atomic_flag_test_and_set(&flag))
        atomic_fetch_add(&winners, 2);
    atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    out[get_local_id(0)] = atomic_load(&winners);
}
