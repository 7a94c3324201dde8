// Also compiled as CUDA.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
__device__ unsigned long get_local_id(unsigned), get_global_id(unsigned);
__device__ void barrier(unsigned);

struct Settings { int bins; float weights[2]; };
struct Binner { __device__ virtual int bin(int x, int bins) const { return x % bins; } };
struct Reverser : Binner { __device__ int bin(int x, int bins) const override { return bins - 1 - x % bins; } };

__constant__ int offsets[2] = {0, 3};
extern __shared__ int counts[];

static __device__ __attribute__((INLINING)) void tally(int bin)
{
    __atomic_fetch_add(&counts[bin], 1, __ATOMIC_RELAXED);
}

extern "C" __global__ void histogram(const int *in, float *out, Settings settings)
{
    extern __shared__ unsigned same_memory[];
    unsigned id = get_local_id(0);
    Binner plain;
    Reverser reverser;
    const Binner *binner = id & 1 ? &reverser : &plain;

    if (id < settings.bins)
        counts[id] = 0;
    barrier(1);
    tally(binner->bin(in[get_global_id(0)] + offsets[id >> 1 & 1], settings.bins));
    barrier(1);
    if (id < settings.bins)
        __atomic_fetch_add(&out[id], same_memory[id] * settings.weights[id & 1], __ATOMIC_RELAXED);
}
