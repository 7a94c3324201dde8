; RUN: %checked -mtriple=spirv64 %s | FileCheck %s

; LLVM names a predecessor once for each edge, SPIR-V once.
; CHECK:      %[[#ENTRY:]] = OpLabel
; CHECK:      OpSwitch %[[#]] %[[#OTHER:]] 1 %[[JOIN:[0-9]+]] 4294967296 %[[JOIN]]
; CHECK:      %[[JOIN]] = OpLabel
; CHECK-NEXT: OpPhi %[[#]] %[[#]] %[[#ENTRY]] %[[#]] %[[#OTHER]]{{$}}
define i32 @twice(i64 %x) {
entry:
  switch i64 %x, label %other [ i64 1, label %join
                                i64 4294967296, label %join ]
other:
  br label %join
join:
  %result = phi i32 [ 5, %entry ], [ 5, %entry ], [ 6, %other ]
  ret i32 %result
}
