// RUN: %checked %s -T cs_6_5 -O0 | FileCheck %s --implicit-check-not=OpCapability --implicit-check-not=NoContraction
// RUN: %checked %s -T cs_6_5 -O0 -Xclang -fspv-enable-maximal-reconvergence --spirv-ext=khr \
// RUN:   | FileCheck %s --check-prefix=RECONVERGES

// CHECK: OpCapability Shader
// CHECK: OpExecutionMode %{{.*}} LocalSize 4 2 1
// CHECK: OpName %{{.*}} "Values"
// RECONVERGES: OpExecutionMode %{{.*}} MaximallyReconvergesKHR
RWStructuredBuffer<float> Values;

[numthreads(4, 2, 1)] void main(unsigned i : SV_GroupIndex) {
  // CHECK: OpSelectionMerge %{{.*}} DontFlatten
  [branch] if (i > 1) Values[i] = Values[i] * 2 + 1;
  // CHECK: OpSelectionMerge %{{.*}} Flatten
  [flatten] if (i > 2) Values[i] -= 1;
  // CHECK: OpLoopMerge %{{.*}} DontUnroll
  [loop] for (unsigned k = 0; k < i; k++) Values[i] *= 3;
}
