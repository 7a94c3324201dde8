// RUN: %differential %s --std=CL3.0 --items=32 --spirv-ext=all

// Clang declares these only in its full header.
#define OVERLOAD __attribute__((overloadable, convergent))
OVERLOAD int intel_sub_group_shuffle(int, uint);
OVERLOAD int intel_sub_group_shuffle_down(int, int, uint);
OVERLOAD int intel_sub_group_shuffle_up(int, int, uint);
OVERLOAD int2 intel_sub_group_shuffle_xor(int2, uint);
OVERLOAD uint2 intel_sub_group_block_read2(const global uint *);
OVERLOAD void intel_sub_group_block_write(global uint *, uint);

#define IN_EIGHTS __attribute__((intel_reqd_sub_group_size(8)))
#define START                                                                                      \
    int x = in[get_global_id(0)];                                                                  \
    uint lane = get_sub_group_local_id();                                                          \
    out += 32 * get_global_linear_id()

IN_EIGHTS kernel void test_work_group(global int *in, global int *out)
{
    START;
    *out++ = work_group_reduce_add(x >> 8);
    *out++ = work_group_reduce_min(x);
    *out++ = work_group_reduce_min((uint)x);
    *out++ = work_group_scan_inclusive_max(x);
    *out++ = work_group_scan_exclusive_min((uint)x);
    *out++ = work_group_scan_exclusive_add((float)(x & 255));
    *out++ = work_group_reduce_max((long)x * x) >> 30;
    *out++ = work_group_broadcast(x, 5);
    *out++ = work_group_broadcast(x, 9, 0, 0);
    *out++ = !work_group_all(x != 0) + 2 * !work_group_any(x == in[3]) + 4 * !work_group_all(x & 2);
    *out++ = get_local_linear_id() + 100 * get_enqueued_local_size(0);
}

IN_EIGHTS kernel void test_sub_group(global int *in, global int *out)
{
    START;
    *out++ = lane + 10 * get_sub_group_id() + 100 * get_sub_group_size();
    *out++ = get_num_sub_groups() + 10 * get_max_sub_group_size();
    *out++ = sub_group_reduce_add(x >> 8);
    *out++ = sub_group_scan_inclusive_min(x);
    *out++ = sub_group_scan_exclusive_max((uint)x);
    *out++ = sub_group_reduce_max((char)x);
    *out++ = sub_group_broadcast(x, 3);
    *out++ = !sub_group_any(x < 0) + 2 * !sub_group_all(x & 3);
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    *out++ = sub_group_shuffle(x, x & 7);
    *out++ = sub_group_shuffle_xor(x, 5);
    int up = sub_group_shuffle_up(x, 2), down = sub_group_shuffle_down(x, 3);
    *out++ = lane >= 2 ? up : 0;
    *out++ = lane < 5 ? down : 0;
}

IN_EIGHTS kernel void test_non_uniform(global int *in, global int *out)
{
    START;
    *out++ = !sub_group_elect();
    *out++ = !sub_group_non_uniform_all_equal(x) + 2 * !sub_group_non_uniform_all_equal(in[0]);
    *out++ = sub_group_non_uniform_broadcast(x, in[1] & 7);
    *out++ = sub_group_broadcast_first(x);
    *out++ = sub_group_non_uniform_reduce_mul((uint)x | 1);
    *out++ = sub_group_non_uniform_scan_inclusive_xor(x);
    *out++ = sub_group_non_uniform_scan_exclusive_or(x);
    *out++ = sub_group_non_uniform_reduce_min((ushort)x);
    *out++ = !sub_group_non_uniform_reduce_logical_and(x & 14);
    *out++ = sub_group_clustered_reduce_add(x >> 8, 4);
    *out++ = sub_group_clustered_reduce_max(x, 2);
}

IN_EIGHTS kernel void test_ballot(global int *in, global int *out)
{
    START;
    uint4 ballot = sub_group_ballot(x & 4 || lane == 3);
    *out++ = ballot.x;
    *out++ = !sub_group_inverse_ballot(ballot) + 2 * !sub_group_ballot_bit_extract(ballot, 2);
    *out++ = sub_group_ballot_bit_count(ballot);
    *out++ = sub_group_ballot_inclusive_scan(ballot);
    *out++ = sub_group_ballot_exclusive_scan(ballot);
    *out++ = sub_group_ballot_find_lsb(ballot) + 10 * sub_group_ballot_find_msb(ballot);
    *out++ = get_sub_group_lt_mask().x + 256 * get_sub_group_eq_mask().x;
}

IN_EIGHTS kernel void test_intel(global int *in, global int *out)
{
    global uint *block = (global uint *)out + 32 * 8 * get_sub_group_id() + 32;
    START;
    uint2 pair = intel_sub_group_block_read2((global uint *)in);
    *out++ = intel_sub_group_shuffle(x, x & 7);
    *out++ = intel_sub_group_shuffle_down(x, ~x, 3);
    *out++ = intel_sub_group_shuffle_up(x, ~x, 2);
    *out++ = intel_sub_group_shuffle_xor((int2)(x, -x), 1).y;
    *out++ = pair.x - pair.y;
    intel_sub_group_block_write(block + 16, x);
}
