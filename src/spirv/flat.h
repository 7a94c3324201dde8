/* The flat dialect: what selection writes for Vulkan, and src/shader turns into a shader.
 *
 * Memory is OpenCL's. Pointers are untyped and may stand wherever a value may. They are made by
 * OpUntypedVariableKHR, moved by OpUntypedPtrAccessChainKHR over `array of N x i8` with one signed
 * 32-bit index, cast, compared, and used by OpLoad, OpStore and the atomics and by nothing else:
 * take ModfStruct, not Modf. An access moves a scalar, a pointer, a handle or a vector of up to
 * four lanes. If the target lacks a narrow integer type, only an access and an OpUConvert to or
 * from 32 bits may have it. A typed pointer, such as a builtin's variable, is left as it is, so
 * it may only be used as Vulkan allows.
 *
 * OpCopyMemorySized does nothing: it says what the loads and stores that follow it amount to.
 *
 * Images and samplers are handles, which may also stand wherever a value may. An image has
 * OpenCL's type, with its access qualifier; an OpBitcast to a Vulkan image type says how the next
 * instruction sees it. OpConstantSampler, OpImageQueryFormat and OpImageQueryOrder are as in
 * OpenCL, and OpSampledImage may stand in any block that dominates its use.
 *
 * An HLSL resource has a variable that stands for it. OpResourceHandle makes a handle of that, and
 * an OpBitcast of the handle points to the first byte, even for a typed buffer. */
#pragma once

/* The operand of OpProvided, an instruction in a function's body. */
typedef enum Provided {
    PROVIDED_WORKGROUP_SIZE,  /* 3 x i32 */
    PROVIDED_GLOBAL_OFFSET,   /* 3 x i32 */
    PROVIDED_WORK_DIMENSIONS, /* i32 */
    /* A pointer. The first word counts the words taken after it; a record is the result of
     * OpPrintfFormat and then the arguments, each padded to a word. */
    PROVIDED_PRINTF_BUFFER,
    PROVIDED_PRINTF_WORDS, /* i32: the size of that buffer, the first word included */
} Provided;
