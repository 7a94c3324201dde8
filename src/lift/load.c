#include "lift/load.h"

#include <stdarg.h>
#include <stdio.h>

/* An operand that names an id before its definition. */
typedef struct ForwardUse {
    const Word *inst;
    Id id;
} ForwardUse;

typedef struct Loader {
    Loaded *m;
    Vec(ForwardUse) forward_uses;
    const Word *function; /* the OpFunction that has not ended yet */
} Loader;

enum { MAX_LITERAL_BITS = 32 * UINT8_MAX };

void reject(const Loaded *m, const char *format, ...)
{
    Failure *failure = m->arena->failure;
    char rule[sizeof failure->message];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(rule, sizeof rule, format, arguments);
    va_end(arguments);
    if (!m->current)
        fail(failure, "%s", rule);

    SpvOp op = opcode_of(m->current);
    const Token *token = op < FIRST_INTERNAL_OPCODE ? find_instruction(op) : nullptr;
    size_t offset = (size_t)(m->current - m->module.words);
    if (token)
        fail(failure, "word %zu, %s: %s", offset, token->name, rule);
    fail(failure, "word %zu, opcode %u: %s", offset, op, rule);
}

static bool starts_with_word(const void *data, size_t size, Word word)
{
    return size >= sizeof word && memcmp(data, &word, sizeof word) == 0;
}

bool has_magic_number(const void *data, size_t size)
{
    return starts_with_word(data, size, SpvMagicNumber) ||
           starts_with_word(data, size, __builtin_bswap32(SpvMagicNumber));
}

static Module words_of(Loaded *m, const void *data, size_t size)
{
    bool swapped = !starts_with_word(data, size, SpvMagicNumber);

    if (!has_magic_number(data, size))
        reject(m, "word 0, the header: this is not a SPIR-V binary, which starts with 0x%08x",
               SpvMagicNumber);

    size_t count = size / sizeof(Word);
    if (size % sizeof(Word))
        reject(m, "word %zu: the file ends in the middle of a word", count);
    if (count < HEADER_WORDS)
        reject(m, "word %zu, the header: the file ends before the header's five words do", count);
    if (count > UINT32_MAX / sizeof(Word))
        reject(m, "the module is larger than 4 GiB");
    if (!swapped && (uintptr_t)data % sizeof(Word) == 0)
        return (Module){data, count};

    Word *words = arena_copy(m->arena, data, size);
    for (size_t i = 0; swapped && i < count; i++)
        words[i] = __builtin_bswap32(words[i]);
    return (Module){words, count};
}

static void check_header(const Loaded *m)
{
    const Word *header = m->module.words;
    Word version = header[HEADER_VERSION];

    if ((version & ~0xFF00U) != 0x10000 || (version >> 8 & 0xFF) > VERSION_LAST % 10)
        reject(m, "word %d, the header: version 0x%08x is not SPIR-V 1.0 to 1.%d", HEADER_VERSION,
               version, VERSION_LAST % 10);
    if (!header[HEADER_BOUND] || header[HEADER_BOUND] > MAX_ID_BOUND)
        reject(m, "word %d, the header: the id bound is %u, and must be 1 to %d", HEADER_BOUND,
               header[HEADER_BOUND], MAX_ID_BOUND);
    if (header[HEADER_SCHEMA])
        reject(m, "word %d, the header: the reserved word must be 0", HEADER_SCHEMA);
}

static bool is_earlier(const Loaded *m, Id id, SpvOp op)
{
    const Word *inst = defining(m, id);
    return inst && opcode_of(inst) == op;
}

static uint32_t words_for(const Word *number_type)
{
    return (uint32_t)(round_up(number_type[2], 32) / 32);
}

void walk_operands(const Loaded *m, OperandWalk *walk, const Word *inst, const Token *token)
{
    SpvOp op = opcode_of(inst);

    begin_operands(walk, inst, token);
    if ((op == SpvOpExtInst || op == SpvOpExtInstWithForwardRefsKHR) && length_of(inst) > 3) {
        if (!is_earlier(m, inst[3], SpvOpExtInstImport))
            reject(m, "the set %%%u must be an earlier OpExtInstImport", inst[3]);
        use_extended_set(walk, text_of(m, inst[3]));
    } else if (op == SpvOpSwitch && length_of(inst) > 1) {
        Id type = find_definition(m, inst[1])->type;
        if (!is_earlier(m, type, SpvOpTypeInt))
            reject(m, "the selector %%%u must be an integer that is defined earlier", inst[1]);
        if (defining(m, type)[2] > MAX_LITERAL_BITS)
            reject(m, "the selector has more than %d bits", MAX_LITERAL_BITS);
        walk->literal_words = (uint8_t)words_for(defining(m, type));
    }
}

static void check_id(Loader *loader, OperandKind kind, Id id)
{
    Loaded *m = loader->m;
    Word bound = m->module.words[HEADER_BOUND];

    if (!id || id >= bound)
        reject(m, "id %u is not above 0 and below the header's bound, %u", id, bound);

    const Definition *definition = find_definition(m, id);
    if (kind == KIND_IdResult) {
        if (definition->inst)
            reject(m, "%%%u is already defined at word %td", id,
                   definition->inst - m->module.words);
    } else if (kind == KIND_IdResultType) {
        if (!definition->is_type)
            reject(m, "the result type %%%u must be a type that is defined earlier", id);
    } else if (!definition->inst) {
        PUSH(m->arena, &loader->forward_uses, (ForwardUse){m->current, id});
    }
}

static void check_number(const Loaded *m, Id type, uint32_t count)
{
    if (!is_earlier(m, type, SpvOpTypeInt) && !is_earlier(m, type, SpvOpTypeFloat))
        reject(m, "the type %%%u of a number must be an integer or floating-point type", type);
    if (count != words_for(defining(m, type)))
        reject(m, "a %u-bit number cannot take %u words", defining(m, type)[2], count);
}

static void check_operands(Loader *loader, const Word *inst, const Token *token)
{
    OperandWalk walk;
    Operand operand;

    walk_operands(loader->m, &walk, inst, token);
    while (next_operand(&walk, &operand)) {
        if (is_id_kind(operand.kind))
            check_id(loader, operand.kind, inst[operand.position]);
        else if (operand.kind == KIND_LiteralContextDependentNumber)
            check_number(loader->m, inst[1], operand.count);
    }
    if (walk.fault)
        reject(loader->m, "%s", walk.fault);
}

static void check_place(Loader *loader, const Word *inst)
{
    Loaded *m = loader->m;

    switch (opcode_of(inst)) {
    case SpvOpMemoryModel:
        if (m->memory_model)
            reject(m, "a module has only one");
        m->memory_model = inst;
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        if (!inst[2])
            reject(m, "the width must not be 0");
        break;
    case SpvOpFunction:
        if (loader->function)
            reject(m, "the function before it has no OpFunctionEnd");
        loader->function = inst;
        break;
    case SpvOpFunctionParameter:
    case SpvOpLabel:
    case SpvOpFunctionEnd:
        if (!loader->function)
            reject(m, "it must be in a function");
        if (opcode_of(inst) == SpvOpFunctionEnd)
            loader->function = nullptr;
        break;
    default: break;
    }
}

static void load_instruction(Loader *loader, const Word *inst, size_t words_left)
{
    Loaded *m = loader->m;
    const Token *token = find_instruction(opcode_of(inst));

    m->current = inst;
    if (!token || opcode_of(inst) >= FIRST_INTERNAL_OPCODE)
        reject(m, "SPIR-V has no such instruction");
    if (!length_of(inst))
        reject(m, "the word count must not be 0");
    if (length_of(inst) > words_left)
        reject(m, "the word count is %u, but the file ends after %zu", length_of(inst), words_left);
    check_operands(loader, inst, token);
    check_place(loader, inst);

    uint32_t result = result_position(token);
    if (!result)
        return;
    id_map_put(m->arena, &m->ordinals, inst[result], m->definitions.count);
    PUSH(m->arena, &m->definitions,
         (Definition){inst, result == 2 ? inst[1] : 0,
                      result == 1 && starts_with(token->name, "OpType")});
}

void load_module(Loaded *m, Arena *arena, const void *data, size_t size)
{
    Loader loader = {m};

    *m = (Loaded){arena};
    m->module = words_of(m, data, size);
    check_header(m);
    m->ordinals = id_map_for(arena, m->module);
    PUSH(arena, &m->definitions, (Definition){});
    FOR_EACH_LOADED (inst, m)
        load_instruction(&loader, inst, (size_t)(inst_end - inst));

    m->current = loader.function;
    if (loader.function)
        reject(m, "the file ends before its OpFunctionEnd");
    if (!m->memory_model)
        reject(m, "word %zu: the file ends without an OpMemoryModel", m->module.count);
    FOR_EACH (use, &loader.forward_uses) {
        m->current = use->inst;
        if (!defining(m, use->id))
            reject(m, "%%%u is never defined", use->id);
    }
    check_memory_rules(m);
    m->current = nullptr;
}
