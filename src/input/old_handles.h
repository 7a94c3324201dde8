/* Before LLVM 17, clang gave images, samplers, events, pipes and queues the types of pointers to
 * named structures, and today's reader turns those into `ptr`. This gives them target types again.
 */
#pragma once

#include "input/walk.h"
#include "support/map.h"

enum { MAX_HANDLE_LEVELS = 4 };

/* With no levels of indirection a value is the handle; with some, it leads to one. */
typedef struct Handle {
    LLVMValueRef value; /* a function stands for its result */
    LLVMTypeRef type;
    unsigned levels;
    LLVMValueRef replacement;
} Handle;

typedef struct Handles {
    Arena *arena;
    LLVMContextRef context;
    Vec(Handle) list;
    Map index; /* one more than the position */
} Handles;

static inline Handle *find_handle(const Handles *h, LLVMValueRef value)
{
    uint32_t position = map_get(&h->index, pointer_key(value));
    return position ? &h->list.at[position - 1] : nullptr;
}

bool holds_only_pointers(LLVMTypeRef type);
/* Whether the result is what the pointer operands are. */
bool passes_on(LLVMValueRef inst, unsigned levels);

/* Does nothing unless the value is a pointer that an argument or an instruction makes. */
void add_handle(Handles *h, LLVMValueRef value, LLVMTypeRef type, unsigned levels);
/* Adds all that the handles come from and go to. */
void follow_handles(Handles *h);
/* Rewrites the module. */
void retype_handles(Handles *h);
