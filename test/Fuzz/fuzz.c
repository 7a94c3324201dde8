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
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const forms[] = {"CL1.2", "CL2.0", "SPV-IR", "CL1.2"};
    SpvllcInput input = {"input", data, size};

    if (!spvllc_is_spirv(&input)) {
        read_name(data, size);
    } else if (succeeds(spvllc_rewrite, &input, (SpvllcOptions){.format = SPVLLC_TEXT})) {
        /* The generator's number means nothing to the reader, so it chooses the options. */
        uint8_t choice = data[HEADER_GENERATOR * sizeof(Word)];
        REQUIRE(succeeds(spvllc_list_spec_constants, &input, (SpvllcOptions){0}));
        succeeds(spvllc_lift, &input,
                 (SpvllcOptions){.format = choice & 4 ? SPVLLC_TEXT : SPVLLC_BINARY,
                                 .builtin_form = forms[choice & 3],
                                 .handles_as_pointers = choice & 8,
                                 .spec_constants = choice >> 4 == 15 ? "1:i32:7" : NULL});
    }
    return 0;
}

/* ---- Most changes of bytes do not get past the loader, so most changes here are of operands. */

typedef struct Mutation {
    Word *words;
    size_t count, capacity;
    unsigned seed;
} Mutation;

static Word below(Mutation *m, size_t limit)
{
    return limit ? (Word)((size_t)rand_r(&m->seed) % limit) : 0;
}

/* With that opcode, unless it is OpNop; NULL if there is none. */
static Word *any_instruction(Mutation *m, SpvOp op)
{
    Word *chosen = NULL;
    size_t seen = 0;

    for (size_t at = HEADER_WORDS, length; at < m->count; at += length) {
        length = length_of(m->words + at);
        if (!length || length > m->count - at)
            break;
        if ((op == SpvOpNop || opcode_of(m->words + at) == op) && !below(m, ++seen))
            chosen = m->words + at;
    }
    return chosen;
}

static bool make_room(Mutation *m, Word *place, uint32_t length)
{
    if (m->count + length > m->capacity)
        return false;
    memmove(place + length, place, (size_t)(m->words + m->count - place) * sizeof(Word));
    m->count += length;
    return true;
}

static void resize(Mutation *m, Word *inst, uint32_t length)
{
    uint32_t old = length_of(inst);

    if (m->count - old + length > m->capacity || length > MAX_INSTRUCTION_WORDS)
        return;
    memmove(inst + length, inst + old, (size_t)(m->words + m->count - inst - old) * sizeof(Word));
    m->count = m->count - old + length;
    for (uint32_t i = old; i < length; i++)
        inst[i] = below(m, m->words[HEADER_BOUND]);
    if (length)
        inst[0] = length << SpvWordCountShift | opcode_of(inst);
}

/* An instruction that has a result type and stands before `end`, or failing that `end` itself. */
static const Word *any_value(Mutation *m, const Word *end)
{
    const Word *chosen = end;
    size_t seen = 0;

    for (const Word *inst = m->words + HEADER_WORDS; inst < end; inst += length_of(inst)) {
        const Token *token = find_instruction(opcode_of(inst));
        if (token && has_result_type(token) && length_of(inst) > 2 && !below(m, ++seen))
            chosen = inst;
    }
    return chosen;
}

/* Any instruction, before `place`. Its operands and its type tend to agree. */
static void invent(Mutation *m, Word *place)
{
    const Word *import = below(m, 3) ? NULL : any_instruction(m, SpvOpExtInstImport);
    const Tokens *set = &extended_sets[below(m, 2) ? SET_OPENCL : SET_GLSL].instructions;
    const Tokens *choice = import && length_of(import) > 1 ? set : &core_instructions;
    const Token *token =
        &choice->at[below(m, below(m, 4) ? MIN(choice->count, 350) : choice->count)];
    const Word *model = any_value(m, place);
    Word words[64] = {0};
    uint32_t length = 1;

    if (model == place)
        return;
    if (choice == set) {
        words[length++] = (below(m, 3) ? model : any_value(m, place))[1];
        words[length++] = m->words[HEADER_BOUND]++;
        words[length++] = import[1];
        words[length++] = token->value;
    }
    for (const OperandRule *rule = token->operands;
         length < LENGTH(words) && rule && rule < token->operands + token->operand_count; rule++) {
        const Word *value = below(m, 3) ? model : any_value(m, place);
        const Word *number = rule->kind == KIND_IdScope || rule->kind == KIND_IdMemorySemantics
                                 ? any_instruction(m, SpvOpConstant)
                                 : NULL;
        if (number && length_of(number) > 2)
            value = number;
        if (rule->quantity == ONE || below(m, 2))
            words[length++] = rule->kind == KIND_IdResult ? m->words[HEADER_BOUND]++
                              : is_id_kind(rule->kind)
                                  ? value[rule->kind == KIND_IdResultType ? 1 : 2]
                                  : below(m, 4);
    }
    words[0] = length << SpvWordCountShift | (choice == set ? SpvOpExtInst : token->value);
    if (make_room(m, place, length))
        memcpy(place, words, length * sizeof(Word));
}

/* The copy follows the original, and has a new result id. */
static void duplicate(Mutation *m, Word *inst)
{
    const Token *token = find_instruction(opcode_of(inst));
    uint32_t length = length_of(inst);

    if (make_room(m, inst, length) && token && result_position(token) &&
        result_position(token) < length)
        inst[length + result_position(token)] = m->words[HEADER_BOUND]++;
}

static void mutate(Mutation *m, Word *inst)
{
    static const Word edges[] = {0, 1, 2, 3, 4, 8, 16, 32, 64, 255, 65536, INT32_MAX, UINT32_MAX};
    uint32_t position = 1 + below(m, length_of(inst) - 1);
    const Word *sibling = any_instruction(m, opcode_of(inst));

    switch (position < length_of(inst) ? below(m, 18) : below(m, 2) * 17) {
    case 0: resize(m, inst, 0); break;
    case 1: resize(m, inst, length_of(inst) + below(m, 3) - 1); break;

    case 3: inst[0] += below(m, 9) - 4; break;
    case 4: duplicate(m, inst); break;
    case 5: inst[position] = edges[below(m, LENGTH(edges))]; break;
    case 6: inst[position] += below(m, 9) - 4; break;
    case 7: inst[position] = below(m, 256); break;
    case 8: m->words[HEADER_GENERATOR] = below(m, 256); break;
    case 9: inst[position] = below(m, m->words[HEADER_BOUND]); break;
    case 2:
    case 10: inst[position] = sibling[MIN(position, length_of(sibling) - 1)]; break;
    case 11: inst[position] = any_value(m, inst)[MIN(2, length_of(inst) - 1)]; break;
    default: invent(m, inst);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    Mutation m = {(Word *)(void *)data, size / sizeof(Word), max_size / sizeof(Word), seed};
    Word *inst = m.count && m.words[0] == SpvMagicNumber ? any_instruction(&m, SpvOpNop) : NULL;

    if (!inst || size > max_size || !below(&m, 10))
        return LLVMFuzzerMutate(data, size, max_size);
    mutate(&m, inst);
    return m.count * sizeof(Word);
}
