// With literal samplers, clvk expects them in set 0 and the arguments in set 1.
// RUN: %opencl -O2 -cl-std=CL2.0 -cl-kernel-arg-info %s -o %t.bc
// RUN: %checked %vulkan --clspv-reflection %t.bc | FileCheck %s
// RUN: %checked --target-env=vulkan1.1 --spirv-ext=+SPV_KHR_non_semantic_info --clspv-reflection \
// RUN:   %t.bc | FileCheck %s
// RUN: %checked %vulkan %t.bc | not grep Reflection

// CHECK:     OpExtInstImport "NonSemantic.ClspvReflection.5"
// CHECK:     OpEntryPoint GLCompute %[[#FUNCTION:]] "every_kind"
// CHECK-DAG: %[[#NAME:]] = OpString "every_kind"
// CHECK-DAG: %[[#DATA:]] = OpString "34120000"
// CHECK-DAG: %[[#FORMAT:]] = OpString "%d"
// CHECK:     %[[#WORD:]] = OpTypeInt 32 0
// CHECK-DAG: %[[#N0:]] = OpConstant %[[#WORD]] 0{{$}}
// CHECK-DAG: %[[#N1:]] = OpConstant %[[#WORD]] 1{{$}}
// CHECK-DAG: %[[#N2:]] = OpConstant %[[#WORD]] 2{{$}}
// CHECK-DAG: %[[#N3:]] = OpConstant %[[#WORD]] 3{{$}}
// CHECK-DAG: %[[#N4:]] = OpConstant %[[#WORD]] 4{{$}}
// CHECK-DAG: %[[#MASK:]] = OpConstant %[[#WORD]] 39{{$}}
// CHECK:     OpFunctionEnd
// CHECK:     %[[#KERNEL:]] = {{.*}} Kernel %[[#FUNCTION]] %[[#NAME]] %[[#N4]] %[[#N1]]
// CHECK:     ArgumentStorageBuffer %[[#KERNEL]] %[[#N0]] %[[#N1]] %[[#N0]]
// CHECK:     ArgumentPodPushConstant %[[#KERNEL]] %[[#N1]] %[[#N0]] %[[#N4]]
// CHECK:     ArgumentWorkgroup %[[#KERNEL]] %[[#N2]] %[[#N3]] %[[#N4]]
// CHECK:     ArgumentSampledImage %[[#KERNEL]] %[[#N3]] %[[#N1]] %[[#N1]]
// CHECK:     ImageArgumentInfoChannelOrderPushConstant %[[#KERNEL]] %[[#N3]] %[[#N4]] %[[#N4]]
// CHECK:     SpecConstantWorkgroupSize %[[#N0]] %[[#N1]] %[[#N2]]
// CHECK:     LiteralSampler %[[#N0]] %[[#N0]] %[[#MASK]]
// CHECK:     ProgramScopeVariablesStorageBuffer %[[#N2]] %[[#N0]] %[[#DATA]]
// CHECK:     PrintfInfo %[[#N0]] %[[#FORMAT]] %[[#N4]]
// CHECK:     PrintfBufferStorageBuffer %[[#N3]] %[[#N0]]

global int total = 0x1234;
constant sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

kernel void every_kind(global float4 *out, int n, local int *scratch, read_only image2d_t image) {
  scratch[n] = get_image_channel_order(image);
  out[0] = read_imagef(image, smooth, (float2)0.5f);
  printf("%d", total += scratch[0]);
}
