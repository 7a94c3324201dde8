; The header carries the lowest version that the module needs, and only the capabilities in use.
; RUN: %checked -mtriple=spirv32 %s | FileCheck %s -DBITS=32 --implicit-check-not=OpCapability
; RUN: sed s/spir-/spir64-/ %s | %checked - | FileCheck %s -DBITS=64
; RUN: spvllc %s -filetype=obj -o - | spirv-dis | FileCheck %s --check-prefix=VERSION

; CHECK-DAG: OpCapability Addresses
; CHECK-DAG: OpCapability Kernel
; CHECK:     OpMemoryModel Physical[[BITS]] OpenCL
; VERSION:   Version: 1.0

target triple = "spir-unknown-unknown"

define spir_kernel void @nothing() {
  ret void
}
