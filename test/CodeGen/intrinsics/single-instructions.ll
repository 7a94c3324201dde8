; RUN: %checked -mtriple=spirv64 %s | FileCheck %s

; CHECK: OpFunction %
define void @floats(<4 x float> %x) {
  ; CHECK: OpExtInst %[[#]] %[[#]] fabs 
  call <4 x float> @llvm.fabs(<4 x float> %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] sqrt 
  call <4 x float> @llvm.sqrt(<4 x float> %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] floor 
  call <4 x float> @llvm.floor(<4 x float> %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] rint 
  call <4 x float> @llvm.roundeven(<4 x float> %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] round 
  call <4 x float> @llvm.round(<4 x float> %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] exp2 
  call <4 x float> @llvm.exp2(<4 x float> %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] pow 
  call <4 x float> @llvm.pow(<4 x float> %x, <4 x float> %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] copysign 
  call <4 x float> @llvm.copysign(<4 x float> %x, <4 x float> %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] fmin 
  call <4 x float> @llvm.minnum(<4 x float> %x, <4 x float> %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] fma 
  call <4 x float> @llvm.fma(<4 x float> %x, <4 x float> %x, <4 x float> %x)
  ret void
}

; CHECK: OpFunction %
define void @integers(i32 %x) {
  ; CHECK: OpExtInst %[[#]] %[[#]] s_max 
  call i32 @llvm.smax(i32 %x, i32 %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] u_min 
  call i32 @llvm.umin(i32 %x, i32 %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] s_add_sat 
  call i32 @llvm.sadd.sat(i32 %x, i32 %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] u_sub_sat 
  call i32 @llvm.usub.sat(i32 %x, i32 %x)
  ; CHECK: OpExtInst %[[#]] %[[#]] clz 
  call i32 @llvm.ctlz(i32 %x, i1 false)
  ; CHECK: {{OpBitCount|popcount}}
  call i32 @llvm.ctpop(i32 %x)
  ret void
}
