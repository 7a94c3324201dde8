// RUN: %differential %s --on=intel,pocl

typedef struct { char tag; long wide; short3 lanes; uchar bytes[5]; } Record;
typedef struct __attribute__((packed)) { char tag; int value; } Packed;
typedef union { uint word; float real; uchar4 bytes; } Pun;

constant Record records[] = {{1, -2, (short3)(3, 4, 5), "abcd"}, {6, 7, (short3)(8), {9}}};
constant char *constant words[] = {"zero", "one", "two" + 1};

__attribute__((noinline)) Record changed(Record record, int by)
{
    record.wide += by, record.lanes.y -= by, record.bytes[by & 3] ^= by;
    return record;
}

kernel void test_structs(global uchar *in, global long *out)
{
    Record before = records[in[0] & 1], after = changed(before, in[1]);
    out[0] = before.wide, out[1] = after.wide, out[2] = after.lanes.y;
    for (int i = 0; i < 5; i++)
        out[3 + i] = after.bytes[i] + words[in[i] % 3][i & 1];
    ((global Packed *)(out + 8))[3] = ((global Packed *)in)[7];
    Pun pun = {.real = in[2]};
    pun.bytes.y = in[3];
    out[16] = pun.word;
}

kernel void test_control(global uchar *in, global uint *out)
{
    uint sum = 0;
    for (int i = 0; i < 64; i++) {
        for (int j = 0; j < in[i] % 5; j++) {
            switch (in[i + j] % 7) {
            case 0: sum += j; // falls through
            case 1: sum *= 3; break;
            case 2: case 5: continue;
            case 3: goto next;
            default: sum ^= in[j];
            }
            if (sum % 61 == 60 && i > 40)
                return;
        }
        sum++;
    next:
        out[i] = sum;
    }
}

kernel void test_vectors(global int8 *in, global int8 *out)
{
    int8 x = in[0], y = in[1];
    x.odd = y.hi.wzyx;
    out[0] = x > y ? x >> y : y << x;
    out[1] = (int8)(x.s012 % 1000, y.s76 / 7, !x.lo.lo || y.hi.hi, 1);
    out[2].hi = as_int4(as_uchar16(x.lo).sfedcba9876543210 + (uchar)3);
}
