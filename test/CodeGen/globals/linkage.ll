; RUN: %checked -mtriple=spirv64 %s | FileCheck %s --implicit-check-not=LinkageAttributes \
; RUN:   --check-prefixes=CHECK,CORE
; RUN: %checked -mtriple=spirv64 --spirv-ext=+SPV_KHR_linkonce_odr %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,ODR

; CHECK-DAG: OpDecorate %[[#TABLE:]] LinkageAttributes "table" Export
; CHECK-DAG: OpDecorate %[[#TABLE]] Constant
; CHECK-DAG: OpDecorate %[[#TABLE]] Alignment 64
@table = addrspace(2) constant i32 1, align 64

; CHECK-DAG: LinkageAttributes "elsewhere" Import
@elsewhere = external addrspace(1) global i32

; CHECK-DAG: LinkageAttributes "tentative" Export
@tentative = common addrspace(1) global i32 0

; CORE-DAG: LinkageAttributes "once" Export
; ODR-DAG:  LinkageAttributes "once" LinkOnceODR
@once = linkonce_odr addrspace(1) global i32 2

@hidden = internal addrspace(1) global i32 3

; CHECK-DAG: LinkageAttributes "imported" Import
declare spir_func void @imported(ptr addrspace(1))

; CHECK-DAG: LinkageAttributes "exported" Export
define spir_func void @exported() {
  call spir_func void @imported(ptr addrspace(1) @elsewhere)
  call spir_func void @imported(ptr addrspace(1) @hidden)
  call spir_func void @imported(ptr addrspace(1) @once)
  ret void
}
