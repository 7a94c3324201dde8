#include "input/input.h"

#include "input/prune.h"
#include "input/text.h"
#include "input/walk.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm/Config/llvm-config.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static thread_local volatile bool reading;

bool spvllc_is_reading_input()
{
    return reading;
}

static bool has_prefix(const SpvllcInput *source, const char *magic)
{
    return source->size >= strlen(magic) && memcmp(source->data, magic, strlen(magic)) == 0;
}

bool is_bitcode(const SpvllcInput *source)
{
    return !source->module &&
           (has_prefix(source, "BC\xC0\xDE") || has_prefix(source, "\xDE\xC0\x17\x0B"));
}

/* Otherwise the reader verifies a module that has debug information, and aborts if it is bad. */
static void configure_llvm()
{
    LLVMParseCommandLineOptions(2, (const char *[]){"spvllc", "-disable-auto-upgrade-debug-info"},
                                nullptr);
}

static void keep_complaint(Input *input, char *message)
{
    if (!*input->complaint)
        snprintf(input->complaint, sizeof input->complaint, "%s", message);
    LLVMDisposeMessage(message);
}

static void on_llvm_diagnostic(LLVMDiagnosticInfoRef info, void *input)
{
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError)
        keep_complaint(input, LLVMGetDiagInfoDescription(info));
}

/* The parser says ":LINE:COLUMN: error: WHAT", then quotes the line. */
[[noreturn]] static void fail_to_parse(Input *input)
{
    Failure *failure = input->arena->failure;
    const char *what = strstr(input->complaint, ": error: ");

    if (!what)
        fail(failure, "%s", input->complaint);
    snprintf(failure->location, sizeof failure->location, "%s%.*s", input->name,
             (int)(what - input->complaint), input->complaint);
    what += strlen(": error: ");
    fail(failure, "%.*s", (int)strcspn(what, "\n"), what);
}

static void parse_text(Input *input, const SpvllcInput *source)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t skip = has_prefix(source, byte_order_mark) ? strlen(byte_order_mark) : 0;
    char *message;

    /* The copy ends in the NUL that the lexer needs. */
    size_t size = source->size - skip;
    char *text = arena_string(input->arena, size ? (const char *)source->data + skip : "", size);
    prepare_text(text, size, input->name, input->arena->failure);

    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(text, size, " ", true);
    reading = true;
    bool failed = LLVMParseIRInContext2(input->context, buffer, &input->module, &message);
    reading = false;
    LLVMDisposeMemoryBuffer(buffer);
    if (failed) {
        keep_complaint(input, message);
        refuse_other_formats(text, size, input->arena->failure);
        memmove(input->complaint, input->complaint + 1, sizeof input->complaint - 1);
        fail_to_parse(input);
    }
}

[[noreturn]] static void fail_to_read(Input *input)
{
    const char *producer = strstr(input->complaint, "Producer: 'LLVM");
    long version = producer ? strtol(producer + strlen("Producer: 'LLVM"), nullptr, 10) : 0;

    if (version > LLVM_VERSION_MAJOR)
        fail(input->arena->failure,
             "the bitcode is from LLVM %ld, and spvllc reads LLVM %d and earlier; use clang-%d",
             version, LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR);
    fail(input->arena->failure, "the bitcode cannot be read: %s", input->complaint);
}

static void parse_bitcode(Input *input, const SpvllcInput *source, bool lazily)
{
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(source->data, source->size, "", false);

    reading = true;
    bool failed = lazily ? LLVMGetBitcodeModuleInContext2(input->context, buffer, &input->module)
                         : LLVMParseBitcodeInContext2(input->context, buffer, &input->module);
    reading = false;
    /* A lazy module owns its buffer. */
    if (failed || !lazily)
        LLVMDisposeMemoryBuffer(buffer);
    if (failed)
        fail_to_read(input);
    /* The C API has no call that reads one body, but running no passes on it does that. */
    if (lazily)
        input->body_reader = LLVMCreateFunctionPassManagerForModule(input->module);
}

/* SPIR-V cannot use it, and the verifier is far slower on an instruction that has any metadata. */
static void drop_alias_metadata(const Input *input, LLVMValueRef function)
{
    unsigned kind = LLVMGetMDKindIDInContext(input->context, "tbaa", strlen("tbaa"));

    FOR_EACH_IN_FUNCTION (inst, function)
        LLVMSetMetadata(inst, kind, nullptr);
}

static bool is_broken(Input *input)
{
    char *message;

    reading = true;
    bool broken = LLVMVerifyModule(input->module, LLVMReturnStatusAction, &message);
    reading = false;
    *input->complaint = '\0';
    keep_complaint(input, message);
    return broken;
}

/* LLVM 22's optimiser sinks this call past loops, and clang's HLSL driver does not notice. Its
 * token means the same wherever it stands. Returns whether anything moved. */
static bool restore_entry_tokens(const Input *input)
{
    LLVMValueRef maker = LLVMGetNamedFunction(input->module, "llvm.experimental.convergence.entry");
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(input->context);
    bool moved = false;

    for (LLVMUseRef use = maker ? LLVMGetFirstUse(maker) : nullptr; use;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        LLVMBasicBlockRef block = call ? LLVMGetInstructionParent(call) : nullptr;
        if (!block || !LLVMGetPreviousBasicBlock(block))
            continue;
        block = LLVMGetFirstBasicBlock(LLVMGetBasicBlockParent(block));
        LLVMPositionBuilder(builder, block, LLVMGetFirstInstruction(block));
        LLVMInstructionRemoveFromParent(call);
        LLVMInsertIntoBuilder(builder, call);
        moved = true;
    }
    LLVMDisposeBuilder(builder);
    return moved;
}

/* The verifier names the broken rule, and on the next line the first value that breaks it. */
[[noreturn]] static void fail_to_verify(Input *input)
{
    const char *rule = input->complaint;
    size_t length = strcspn(rule, "\n");
    const char *value = rule + length + strspn(rule + length, "\n ");

    fail(input->arena->failure, "the IR is not valid: %.*s%s%.*s", (int)length, rule,
         *value ? " at: " : "", (int)strcspn(value, "\n"), value);
}

static void open_context(Input *input)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, configure_llvm);
    input->context = input->context ? input->context : LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(input->context, on_llvm_diagnostic, input);
}

/* LLVM's own cloning lies among its passes, which would slow every start. */
bool take_own_copy(Input *input)
{
    if (!input->is_borrowed)
        return false;

    LLVMMemoryBufferRef written = LLVMWriteBitcodeToMemoryBuffer(input->module);
    SpvllcInput copy = {input->name, nullptr, LLVMGetBufferSize(written)};
    copy.data = arena_copy(input->arena, LLVMGetBufferStart(written), copy.size);
    LLVMDisposeMemoryBuffer(written);
    input->is_borrowed = false;
    open_context(input);
    parse_bitcode(input, &copy, false);
    return true;
}

void verify_input(Input *input)
{
    if (is_broken(input))
        fail_to_verify(input);
}

static void read_reached_bodies(Input *input)
{
    reading = true;
    prune_module(input->arena, input->module, input->body_reader);
    reading = false;
    LLVMDisposePassManager(input->body_reader);
    input->body_reader = nullptr;
}

void open_input(Input *input, Arena *arena, const SpvllcInput *source, Extent extent)
{
    input->arena = arena;
    input->name = source->name ? source->name : "<input>";
    input->module = source->module;
    input->is_borrowed = source->module != nullptr;
    if (input->is_borrowed) {
        if (!source->is_verified)
            verify_input(input);
        return;
    }
    if (source->size > SPVLLC_MAX_INPUT_SIZE)
        fail(arena->failure, "the input is larger than the limit of 1 GiB");
    open_context(input);
    if (is_bitcode(source))
        parse_bitcode(input, source, extent != EVERY_BODY);
    else
        parse_text(input, source);
    if (input->body_reader && extent == REACHED_BODIES)
        read_reached_bodies(input);

    for (LLVMValueRef f = LLVMGetFirstFunction(input->module); f; f = LLVMGetNextFunction(f))
        drop_alias_metadata(input, f);
    if (!is_broken(input) || (restore_entry_tokens(input) && !is_broken(input)))
        return;
    /* Like LLVM's own tools, go on without debug information if only that is bad. */
    if (input->body_reader || !LLVMStripModuleDebugInfo(input->module) || is_broken(input))
        fail_to_verify(input);
}

void close_input(Input *input)
{
    if (input->body_reader)
        LLVMDisposePassManager(input->body_reader);
    if (input->context)
        LLVMContextDispose(input->context);
}

static void detach_users(LLVMValueRef inst)
{
    if (LLVMGetFirstUse(inst))
        LLVMReplaceAllUsesWith(inst, LLVMGetPoison(LLVMTypeOf(inst)));
}

static void drop_body(const Input *input, LLVMValueRef function)
{
    /* Backwards, most values have lost their users by the time that their own turn comes. */
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
         block = LLVMGetPreviousBasicBlock(block)) {
        /* Debug records move to the next instruction, and would leak if there were none. */
        LLVMValueRef last = LLVMGetLastInstruction(block);
        for (int i = LLVMGetNumOperands(last); i--;)
            LLVMSetOperand(last, (unsigned)i, nullptr);
        detach_users(last);
        for (LLVMValueRef inst; (inst = LLVMGetPreviousInstruction(last));) {
            detach_users(inst);
            LLVMInstructionEraseFromParent(inst);
        }
    }
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(function));)
        LLVMDeleteBasicBlock(block);
    /* An empty block keeps the function a definition. */
    LLVMAppendBasicBlockInContext(input->context, function, "");
}

void read_body(Input *input, LLVMValueRef function)
{
    if (!input->body_reader || LLVMIsDeclaration(function))
        return;
    if (input->last_read)
        drop_body(input, input->last_read);
    input->last_read = function;
    /* Only a kernel's parameters keep their names, and naming values is slow. */
    LLVMContextSetDiscardValueNames(input->context, !is_kernel(function));
    reading = true;
    LLVMRunFunctionPassManager(input->body_reader, function);
    drop_alias_metadata(input, function);
    bool broken = LLVMVerifyFunction(function, LLVMReturnStatusAction);
    reading = false;
    if (broken)
        fail(input->arena->failure, "the IR is not valid");
}
