; Text as LLVM 14 wrote it: typed pointers, handles among them, and a calling convention's old name.
; RUN: %checked %s | FileCheck %s
; RUN: %checked %s --debug-info=ocl-100 > /dev/null
; RUN: sed 's/^; MISUSE//' %s > %t.ll
; RUN: %refused %t.ll | grep -F 'has a pointer where it means a spirv.Image'

; CHECK-DAG: %[[#IMAGE:]] = OpTypeImage %[[#]] 2D 1 1 0 0 Unknown ReadOnly
; CHECK-DAG: %[[#UNUSED:]] = OpTypeImage %[[#]] Buffer 0 0 0 0 Unknown WriteOnly
; CHECK-DAG: %[[#EVENT:]] = OpTypeEvent
; CHECK-DAG: %[[#NONE:]] = OpConstantNull %[[#EVENT]]
; CHECK-DAG: OpTypeFunction %[[#]] %[[#IMAGE]] %[[#UNUSED]]
; CHECK:     OpVariable %[[#]] Function
; CHECK:     OpImageQuerySizeLod
; CHECK:     %[[#LAST:]] = OpPhi %[[#EVENT]] %[[#NONE]]
; CHECK:     OpGroupAsyncCopy %[[#EVENT]] {{.*}} %[[#LAST]]{{$}}

target triple = "spir64"

%opencl.image2d_array_depth_ro_t = type opaque
%opencl.image1d_buffer_wo_t = type opaque
%opencl.event_t = type opaque

declare spir_func i32 @_Z15get_image_width26ocl_image2d_array_depth_ro(%opencl.image2d_array_depth_ro_t addrspace(1)*)
declare spir_func %opencl.event_t* @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(i32 addrspace(3)*, i32 addrspace(1)*, i64, %opencl.event_t*)
declare spir_func void @_Z17wait_group_eventsiP9ocl_event(i32, %opencl.event_t**)

define spir_kernel void @k(%opencl.image2d_array_depth_ro_t addrspace(1)* %image, %opencl.image1d_buffer_wo_t addrspace(1)* %unused,
                           i32 addrspace(1)* %from, i32 addrspace(3)* %to) !kernel_arg_base_type !5 !kernel_arg_access_qual !6 !dbg !3 {
entry:
  %slot = alloca %opencl.event_t*
; MISUSE %address = ptrtoint ptr addrspace(1) %image to i64
  %width = call spir_func i32 @_Z15get_image_width26ocl_image2d_array_depth_ro(%opencl.image2d_array_depth_ro_t addrspace(1)* %image)
  br label %loop
loop:
  %last = phi %opencl.event_t* [ null, %entry ], [ %event, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %event = call spir_func %opencl.event_t* @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(i32 addrspace(3)* %to, i32 addrspace(1)* %from, i64 4, %opencl.event_t* %last)
  %next = add i32 %i, 1
  %again = icmp slt i32 %next, %width
  br i1 %again, label %loop, label %done
done:
  store %opencl.event_t* %event, %opencl.event_t** %slot
  call spir_func void @_Z17wait_group_eventsiP9ocl_event(i32 1, %opencl.event_t** %slot)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !{null})
!5 = !{!"image2d_array_depth_t", !"image1d_buffer_t", !"int*", !"int*"}
!6 = !{!"read_only", !"write_only", !"none", !"none"}
