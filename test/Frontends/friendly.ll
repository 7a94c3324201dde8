; RUN: %checked %s --spirv-ext=all | FileCheck %s

; CHECK: OpEntryPoint Kernel %[[#KERNEL:]] "k"
; CHECK-DAG: OpExecutionMode %[[#KERNEL]] LocalSize 4 2 1
; CHECK-DAG: OpExecutionMode %[[#KERNEL]] DenormPreserve 32
; CHECK-DAG: OpExecutionMode %[[#KERNEL]] DenormPreserve 64
; CHECK-DAG: OpExecutionMode %[[#KERNEL]] ContractionOff
; CHECK-DAG: OpDecorate %[[#]] UserSemantic "table"
; CHECK-DAG: OpDecorate %[[#]] UserSemantic "tablet"
; CHECK-DAG: OpDecorate %[[#]] MaxByteOffset 64
; CHECK-DAG: OpDecorate %[[#]] FPRoundingMode RTP
; CHECK-DAG: OpDecorate %[[#]] CacheControlLoadINTEL 0 CachedINTEL
; CHECK-DAG: OpDecorate %[[#]] BuiltIn WorkgroupId
; CHECK-DAG: OpDecorate %[[#]] BuiltIn LocalInvocationId
; CHECK-DAG: LinkageAttributes "__spirv_IAdd" Import
; CHECK-DAG: LinkageAttributes "_Z3maxIiET_S0_S0_" Import
; CHECK-DAG: OpConstantSampler %[[#]] Clamp 0 Nearest
; CHECK-DAG: OpSpecConstantTrue
; CHECK-DAG: %[[#HALF:]] = OpSpecConstant %[[#]] 0.5
; CHECK-DAG: OpSpecConstantComposite %[[#]] %[[#HALF]] %[[#HALF]]
; CHECK: %[[#SAMPLED:]] = OpSampledImage
; CHECK: OpImageSampleExplicitLod %[[#]] %[[#SAMPLED]] %[[#]] Lod|ZeroExtend
; CHECK: OpImageWrite {{.*}} SignExtend

%Image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2)
%Sampled = type target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 2)

@table = addrspace(1) global i32 1, !spirv.Decorations !{!{i32 5635, !"table"}, !{i32 5635, !"tablet"}}
@__spirv_BuiltInWorkgroupId = external addrspace(1) constant <3 x i32>

declare <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(%Image, i32, <2 x i32>)
declare i64 @_Z27__spirv_LocalInvocationId_yv()
declare i1 @_Z20__spirv_SpecConstantib(i32, i1)
declare float @_Z20__spirv_SpecConstantif(i32, float)
declare <2 x float> @_Z29__spirv_SpecConstantCompositeff(float, float)
declare %Sampled @__spirv_SampledImage(%Image, target("spirv.Sampler"))
declare <2 x i16> @_Z30__spirv_ImageSampleExplicitLodI12SampledImageDv2_tDv2_fET0_T_T1_if(%Sampled, <2 x float>, i32, float)
declare void @_Z18__spirv_ImageWriteI14ocl_image2d_rwDv2_iDv2_sEvT_T0_T1_(%Image, <2 x i32>, <2 x i16>)
; These have the names of builtins, and are none.
declare float @__spirv_IAdd(float, float)
declare i32 @_Z3maxIiET_S0_S0_(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out, %Image %image, target("spirv.Sampler") %sampler)
    !reqd_work_group_size !{i32 4, i32 2, i32 1}
    !spirv.ParameterDecorations !{!{!{i32 45, i32 64}}, !{!{i32 45, i32 64}}, !{}} {
  %group = load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInWorkgroupId, i64 4)
  %item = call i64 @_Z27__spirv_LocalInvocationId_yv()
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %item, !spirv.Decorations !{!{i32 6442, i32 0, i32 1}}
  %rounded = uitofp i32 %group to float, !spirv.Decorations !{!{i32 39, i32 2}}
  %flag = call i1 @_Z20__spirv_SpecConstantib(i32 0, i1 true)
  %half = call float @_Z20__spirv_SpecConstantif(i32 1, float 0.5)
  %centre = call <2 x float> @_Z29__spirv_SpecConstantCompositeff(float %half, float %half)
  %sampled = call %Sampled @__spirv_SampledImage(%Image %image, target("spirv.Sampler") %sampler)
  br i1 %flag, label %copy, label %done

copy:
  %texel = call <2 x i16> @_Z30__spirv_ImageSampleExplicitLodI12SampledImageDv2_tDv2_fET0_T_T1_if(%Sampled %sampled, <2 x float> %centre, i32 2, float 0.0)
  call void @_Z18__spirv_ImageWriteI14ocl_image2d_rwDv2_iDv2_sEvT_T0_T1_(%Image %image, <2 x i32> zeroinitializer, <2 x i16> %texel)
  br label %done

done:
  %old = call <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(%Image %image, i32 20, <2 x i32> zeroinitializer)
  %sum = call float @__spirv_IAdd(float %rounded, float %half)
  %most = call i32 @_Z3maxIiET_S0_S0_(i32 %group, i32 1)
  store float %sum, ptr addrspace(1) %place
  ret void
}

; CHECK: %[[#GIVEN:]] = OpFunctionParameter
; CHECK: OpImageSampleExplicitLod %[[#]] %[[#GIVEN]] %[[#]] Lod|ZeroExtend
define <2 x i16> @given(%Sampled %sampled) {
  %texel = call <2 x i16> @_Z30__spirv_ImageSampleExplicitLodI12SampledImageDv2_tDv2_fET0_T_T1_if(%Sampled %sampled, <2 x float> zeroinitializer, i32 2, float 0.0)
  ret <2 x i16> %texel
}

!spirv.ExecutionMode = !{!0, !1, !2, !3}
!0 = !{ptr @k, i32 17, i32 4, i32 2, i32 1}
!1 = !{ptr @k, i32 4459, i32 32}
!2 = !{ptr @k, i32 4459, i32 64}
!3 = !{ptr @k, i32 31}
