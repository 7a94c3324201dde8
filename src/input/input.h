/* LLVM IR in: text or bitcode, verified, and if asked a function at a time. */
#pragma once

#include "support/arena.h"

#include <llvm-c/Core.h>
#include <spvllc/spvllc.h>

typedef struct Input {
    Arena *arena;
    const char *name;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMPassManagerRef body_reader; /* only while bodies are read on demand */
    LLVMValueRef last_read;
    bool is_borrowed;    /* the module is the caller's, and must not change */
    char complaint[512]; /* the first error that LLVM reported */
} Input;

/* How much of bitcode is read on opening it. Text is always read whole. */
typedef enum Extent { EVERY_BODY, REACHED_BODIES, NO_BODIES } Extent;

bool is_bitcode(const SpvllcInput *source);

/* `input` starts zeroed, and is closed even if this fails. Opening it again reads another module
 * into the same context. */
void open_input(Input *input, Arena *arena, const SpvllcInput *source, Extent extent);
void close_input(Input *input);

/* Call it before changing the module. Returns whether `module` is now another. */
bool take_own_copy(Input *input);
void verify_input(Input *input);

/* LLVM recurses along chains of named types and metadata, which only the input's size bounds. A
 * process that is about to exit can afford to catch the overflow instead. */
static inline size_t stack_size_for(const SpvllcInput *source, const SpvllcOptions *options)
{
    return (8 << 20) + (options->skip_cleanup ? 0 : 256 * MIN(source->size, (size_t)4 << 20));
}

/* Does nothing unless it was opened with NO_BODIES. The body read before is dropped, for good. */
void read_body(Input *input, LLVMValueRef function);
