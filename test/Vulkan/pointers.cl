// RUN: %differential %s --on=lavapipe
// RUN: %differential %s --on=lavapipe --without=%narrow
// RUN: %differential %s --on=lavapipe --device-addresses

#define NOINLINE __attribute__((noinline))

typedef struct __attribute__((packed)) {
  uchar tag;
  ulong wide;
  float real;
  ushort narrow;
} Packed;

typedef struct {
  global const uint *from;
  global uint *to;
  private uint *sum;
} Cursor;

NOINLINE void step(Cursor *cursor) { *cursor->sum += *cursor->to++ = *cursor->from++; }
NOINLINE global uint *larger(global uint *a, global uint *b) { return *a > *b ? a : b; }
NOINLINE uint first_of(constant uint *table) { return table ? table[1] : 99; }

constant uint primes[] = {2, 3, 5};
constant uint squares[] = {1, 4, 9};
constant uint *constant tables[] = {primes, 0, squares + 1};

kernel void test_pointers_in_memory(global uint *in, global uint *out) {
  uint sums[2] = {0, 0};
  Cursor cursors[2] = {{in, out, sums}, {in + 50, out + 20, sums + 1}};

  for (int i = 0; i < 12; i++)
    step(&cursors[in[100 + i] & 1]);
  out[40] = sums[0], out[41] = sums[1];
  out[42] = *larger(in + 3, out) + *larger(out + 1, in + 9);
  for (int i = 0; i < 3; i++)
    out[43 + i] = first_of(tables[(in[0] + i) % 3]);
}

kernel void test_walk_to_before_the_start(global uint *in, global uint *out) {
  uint copy[8];
  for (int i = 0; i < 8; i++)
    copy[i] = in[i];
  for (uint *p = copy + (in[8] | 4) % 8; p >= copy; p--)
    *out++ = *p + (uint)(p - copy);
}

kernel void test_punning(global uchar *in, global uchar *out) {
  union {
    Packed records[3];
    uchar bytes[48];
    uint4 rows[3];
  } mine;
  local uchar shared[64] __attribute__((aligned(16)));

  for (int i = 0; i < 3; i++)
    mine.rows[i] = ((global uint4 *)in)[i];
  mine.bytes[in[60] % 48] ^= 0x5A;
  mine.records[in[61] % 3].wide += mine.records[in[62] % 3].narrow;
  for (int i = 0; i < 3; i++)
    ((local Packed *)(shared + 1))[i] = mine.records[2 - i];
  ((local ushort *)shared)[1 + in[63] % 8] += 3;
  for (int i = 0; i < 3; i++)
    ((global Packed *)(out + 3))[i] = ((local Packed *)(shared + 1))[i];
  vstore3(vload3(5, in), 21, out);
}

kernel void test_integers_as_pointers(global uint *in, global uint *out) {
  volatile size_t address = (size_t)((in[0] & 1) ? in : out) + 4 * (in[1] % 16);
  out[20] = *(global uint *)address + 1;
  out[21] = (size_t)(out + 9) - (size_t)out;
  out[22] = (size_t)(in + 1) % 16;
}

kernel void test_event_in_memory(global uint *in, global uint *out) {
  local uint staged[4];
  event_t copied = async_work_group_copy(staged, in, 4, 0);

  wait_group_events(1, &copied);
  out[0] = staged[3];
}
