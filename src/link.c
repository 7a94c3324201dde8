/* Several modules into one. */
#include "input/input.h"
#include "request.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Target.h>

typedef struct Linking {
    const SpvllcInput *sources;
    size_t count;
    Input input; /* one context, and each module in turn */
    LLVMMemoryBufferRef bitcode;
} Linking;

/* LLVM only warns of this, and the code of one side would be wrong. */
static void check_pointer_sizes(Request *request, LLVMModuleRef first, LLVMModuleRef next)
{
    if (*LLVMGetDataLayoutStr(first) && *LLVMGetDataLayoutStr(next) &&
        LLVMPointerSize(LLVMGetModuleDataLayout(first)) !=
            LLVMPointerSize(LLVMGetModuleDataLayout(next)))
        fail(&request->failure,
             "it cannot be linked: it is for '%s', and the inputs before it for '%s'",
             LLVMGetTarget(next), LLVMGetTarget(first));
}

static void link_all(Request *request, void *state)
{
    Linking *l = state;

    open_input(&l->input, &request->arena, l->sources, EVERY_BODY);
    take_own_copy(&l->input);
    LLVMModuleRef whole = l->input.module;
    for (size_t i = 1; i < l->count; i++) {
        request->input = &l->sources[i];
        open_input(&l->input, &request->arena, request->input, EVERY_BODY);
        take_own_copy(&l->input);
        check_pointer_sizes(request, whole, l->input.module);
        if (LLVMLinkModules2(whole, l->input.module))
            fail(&request->failure, "it cannot be linked: %s", l->input.complaint);
    }
    l->bitcode = LLVMWriteBitcodeToMemoryBuffer(whole);
    deliver_copy(request, LLVMGetBufferStart(l->bitcode), LLVMGetBufferSize(l->bitcode));
}

static void clean_up(Request *, void *state)
{
    Linking *l = state;

    LLVMDisposeMemoryBuffer(l->bitcode);
    close_input(&l->input);
}

SpvllcStatus spvllc_link(const SpvllcInput *inputs, size_t count, const SpvllcOptions *options,
                         SpvllcOutput *output)
{
    return serve(link_all, clean_up, &(Linking){inputs, count}, inputs, options, output);
}
