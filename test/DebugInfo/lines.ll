; RUN: %checked %s | FileCheck %s --implicit-check-not=OpLine --implicit-check-not=OpExtInst
; RUN: %checked %s --target-env=vulkan1.1 | FileCheck %s --check-prefix=VULKAN
; RUN: %checked %s --debug-info=none | not grep -E 'OpLine|OpString'
; RUN: %refused %s --debug-info=dwarf | grep -F "unknown kind of debug information 'dwarf'"
; RUN: %refused %s --debug-info=ocl-100 --target-env=vulkan1.1 | grep -F 'Vulkan has no OpenCL.DebugInfo.100'
; RUN: %refused %s --without=Float64 | grep -F 'k.cl:9:1: error:'
;
; The verifier lets a block's file be anything.
; RUN: sed 's/^!14 = .*/!14 = !DILocation(line: 9, scope: !15)\n!15 = !DILexicalBlock(scope: !3, file: !2)/' %s > %t.ll
; RUN: %checked %t.ll --debug-info=ocl-100 > /dev/null
; RUN: %refused %t.ll --without=Float64 | grep -F ':9: error:'

; CHECK-DAG:  %[[#MAIN:]] = OpString "/src/k.cl"
; CHECK-DAG:  %[[#HEADER:]] = OpString "/include/h.h"
; CHECK:      OpLine %[[#MAIN]] 2 3
; CHECK:      OpLoad
; CHECK-NEXT: OpIAdd
; A freeze needs no code, so its line is left out.
; CHECK-NEXT: OpLine %[[#HEADER]] 40 5
; CHECK-NEXT: OpIMul
; CHECK-NEXT: OpNoLine
; CHECK-NEXT: OpISub
; CHECK-NEXT: OpLine %[[#MAIN]] 2 3
; CHECK-NEXT: OpBranch
; A line does not outlast its block.
; CHECK-NEXT: OpLabel
; CHECK-NEXT: OpLine %[[#MAIN]] 2 3
; CHECK:      OpLine %[[#MAIN]] 9 1

; VULKAN:      %[[#HEADER:]] = OpString "/include/h.h"
; VULKAN:      OpLine %[[#HEADER]] 40 5
; VULKAN-NEXT: OpIMul

target triple = "spirv64"

define spir_kernel void @k(ptr addrspace(1) %p) !dbg !3 {
  %a = load i32, ptr addrspace(1) %p, !dbg !10, !noundef !{}
  %b = add i32 %a, 1, !dbg !10
  %c = freeze i32 %b, !dbg !11
  %d = mul i32 %c, %c, !dbg !12
  %e = sub i32 %d, %a, !dbg !13
  br label %next, !dbg !10
next:
  %f = xor i32 %e, 5, !dbg !10
  %wide = sitofp i32 %f to double, !dbg !14
  %g = fptosi double %wide to i32, !dbg !14
  store i32 %g, ptr addrspace(1) %p
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "k.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DIFile(filename: "/include/h.h", directory: "/src")
!6 = distinct !DISubprogram(name: "square", file: !5, line: 39, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!10 = !DILocation(line: 2, column: 3, scope: !3)
!11 = !DILocation(line: 3, column: 3, scope: !3)
!12 = !DILocation(line: 40, column: 5, scope: !6, inlinedAt: !11)
!13 = !DILocation(line: 0, scope: !3)
!14 = !DILocation(line: 9, column: 1, scope: !3)
