; RUN: %checked %s --debug-info=ocl-100 | FileCheck %s
; RUN: %checked %s --debug-info=nonsemantic-shader-100 > /dev/null
; RUN: %checked %s --debug-info=nonsemantic-shader-100 --target-env=vulkan1.2 | FileCheck %s --check-prefix=VULKAN

; CHECK-NOT: OpCapability Float64
; CHECK-DAG: %[[#SEVEN:]] = OpConstant %[[#]] 7
; CHECK-DAG: %[[#UNKNOWN:]] = OpUndef
; CHECK-DAG: %[[#EMPTY:]] = OpExtInst {{.*}} DebugExpression{{$}}
; CHECK-DAG: %[[#PLUS:]] = OpExtInst {{.*}} DebugOperation PlusUconst 4
; CHECK-DAG: %[[#STACK:]] = OpExtInst {{.*}} DebugOperation StackValue
; CHECK-DAG: %[[#HALF:]] = OpExtInst {{.*}} DebugOperation Fragment 16 16
; CHECK-DAG: %[[#SUM:]] = OpExtInst {{.*}} DebugExpression %[[#PLUS]] %[[#STACK]] %[[#HALF]]
; CHECK-DAG: %[[#DEREF:]] = OpExtInst {{.*}} DebugOperation Deref
; CHECK-DAG: %[[#INDIRECT:]] = OpExtInst {{.*}} DebugExpression %[[#DEREF]]{{$}}
; CHECK:     %[[#P:]] = OpFunctionParameter
; CHECK:     %[[#N:]] = OpFunctionParameter
; CHECK:     %[[#SLOT:]] = OpVariable
; VULKAN:    DebugValue %[[#]] %[[#N:]]

target triple = "spirv64"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) !dbg !3 {
  %slot = alloca i32
; CHECK: DebugDeclare %[[#]] %[[#SLOT]] %[[#EMPTY]]
    #dbg_declare(ptr %slot, !8, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !10)
; CHECK: DebugValue %[[#]] %[[#P]] %[[#INDIRECT]]
    #dbg_declare(ptr addrspace(1) %p, !9, !DIExpression(), !10)
; CHECK: DebugValue %[[#X:]] %[[#N]] %[[#SUM]]
    #dbg_value(i32 %n, !7, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value, DW_OP_LLVM_fragment, 16, 16), !10)
; CHECK: DebugValue %[[#X]] %[[#SEVEN]] %[[#EMPTY]]
    #dbg_value(i32 7, !7, !DIExpression(), !10)
; CHECK-COUNT-5: DebugValue %[[#X]] %[[#UNKNOWN]] %[[#EMPTY]]
    #dbg_value(i32 %n, !7, !DIExpression(DW_OP_constu, 3, DW_OP_shl, DW_OP_stack_value), !10)
    #dbg_value(!DIArgList(i32 %n, i32 %n), !7, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !10)
    #dbg_value(double 1.0, !7, !DIExpression(), !10)
    #dbg_value(i32 %later, !7, !DIExpression(), !10)
    #dbg_value(!{}, !7, !DIExpression(), !10)
  store i32 %n, ptr %slot, !dbg !10
  %odd = trunc i32 %n to i1
  br i1 %odd, label %side, label %end
side:
; CHECK:      %[[#LATER:]] = OpIMul
; CHECK:      DebugValue %[[#X]] %[[#LATER]]
; VULKAN:      %[[#LATER:]] = OpIMul
; VULKAN:      DebugValue %[[#]] %[[#LATER]]
; VULKAN:      DebugValue %[[#]] %[[#LATER]]
  %later = mul i32 %n, %n
    #dbg_value(i32 %later, !7, !DIExpression(), !10)
  store i32 %later, ptr %slot
  br label %end
end:
; The value does not dominate this block.
; CHECK: DebugValue %[[#X]] %[[#UNKNOWN]]
    #dbg_value(i32 %later, !7, !DIExpression(), !10)
  %result = load i32, ptr %slot
  store i32 %result, ptr addrspace(1) %p
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DIBasicType(name: "int, line: 99", size: 32, encoding: DW_ATE_signed)
!6 = distinct !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!7 = !DILocalVariable(name: "x", scope: !3, type: !5)
!8 = !DILocalVariable(name: "y, arg: 3", scope: !3, type: !5)
!9 = !DILocalVariable(name: "endless", scope: !3, type: !6)
!10 = !DILocation(line: 2, column: 3, scope: !3)
