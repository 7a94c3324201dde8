/* A libFuzzer target for all that reads bytes from outside, other than LLVM's own parsers: the
 * loader, the disassembler and the translation to IR, and, for other input, mangled names. */
#include "isel/functions/mangling.h"
#include "spirv/grammar.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <spvllc/spvllc.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : (fputs(#condition "\n", stderr), abort()))

typedef SpvllcStatus Job(const SpvllcInput *, const SpvllcOptions *, SpvllcOutput *);

static void count_diagnostic(void *count, const char *message)
{
    if (strstr(message, ": internal error: "))
        fprintf(stderr, "%s\n", message);
    REQUIRE(*message && !strchr(message, '\n'));
    ++*(int *)count;
}

static bool parses_as_ir(const SpvllcOutput *output)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(output->data, output->size, "");
    LLVMModuleRef module;
    char *message;
    bool failed = LLVMParseIRInContext2(context, buffer, &module, &message);

    if (failed)
        fputs(message, stderr);
    LLVMDisposeMemoryBuffer(buffer);
    LLVMContextDispose(context);
    return !failed;
}

static bool succeeds(Job *job, const SpvllcInput *input, SpvllcOptions options)
{
    SpvllcOutput output;
    int diagnostics = 0;

    options.on_diagnostic = count_diagnostic;
    options.user_data = &diagnostics;
    SpvllcStatus status = job(input, &options, &output);
    REQUIRE(status != SPVLLC_INTERNAL_ERROR);
    REQUIRE(diagnostics == (status != SPVLLC_OK));
    REQUIRE(status != SPVLLC_OK || job != spvllc_lift || parses_as_ir(&output));
    if (status == SPVLLC_OK)
        spvllc_free_output(&output);
    return status == SPVLLC_OK;
}

static void read_name(const uint8_t *data, size_t size)
{
    char *symbol = strndup(size ? (const char *)data : "", size);
    const char *end = symbol + strlen(symbol);
    Mangled mangled;

    if (demangle(symbol, &mangled)) {
        REQUIRE(mangled.name + mangled.name_length <= end);
        for (const MangledType *type = mangled.parameters; mangled.count--; type++)
            REQUIRE(!type->name || type->name + type->name_length <= end);
    }
    free(symbol);
}

static bool read_module(const SpvllcInput *input)
{
    static const char *const forms[] = {"CL1.2", "CL2.0", "SPV-IR", "CL1.2"};
    static const char *const constants[16] = {"1:i32:7", "0:i8:1 1:f32:-.5e3", "300:f64:0x1"};

    if (!succeeds(spvllc_rewrite, input, (SpvllcOptions){.format = SPVLLC_TEXT}))
        return false;
    REQUIRE(succeeds(spvllc_list_spec_constants, input, (SpvllcOptions){}));

    /* The generator's number means nothing to the reader, so it chooses the options. */
    uint8_t choice = ((const uint8_t *)input->data)[HEADER_GENERATOR * sizeof(Word)];
    return succeeds(spvllc_lift, input,
                    (SpvllcOptions){.format = choice & 4 ? SPVLLC_TEXT : SPVLLC_BINARY,
                                    .builtin_form = forms[choice & 3],
                                    .handles_as_pointers = choice & 8,
                                    .spec_constants = constants[15 - (choice >> 4)]});
}

/* A module that is refused stays out of the corpus: nothing after its fault would ever be read. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SpvllcInput input = {"input", data, size};

    if (spvllc_is_spirv(&input))
        return read_module(&input) ? 0 : -1;
    read_name(data, size);
    return 0;
}
