// RUN: %opencl -O2 -cl-std=CL2.0 %s -o %t.bc
// RUN: %checked %t.bc | FileCheck %s

// CHECK:     OpMemoryModel Physical64 OpenCL
// CHECK-DAG: OpEntryPoint Kernel %[[#SIZED:]] "sized" %[[#ID:]]{{$}}
// CHECK-DAG: OpEntryPoint Kernel %[[#HINTED:]] "hinted"{{$}}
// CHECK-DAG: OpExecutionMode %[[#SIZED]] LocalSize 8 4 1
// CHECK-DAG: OpExecutionMode %[[#HINTED]] LocalSizeHint 2 1 1
// CHECK-DAG: OpExecutionMode %[[#HINTED]] VecTypeHint 262149
// CHECK-DAG: OpDecorate %[[#ID]] BuiltIn GlobalInvocationId
// CHECK-DAG: %[[#FLOAT:]] = OpTypeFloat 32
// CHECK-DAG: %[[#GLOBAL:]] = OpTypePointer CrossWorkgroup %[[#FLOAT]]
// CHECK-DAG: %[[#LOCAL:]] = OpTypePointer Workgroup %[[#FLOAT]]
// CHECK-DAG: %[[#CONSTANT:]] = OpTypePointer UniformConstant %[[#FLOAT]]
// CHECK-DAG: %[[#IMAGE:]] = OpTypeImage %[[#]] 2D 0 0 0 0 Unknown WriteOnly
// CHECK-DAG: %[[#SAMPLER:]] = OpTypeSampler
// CHECK-DAG: OpTypeFunction %[[#]] %[[#GLOBAL]] %[[#LOCAL]] %[[#CONSTANT]] %[[#IMAGE]] %[[#SAMPLER]]

// The interface holds what a kernel's callees use too.
__attribute__((noinline)) static size_t index(void)
{
    return get_global_id(0);
}

__attribute__((reqd_work_group_size(8, 4, 1))) kernel void sized(global int *out)
{
    out[index()] = 1;
}

__attribute__((work_group_size_hint(2, 1, 1), vec_type_hint(float4))) kernel void
hinted(global float *a, local float *b, constant float *c, write_only image2d_t d, sampler_t e)
{
}
