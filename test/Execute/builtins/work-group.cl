// RUN: %differential %s --items=32 --on=intel,pocl

kernel void test_reduction(global uint *in, global uint *out)
{
    local uint sums[32];
    size_t i = get_local_id(0);
    sums[i] = in[i];
    for (size_t step = get_local_size(0) / 2; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < step)
            sums[i] += sums[i + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    mem_fence(CLK_GLOBAL_MEM_FENCE), read_mem_fence(CLK_LOCAL_MEM_FENCE);
    write_mem_fence(CLK_LOCAL_MEM_FENCE);
    out[i] = sums[0] + i;
}

kernel void test_async_copies(global int2 *in, global int2 *out)
{
    local int2 tile[32], column[8];
    prefetch(in, 32);
    event_t events[2] = {async_work_group_copy(tile, in, 32, 0),
                         async_work_group_strided_copy(column, in + 1, 8, 5, 0)};
    wait_group_events(2, events);
    tile[get_local_id(0)] += column[get_local_id(0) % 8];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t both = async_work_group_copy(out, tile, 32, 0);
    both = async_work_group_strided_copy(out + 32, tile, 8, 3, both);
    wait_group_events(1, &both);
}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

// Whatever the order of the work-items, these end the same.
kernel void test_atomics(global int *in, global int *out)
{
    local int shared[8];
    size_t i = get_local_id(0);
    int x = in[i] | 0x100;
    if (i < 8)
        shared[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(shared, x), atomic_min(shared + 1, x), atomic_max((local uint *)shared + 2, (uint)x);
    atomic_add(out, x), atomic_sub(out + 1, x), atomic_inc(out + 2), atomic_dec(out + 3);
    atomic_min(out + 4, x), atomic_max(out + 5, x), atomic_max((global uint *)out + 6, (uint)x);
    atomic_or(out + 7, 1 << i % 19), atomic_xor(out + 8, x), atom_add(out + 9, x);
    atom_add((global long *)out + 5, (long)x << 8), atom_min((global long *)out + 6, (long)x << 8);
    barrier(CLK_LOCAL_MEM_FENCE);

    global int *own = out + 32 + 8 * i;
    own[1] = atomic_xchg(own, x), own[2] = atomic_cmpxchg(own, x + i % 2, 5);
    own[3] = atomic_and(own, 0xf0f4), own[4] = shared[i % 3];
    own[5] = as_int(atomic_xchg((global float *)own + 4, 2.5f));
}
