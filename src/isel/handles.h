/* The handles that clang gives HLSL's buffers. */
#pragma once

#include <llvm-c/Target.h>

/* The integer parameters of spirv.VulkanBuffer, and of spirv.Image and spirv.SignedImage. */
enum { BUFFER_STORAGE, BUFFER_WRITABLE, BUFFER_PARAMETERS };
enum { TEXELS_DIMENSION, TEXELS_SAMPLED = 4, TEXELS_FORMAT, TEXELS_PARAMETERS };

/* A typed buffer is addressed like memory, with this many bytes for each texel. */
enum { TEXEL_SIZE = 16 };

bool is_buffer_handle(LLVMTypeRef type);
bool is_texel_handle(LLVMTypeRef type);
/* How far apart the elements are; a buffer that holds no array is one element. */
uint64_t element_size_of(LLVMTargetDataRef layout, LLVMTypeRef handle);
