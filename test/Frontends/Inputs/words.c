// Freestanding C, where one address space holds the stack, strings and static tables.
#include <gpuintrin.h>

static const char *const words[] = {"zero", "three", "eleven"};
static int doubled(int x)
{
    return 2 * x;
}
static int negated(int x)
{
    return -x;
}
static int (*const actions[])(int) = {doubled, negated};

static int length(const char *text)
{
    int count = 0;
    while (text[count])
        count++;
    return count;
}

__gpu_kernel void measure(__gpu_global int *out)
{
    unsigned id = __gpu_thread_id(0) + __gpu_block_id(0) * __gpu_num_threads(0);
    char own[] = "ab\0defg";
    int sum;

    own[2] = id & 2 ? 'c' : 0;
    out[id] = actions[id & 1](length(id < 6 ? words[id % 3] : own));
    __gpu_sync_threads();
    out[8 + id] = __builtin_add_overflow(out[id ^ 1], 0x7FFFFFF5, &sum);
}
