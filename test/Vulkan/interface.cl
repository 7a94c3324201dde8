// Resources are bound in order in set 0, and say how the kernel uses them.
// RUN: %opencl -O2 -cl-kernel-arg-info %s -o %t.bc
// RUN: %checked %vulkan %t.bc | FileCheck %s
// RUN: spvllc %vulkan %t.bc -filetype=null --reflect=- | FileCheck %s --check-prefix=JSON

// CHECK:      OpCapability Shader
// CHECK-NOT:  OpCapability {{Int8|Int16|.*Access|.*Pointers.*}}
// CHECK:      OpMemoryModel Logical GLSL450
// CHECK-NEXT: OpEntryPoint GLCompute %[[#]] "scale"
// CHECK-NEXT: OpEntryPoint GLCompute %[[#FIXED:]] "overlap"
// CHECK-NEXT: OpExecutionModeId %[[#]] LocalSizeId
// CHECK-NEXT: OpExecutionMode %[[#FIXED]] LocalSize 8 4 1
// CHECK-DAG:  OpName %[[#OUT:]] "out"
// CHECK-DAG:  OpName %[[#IN:]] "in"
// CHECK-DAG:  OpName %[[#LEFT:]] "left"
// CHECK-DAG:  OpName %[[#RIGHT:]] "right"

// CHECK-DAG:  OpDecorate %[[#OUT]] DescriptorSet 0
// CHECK-DAG:  OpDecorate %[[#OUT]] Binding 0
// CHECK-DAG:  OpDecorate %[[#OUT]] NonReadable
// CHECK-DAG:  OpDecorate %[[#OUT]] Restrict
// CHECK-DAG:  OpDecorate %[[#IN]] Binding 1
// CHECK-DAG:  OpDecorate %[[#IN]] NonWritable
// CHECK-DAG:  OpDecorate %[[#IN]] Restrict
// CHECK-DAG:  OpDecorate %[[#]] ArrayStride 16
// CHECK-DAG:  OpDecorate %[[#]] Block
// CHECK-DAG:  OpMemberDecorate %[[#]] 0 Offset 0
// CHECK-DAG:  OpMemberDecorate %[[#]] 0 NonWritable
// CHECK-DAG:  OpMemberDecorate %[[#]] 0 NonReadable
// CHECK-DAG:  OpVariable %[[#]] PushConstant
kernel void scale(global float4 *restrict out, float factor, global const float4 *restrict in,
                  local int *unused, float4 bias) {
  out[get_global_id(0)] = in[get_global_id(0)] * factor + bias;
}

// Without `restrict` the two may be one buffer, and across a barrier they must be coherent.
// CHECK-DAG:  OpDecorate %[[#LEFT]] Aliased
// CHECK-DAG:  OpDecorate %[[#LEFT]] Coherent
// CHECK-DAG:  OpDecorate %[[#RIGHT]] Aliased
// CHECK-DAG:  OpDecorate %[[#RIGHT]] Coherent
__attribute__((reqd_work_group_size(8, 4, 1)))
kernel void overlap(global int *left, global int *right) {
  int seen = right[get_local_id(0)];
  barrier(CLK_GLOBAL_MEM_FENCE);
  left[get_local_id(1)] = seen + right[0];
}

// JSON:      "name": "scale",
// JSON-NEXT: "workgroup_size_spec_ids": [0, 1, 2],
// JSON-NEXT: "plain_data": {
// JSON-NEXT:   "kind": "push_constants",
// JSON-NEXT:   "size": 32
// JSON:      {"name": "out", "kind": "storage_buffer", "set": 0, "binding": 0, "read": false, "written": true},
// JSON-NEXT: {"name": "factor", "kind": "plain", "offset": 0, "size": 4},
// JSON-NEXT: {"name": "in", "kind": "storage_buffer", "set": 0, "binding": 1, "read": true, "written": false},
// JSON-NEXT: {"name": "unused", "kind": "local", "spec_id": 3, "element_size": 4},
// JSON-NEXT: {"name": "bias", "kind": "plain", "offset": 16, "size": 16}
// JSON:      "name": "overlap",
// JSON-NEXT: "workgroup_size": [8, 4, 1],
// JSON-NEXT: "arguments": [

// Before Vulkan 1.3 a size is the whole module's, so the host sets that of both kernels.
// RUN: %checked --target-env=vulkan1.1 %t.bc | FileCheck %s --check-prefix=SHARED
// SHARED-NOT: OpExecutionMode
// SHARED:     BuiltIn WorkgroupSize
