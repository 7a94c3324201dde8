target triple = "spirv64"

define i32 @round_up(float %x) {
  %whole = fptosi float %x to i32, !spirv.Decorations !{!{i32 39, i32 2}}
  ret i32 %whole
}
