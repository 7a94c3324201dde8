/* Most changes of bytes do not get past the loader, so most changes here follow the grammar. */
#include "invent.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

typedef struct Mutation {
    Word *words;
    size_t count, capacity;
    Word *instructions[MAX_DEFINITIONS];
    size_t instruction_count, first_function;
    Inventor inventor;
} Mutation;

static void find_instructions(Mutation *m)
{
    m->instruction_count = m->first_function = 0;
    for (size_t at = HEADER_WORDS, length; at < m->count; at += length) {
        length = length_of(m->words + at);
        if (!length || length > m->count - at || m->instruction_count == LENGTH(m->instructions))
            return;
        m->first_function +=
            m->first_function == m->instruction_count && opcode_of(m->words + at) != SpvOpFunction;
        m->instructions[m->instruction_count++] = m->words + at;
    }
}

/* The globals before the instruction, and what its function has defined so far. */
static void find_scope(Mutation *m, size_t index)
{
    Inventor *v = &m->inventor;
    size_t start = index;

    while (start > m->first_function && opcode_of(m->instructions[start]) != SpvOpFunction)
        start--;
    v->in_function = index > start;
    for (size_t i = 0; i < index; i++)
        if (i < m->first_function || i >= start)
            bring_into_scope(v, m->instructions[i]);
}

static void splice(Mutation *m, Word *place, size_t removed, const Word *words, size_t count)
{
    if (m->count - removed + count > m->capacity)
        return;
    memmove(place + count, place + removed,
            ((size_t)(m->words + m->count - place) - removed) * sizeof(Word));
    memcpy(place, words, count * sizeof(Word));
    m->count = m->count - removed + count;
}

static void insert_drafts(Mutation *m, size_t index)
{
    const Inventor *v = &m->inventor;

    splice(m, m->words + m->count, 0, v->functions.at, v->functions.count);
    splice(m, m->instructions[index], 0, v->locals.at, v->locals.count);
    splice(m, m->instructions[MIN(index, m->first_function)], 0, v->globals.at, v->globals.count);
    m->words[HEADER_BOUND] = v->bound;
}

static void replace_operand(Inventor *v, Word *inst, uint32_t position)
{
    const Token *token = find_instruction(opcode_of(inst));
    OperandWalk walk;
    Operand operand;

    if (!token)
        return;
    begin_operands(&walk, inst, token);
    while (next_operand(&walk, &operand))
        if (operand.position == position && operand.kind != KIND_IdResult)
            inst[position] = invent_operand(v, opcode_of(inst), operand.kind);
}

/* By one that takes the same kinds of operands, if one turns up. */
static void replace_opcode(Inventor *v, Word *inst)
{
    const Token *old = find_instruction(opcode_of(inst));

    for (int tries = 0; old && old->operand_count && tries < 200; tries++) {
        const Token *token = &core_instructions.at[below(v, core_instructions.count)];
        if (token->operand_count == old->operand_count &&
            memcmp(token->operands, old->operands, old->operand_count * sizeof(OperandRule)) == 0) {
            inst[0] = length_of(inst) << SpvWordCountShift | token->value;
            return;
        }
    }
}

static void resize(Mutation *m, Word *inst)
{
    uint32_t length = length_of(inst);

    if (length > 1 && below(&m->inventor, 2)) {
        inst[0] -= 1U << SpvWordCountShift;
        splice(m, inst + length - 1, 1, inst, 0);
    } else if (m->count < m->capacity) {
        inst[0] += 1U << SpvWordCountShift;
        splice(m, inst + length, 0, WORDS(some_number(&m->inventor)));
    }
}

/* The copy has a new result id. */
static void copy_here(Inventor *v, const Word *inst)
{
    const Token *token = find_instruction(opcode_of(inst));
    uint32_t result = token ? result_position(token) : 0;

    v->locals.count = MIN(length_of(inst), MAX_DRAFT_WORDS);
    memcpy(v->locals.at, inst, v->locals.count * sizeof(Word));
    if (result)
        v->locals.at[result] = v->bound++;
}

static void remove_from(Mutation *m, size_t index)
{
    size_t last = index + below(&m->inventor, 2) * below(&m->inventor, 20);
    Word *inst = m->instructions[index];
    const Word *end = m->instructions[MIN(last, m->instruction_count - 1)];

    splice(m, inst, (size_t)(end - inst) + length_of(end), inst, 0);
}

static void mutate(Mutation *m)
{
    Inventor *v = &m->inventor;
    size_t first = below(v, 3) && m->first_function < m->instruction_count ? m->first_function : 0;
    size_t index = first + below(v, m->instruction_count - first);
    Word *inst = m->instructions[index];
    const Word *other = m->instructions[below(v, m->instruction_count)];
    uint32_t position = length_of(inst) > 1 ? 1 + below(v, length_of(inst) - 1) : 0;

    find_scope(m, index);
    switch (below(v, 24)) {
    case 0:
    case 1: remove_from(m, index); return;
    case 2: resize(m, inst); return;
    case 3: m->words[HEADER_GENERATOR] = below(v, 256); return;
    case 4: inst[position] += below(v, 9) - 4; return;
    case 5: inst[position] = some_number(v); return;
    case 6: inst[position] = other[MIN(position, length_of(other) - 1)]; return;
    case 7: replace_opcode(v, inst); return;
    case 8: copy_here(v, below(v, 2) ? inst : other); break;
    case 9:
    case 10:
    case 11: replace_operand(v, inst, position); break;
    default: invent(v);
    }
    insert_drafts(m, index);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    static const Word lanes[] = {1, 2, 2, 3, 3, 4, 4, 5, 8, 16, 17, 1024};
    Mutation m = {(Word *)data, size / sizeof(Word), max_size / sizeof(Word),
                  .inventor = {seed, .defined = 1}};

    find_instructions(&m);
    if (!m.instruction_count || m.words[0] != SpvMagicNumber || size > max_size ||
        !below(&m.inventor, 20))
        return LLVMFuzzerMutate(data, size, max_size);
    m.inventor.bound = m.words[HEADER_BOUND];
    m.inventor.lanes = lanes[below(&m.inventor, LENGTH(lanes))];
    mutate(&m);
    return m.count * sizeof(Word);
}
