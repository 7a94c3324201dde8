// RUN: %opencl -O0 %s -o - | %checked - | FileCheck %s --implicit-check-not=' Import'
// RUN: %opencl -O0 --target=spirv32 %s -o - | %checked - | FileCheck %s

// CHECK-DAG: %[[#WORKGROUP:]] = OpConstant %[[#]] 2{{$}}
// CHECK-DAG: OpConstantSampler %[[#]] Repeat 1 Linear

void families(global int *i, global uint *u, global float *f, local float *l, global half *h,
              read_only image2d_t in, write_only image2d_t out)
{
    // CHECK: OpExtInst %[[#]] %[[#]] s_max
    // CHECK: OpExtInst %[[#]] %[[#]] u_max
    // CHECK: OpExtInst %[[#]] %[[#]] fmax_common
    *i = max(*i, *i), *u = max(*u, *u), *f = max(*f, *f);

    // CHECK: OpExtInst %[[#]] %[[#]] s_max
    // CHECK: OpConvertFToS
    *u = convert_uint_sat(*i), *i = convert_int_rtp(*f);

    // CHECK: OpExtInst %[[#]] %[[#]] vloadn %[[#]] %[[#]] 4
    // CHECK: OpExtInst %[[#]] %[[#]] vstore_halfn_r %[[#]] %[[#]] %[[#]] RTZ
    vstore_half4_rtz(vload4(1, f), 0, h);

    // CHECK: OpAtomicSMin
    // CHECK: OpAtomicUMin
    // CHECK: OpAtomicCompareExchange
    atomic_min(i, 1), atomic_min(u, 1), atomic_cmpxchg(i, 0, 1);

    // CHECK: OpControlBarrier %[[#WORKGROUP]] %[[#WORKGROUP]]
    barrier(CLK_LOCAL_MEM_FENCE);

    // CHECK: OpGroupAsyncCopy %[[#]] %[[#WORKGROUP]]
    // CHECK: OpGroupWaitEvents %[[#WORKGROUP]]
    event_t copied = async_work_group_copy(l, f, 4, 0);
    wait_group_events(1, &copied);

    // CHECK: OpSampledImage
    // CHECK: OpImageSampleExplicitLod
    // CHECK: OpImageWrite
    const sampler_t wrapping = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
    write_imagef(out, (int2)0, read_imagef(in, wrapping, (float2)*f));

    // CHECK: OpExtInst %[[#]] %[[#]] printf
    printf("%d\n", *i);
}
