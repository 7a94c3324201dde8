; RUN: %checked -mtriple=spirv64 %s | FileCheck %s

; CHECK-DAG: OpDecorate %[[#RESULT:]] FuncParamAttr Sret
; CHECK-DAG: OpDecorate %[[#COPY:]] FuncParamAttr ByVal
; CHECK-DAG: OpDecorate %[[#SIGNED:]] FuncParamAttr Sext
; CHECK-DAG: OpDecorate %[[#ALONE:]] FuncParamAttr NoAlias
; CHECK-DAG: OpDecorate %[[#ALONE]] FuncParamAttr NoWrite
; CHECK-DAG: %[[#PAIR:]] = OpTypeStruct
; CHECK-DAG: %[[#POINTER:]] = OpTypePointer Function %[[#PAIR]]

; CHECK:      %[[#CALLEE:]] = OpFunction %[[#]] DontInline
; CHECK-NEXT: %[[#RESULT]] = OpFunctionParameter %[[#POINTER]]
; CHECK-NEXT: %[[#COPY]] = OpFunctionParameter %[[#POINTER]]
; CHECK-NEXT: %[[#SIGNED]] = OpFunctionParameter
; CHECK-NEXT: %[[#ALONE]] = OpFunctionParameter
define void @callee(ptr sret({ i32, float }) %result, ptr byval({ i32, float }) %copy,
                    i8 signext %small, ptr addrspace(1) noalias readonly %alone) noinline {
  ret void
}

; CHECK: OpFunction %[[#]] Inline
; CHECK: OpFunctionCall %[[#]] %[[#CALLEE]]
define void @caller(ptr %a, ptr %b) alwaysinline {
  call void @callee(ptr sret({ i32, float }) %a, ptr byval({ i32, float }) %b, i8 signext 1,
                    ptr addrspace(1) null)
  ret void
}
