; As MLIR lowers a kernel: no triple, data layout or metadata, and a memref in five arguments.
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @strided(ptr addrspace(1) %allocated, ptr addrspace(1) %aligned, i64 %offset, i64 %size, i64 %stride) {
  %a = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } poison, ptr addrspace(1) %aligned, 1
  %b = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %a, i64 %stride, 4, 0
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %base = extractvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %b, 1
  %step = extractvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %b, 4, 0
  %scaled = mul i64 %id, %step
  %index = add i64 %scaled, %offset
  %place = getelementptr float, ptr addrspace(1) %base, i64 %index
  %x = load float, ptr addrspace(1) %place
  %rounded = call float @llvm.roundeven.f32(float %x)
  %y = call float @llvm.maximum.f32(float %rounded, float 1.0)
  store float %y, ptr addrspace(1) %place
  ret void
}
