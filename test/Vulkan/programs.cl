// Whole algorithms as people write them, each for one work-group of 64.
// RUN: %differential %s --on=lavapipe --items=64 --std=CL2.0
// RUN: %differential %s --on=lavapipe --items=64 --std=CL2.0 --without=%narrow

#define ME get_local_id(0)

kernel void test_bitonic_sort_of_records(global uint *in, global uint *out) {
  typedef struct { ushort key; uchar origin, flags; } Record;
  local Record records[64];

  records[ME] = (Record){in[ME] << 6 | ME, ME, in[ME] >> 24};
  for (uint run = 2; run <= 64; run *= 2)
    for (uint gap = run / 2; gap; gap /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      local Record *a = &records[ME], *b = &records[ME ^ gap];
      if (a < b && (a->key > b->key) == !(ME & run)) {
        Record kept = *a;
        *a = *b, *b = kept;
      }
    }
  barrier(CLK_LOCAL_MEM_FENCE);
  ((global Record *)out)[ME] = records[ME];
}

kernel void test_scan_between_two_arrays(global uchar *in, global ulong *out) {
  local ulong ping[64], pong[64];
  local ulong *from = ping, *to = pong;

  from[ME] = (ulong)in[ME] << 29;
  for (size_t reach = 1; reach < 64; reach *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[ME] = from[ME] + (ME >= reach ? from[ME - reach] : 0);
    local ulong *was = from;
    from = to, to = was;
  }
  out[ME] = from[ME];
}

kernel void test_histogram_in_a_union(global uchar4 *in, global uint *out) {
  local union { uint bins[16]; uint4 rows[4]; uchar bytes[64]; } shared;

  shared.bytes[ME] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t i = ME; i < 1024; i += 64)
    atomic_inc(&shared.bins[(in[i].x + in[i].w) % 16]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ME < 4)
    vstore4(shared.rows[ME].wzyx, ME, out);
}

typedef struct Tree { struct Tree *sides[2]; uint key; } Tree;

static void insert(Tree **place, Tree *node) {
  while (*place)
    place = &(*place)->sides[node->key > (*place)->key];
  *place = node;
}

kernel void test_search_tree_with_a_stack(global uint *in, global uint *out) {
  Tree nodes[8], *root = 0, *stack[8];
  int depth = 0;

  for (int i = 0; i < 8; i++) {
    nodes[i] = (Tree){.key = in[8 * ME + i]};
    insert(&root, &nodes[i]);
  }
  out += 8 * ME;
  for (Tree *at = root; at || depth;) {
    if (at) {
      stack[depth++] = at, at = at->sides[0];
    } else {
      at = stack[--depth];
      *out++ = at->key, at = at->sides[1];
    }
  }
}

typedef struct { const uchar *next, *end; ulong bits; int count; } Reader;

static uint take(Reader *reader, int count) {
  while (reader->count < count && reader->next != reader->end)
    reader->bits |= (ulong)*reader->next++ << reader->count, reader->count += 8;
  uint value = reader->bits & ((1 << count) - 1);
  reader->bits >>= count, reader->count -= count;
  return value;
}

kernel void test_interpreter_on_either_memory(global uchar *in, global int *out) {
  uchar copy[24];
  for (int i = 0; i < 24; i++)
    copy[i] = ~in[40 * ME + i];
  const uchar *code = ME % 2 ? (const uchar *)copy : (const uchar *)in + 40 * ME;
  Reader reader = {code, code + 24};
  short registers[4] = {1, 2, 3, 4};

again:
  for (int steps = 0; reader.end - reader.next > 2; steps++) {
    short *target = &registers[take(&reader, 2)];
    switch (take(&reader, 3)) {
    case 0: *target += take(&reader, 7); // falls through
    case 1: *target ^= steps; break;
    case 2: goto again;
    case 3: if (*target % 5 == 0) goto done; continue;
    case 4: *target = rotate(*target, (short)take(&reader, 4)); break;
    default: *target = add_sat(*target, registers[take(&reader, 2)]);
    }
  }
done:
  vstore4(convert_int4(vload4(0, registers)), ME, out);
}

constant char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";
constant struct { constant char *prefix; uchar base; } styles[] = {{"0x", 16}, {"", 10}, {"36#", 36}};

kernel void test_numbers_to_text(global long *in, global char *out) {
  char text[24], *start = text + sizeof text;
  global char *to = out + 27 * ME;

  for (ulong rest = abs(in[ME]); rest; rest /= styles[ME % 3].base)
    *--start = digits[rest % styles[ME % 3].base];
  for (constant char *c = styles[ME % 3].prefix; *c;)
    *to++ = *c++;
  while (start < text + sizeof text)
    *to++ = *start++;
}

kernel void test_packed_pixels(global uchar *in, global uchar *out) {
  local ushort bits[64 * 3];
  local half *staged = (local half *)bits;

  vstore_half3(convert_float3(vload3(ME, in)), ME, staged);
  barrier(CLK_LOCAL_MEM_FENCE);
  float3 sum = vload_half3(ME, staged) + 2 * vload_half3(63 - ME, staged);
  vstore3(convert_uchar3_sat_rte(sum.zyx * 0.5f), ME, out + 1);
}

kernel void test_hash_set(global uint *in, global uint *out) {
  volatile global uint *slots = out + 128;
  uint key = in[ME] % 50 + 1;

  for (uint at = key * 7 % 64;; at = (at + 1) % 64) {
    uint found = atomic_cmpxchg(&slots[at], 0, key);
    if (found == 0 || found == key)
      break;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_add(out, slots[ME]);
  slots[ME] = 0;
}
