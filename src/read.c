/* The entry points that take SPIR-V. */
#include "input/input.h"
#include "lift/lifter.h"
#include "request.h"

#include <llvm-c/BitWriter.h>

typedef struct Reading {
    Arena arena; /* of the loader and the lifter */
    Loaded loaded;
    Lifter lifter;
    char *text; /* LLVM's own allocations */
    LLVMMemoryBufferRef bitcode;
} Reading;

static Lifter *load_input(Request *request, Reading *r)
{
    if (is_bitcode(request->input) || request->input->module)
        fail(&request->failure, "the input is LLVM IR, not SPIR-V; without -r it is compiled");
    r->arena.failure = &request->failure;
    load_module(&r->loaded, &r->arena, request->input->data, request->input->size);
    r->lifter.m = &r->loaded;
    r->lifter.arena = &r->arena;
    return &r->lifter;
}

static void rewrite(Request *request, void *state)
{
    Module module = load_input(request, state)->m->module;

    if (request->options->format == SPVLLC_TEXT)
        deliver_module(request, module);
    else
        deliver_copy(request, module.words, module.count * sizeof(Word));
}

static void list_spec_constants(Request *request, void *state)
{
    Lifter *l = load_input(request, state);

    collect_notes(l);
    Text text = describe_spec_constants(l);
    deliver_copy(request, text.at, text.count);
}

static Dialect dialect_named(Request *request, const char *name)
{
    static const char *const names[] = {
        [OPENCL_1_2] = "CL1.2", [OPENCL_2_0] = "CL2.0", [FRIENDLY] = "SPV-IR"};

    for (Dialect dialect = 0; dialect < LENGTH(names); dialect++)
        if (!name || strcmp(name, names[dialect]) == 0)
            return dialect;
    fail(&request->failure, "--spirv-target-env is CL1.2, CL2.0 or SPV-IR, not '%s'", name);
}

/* As for llvm-spirv, every extension may be read unless the options forbid it. */
static void check_permissions(Request *request, Loaded *m)
{
    const SpvllcOptions *given = request->options;
    SpvllcOptions options = {
        .max_version = given->max_version ? given->max_version : "1.6",
        .extensions =
            arena_format(&request->arena, "all,%s", given->extensions ? given->extensions : "all")};
    Target target;

    if (!given->max_version && !given->extensions)
        return;
    target_init(&target, &options, "spirv64", &request->failure);
    if (version_of(m->module) > target.max_version)
        reject(m, "the module is SPIR-V 1.%d, and --spirv-max-version is %s",
               version_of(m->module) % 10, options.max_version);
    FOR_EACH_LOADED (inst, m) {
        if (inst == m->memory_model)
            break;
        const char *name = string_at(inst + 1);
        Extension extension = opcode_of(inst) == SpvOpExtension ? find_extension(name, strlen(name))
                                                                : EXTENSION_COUNT;
        if (extension != EXTENSION_COUNT && !target.allowed[extension])
            reject(m, "the module uses %s, which --spirv-ext forbids", name);
    }
}

static void lift(Request *request, void *state)
{
    const SpvllcOptions *options = request->options;
    Reading *r = state;
    Lifter *l = load_input(request, r);

    check_permissions(request, l->m);
    l->dialect = dialect_named(request, options->builtin_form);
    l->handles_as_pointers = options->handles_as_pointers;
    lift_module(l, request->input->name ? request->input->name : "", options->spec_constants);
    /* LLVM's writer then has memory that is already mapped. */
    arena_free(&r->arena);
    if (options->format == SPVLLC_TEXT) {
        r->text = LLVMPrintModuleToString(l->module);
        deliver_copy(request, r->text, strlen(r->text));
    } else {
        r->bitcode = LLVMWriteBitcodeToMemoryBuffer(l->module);
        deliver_copy(request, LLVMGetBufferStart(r->bitcode), LLVMGetBufferSize(r->bitcode));
    }
}

static void clean_up(Request *, void *state)
{
    Reading *r = state;

    LLVMDisposeMessage(r->text);
    LLVMDisposeMemoryBuffer(r->bitcode);
    close_lifter(&r->lifter);
    arena_free(&r->arena);
}

bool spvllc_is_spirv(const SpvllcInput *input)
{
    return has_magic_number(input->data, input->size);
}

SpvllcStatus spvllc_rewrite(const SpvllcInput *input, const SpvllcOptions *options,
                            SpvllcOutput *output)
{
    return serve(rewrite, clean_up, &(Reading){}, input, options, output);
}

SpvllcStatus spvllc_lift(const SpvllcInput *input, const SpvllcOptions *options,
                         SpvllcOutput *output)
{
    return serve(lift, clean_up, &(Reading){}, input, options, output);
}

SpvllcStatus spvllc_list_spec_constants(const SpvllcInput *input, const SpvllcOptions *options,
                                        SpvllcOutput *output)
{
    return serve(list_spec_constants, clean_up, &(Reading){}, input, options, output);
}
