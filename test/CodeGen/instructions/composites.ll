; RUN: %checked -mtriple=spirv64 %s | FileCheck %s

; CHECK: OpFunction %
define void @vectors(<4 x float> %a, <4 x float> %b, i32 %i, float %x, <4 x i1> %c) {
  ; CHECK: %[[#A:]] = OpFunctionParameter
  ; CHECK: %[[#B:]] = OpFunctionParameter
  ; CHECK: OpCompositeExtract %[[#]] %[[#A]] 3
  extractelement <4 x float> %a, i32 3
  ; CHECK: OpVectorExtractDynamic %[[#]] %[[#A]]
  extractelement <4 x float> %a, i32 %i
  ; CHECK: OpCompositeInsert %[[#]] %[[#]] %[[#B]] 1
  insertelement <4 x float> %b, float %x, i32 1
  ; CHECK: OpVectorInsertDynamic %[[#]] %[[#B]]
  insertelement <4 x float> %b, float %x, i32 %i
  ; CHECK: OpVectorShuffle %[[#]] %[[#A]] %[[#B]] 7 0 4
  shufflevector <4 x float> %a, <4 x float> %b, <3 x i32> <i32 7, i32 0, i32 4>
  ; CHECK: OpSelect %[[#]] %[[#]] %[[#A]] %[[#B]]
  select <4 x i1> %c, <4 x float> %a, <4 x float> %b
  ret void
}
