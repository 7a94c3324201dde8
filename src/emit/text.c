#include "emit/text.h"

#include "spirv/grammar.h"
#include "spirv/id_map.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct Printer {
    Arena *arena;
    const Word *words;
    Text text;
    char *next;
    /* By id: where a type or an import is defined, or where a value's type is. */
    IdMap positions;
} Printer;

/* No word prints longer than this, bar a mask, whose every bit may add a name. */
enum { ROOM_PER_WORD = 48, ROOM_FOR_MASK = 32 * 64 };

static void make_room(Printer *p, size_t size)
{
    p->text.count = (uint32_t)(p->next - p->text.at);
    RESERVE(p->arena, &p->text, size);
    p->next = p->text.at + p->text.count;
}

static void put(Printer *p, const char *text)
{
    p->next = stpcpy(p->next, text);
}

static void put_number(Printer *p, uint64_t value)
{
    unsigned digits = 1;

    for (uint64_t rest = value; rest >= 10; rest /= 10)
        digits++;
    p->next += digits;
    for (char *digit = p->next; digits--; value /= 10)
        *--digit = (char)('0' + value % 10);
}

static void put_string(Printer *p, const char *text)
{
    *p->next++ = '"';
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            *p->next++ = '\\';
        *p->next++ = *text;
    }
    *p->next++ = '"';
}

/* Hexadecimal is exact, and the only way to write an infinity or a NaN. */
static void put_hex_float(Printer *p, uint64_t bits, unsigned width, unsigned fraction_bits)
{
    unsigned exponent_bits = width - 1 - fraction_bits;
    uint64_t fraction = bits & low_bits(fraction_bits);
    int exponent = (int)(bits >> fraction_bits & low_bits(exponent_bits));

    put(p, bits >> (width - 1) & 1 ? "-" : "");
    if (!exponent && !fraction) {
        put(p, "0x0p+0");
        return;
    }
    if (!exponent) {
        int shift = __builtin_clzll(fraction) - (63 - (int)fraction_bits);
        fraction = fraction << shift & low_bits(fraction_bits);
        exponent = 1 - shift;
    }
    put(p, fraction ? "0x1." : "0x1");
    for (fraction <<= 64 - fraction_bits; fraction; fraction <<= 4)
        *p->next++ = "0123456789abcdef"[fraction >> 60];
    p->next += sprintf(p->next, "p%+d", exponent - (int)low_bits(exponent_bits - 1));
}

static void put_float(Printer *p, uint64_t bits, const Word *type)
{
    union {
        uint64_t bits;
        float single;
        double twice;
    } number = {bits};
    unsigned width = type[2];
    char *start = p->next;

    if (width == 32 && (__builtin_isnormal(number.single) || !(bits << 33))) {
        p->next += sprintf(start, "%.9g", (double)number.single);
    } else if (width == 64 && (__builtin_isnormal(number.twice) || !(bits << 1))) {
        p->next += sprintf(start, "%.17g", number.twice);
    } else {
        put_hex_float(p, bits, width, width == 16 ? 10 : width == 32 ? 23 : 52);
    }
    /* The host program may have chosen a locale with a decimal comma. */
    for (; start < p->next; start++)
        *start = *start == ',' ? '.' : *start;
}

/* Otherwise a number goes as the assembler's raw words. */
static bool has_spelling(uint64_t bits, uint32_t count, const Word *type)
{
    Word width = type[2];
    bool is_float = opcode_of(type) == SpvOpTypeFloat;

    if (count > 2 || (is_float && (length_of(type) > 3 || (width != 16 && width != 32 * count))))
        return false;
    uint64_t spare = low_bits(32 * count) & ~low_bits(width);
    return (bits & spare) == (!is_float && type[3] && bits >> (width - 1) & 1 ? spare : 0);
}

static void put_typed_number(Printer *p, const Word *words, uint32_t count, const Word *type)
{
    uint64_t bits = words[0] | (count > 1 ? (uint64_t)words[1] << 32 : 0);
    bool is_signed = opcode_of(type) == SpvOpTypeInt && type[3];

    if (!has_spelling(bits, count, type)) {
        for (uint32_t i = 0; i < count; i++)
            p->next += sprintf(p->next, i ? " !%u" : "!%u", words[i]);
    } else if (opcode_of(type) == SpvOpTypeFloat) {
        put_float(p, bits, type);
    } else if (is_signed) {
        p->next += sprintf(p->next, "%" PRId64, count > 1 ? (int64_t)bits : (int32_t)bits);
    } else {
        put_number(p, bits);
    }
}

static void put_enumerant(Printer *p, OperandKind kind, Word value)
{
    if (operand_kinds[kind].category == CATEGORY_ValueEnum || !value) {
        const Token *token = find_enumerant(kind, value);
        put(p, token ? token->name : "0");
        return;
    }
    for (; value; value &= value - 1) {
        put(p, find_enumerant(kind, value & -value)->name);
        put(p, value & (value - 1) ? "|" : "");
    }
}

static const Word *described(const Printer *p, Id id)
{
    return p->words + id_map_get(&p->positions, id);
}

static void put_operand(Printer *p, const OperandWalk *walk, Operand operand)
{
    const Word *inst = walk->instruction;
    const Word *words = inst + operand.position;

    *p->next++ = ' ';
    if (is_id_kind(operand.kind)) {
        *p->next++ = '%';
        put_number(p, words[0]);
    } else if (operand.kind == KIND_LiteralString) {
        put_string(p, string_at(words));
    } else if (operand.kind == KIND_LiteralContextDependentNumber ||
               opcode_of(inst) == SpvOpSwitch) {
        put_typed_number(p, words, operand.count, described(p, inst[1]));
    } else if (operand.kind == KIND_LiteralFloat) {
        put_float(p, words[0], (const Word[]){3U << SpvWordCountShift | SpvOpTypeFloat, 0, 32});
    } else if (operand.kind == KIND_LiteralSpecConstantOpInteger) {
        put(p, find_instruction(words[0])->name + strlen("Op"));
    } else if (operand.kind == KIND_LiteralExtInstInteger && walk->set != SET_UNKNOWN) {
        put(p, find_token(&extended_sets[walk->set].instructions, words[0])->name);
    } else if (operand_kinds[operand.kind].category == CATEGORY_Literal) {
        put(p, walk->is_opaque ? "!" : "");
        put_number(p, words[0]);
    } else {
        make_room(p, ROOM_FOR_MASK + (size_t)ROOM_PER_WORD * length_of(inst));
        put_enumerant(p, operand.kind, words[0]);
    }
}

static void put_instruction(Printer *p, const Word *inst)
{
    SpvOp op = opcode_of(inst);
    const Token *token = find_instruction(op);
    uint32_t result = result_position(token);
    OperandWalk walk;
    Operand operand;

    make_room(p, ROOM_FOR_MASK + (size_t)ROOM_PER_WORD * length_of(inst));
    *p->next++ = '\t';
    if (result) {
        id_map_put(p->arena, &p->positions, inst[result],
                   (uint32_t)((result == 2 ? described(p, inst[1]) : inst) - p->words));
        *p->next++ = '%';
        put_number(p, inst[result]);
        put(p, " = ");
    }
    put(p, token->name);

    begin_operands(&walk, inst, token);
    if (op == SpvOpExtInst || op == SpvOpExtInstWithForwardRefsKHR)
        use_extended_set(&walk, string_at(described(p, inst[3]) + 2));
    if (op == SpvOpSwitch)
        walk.literal_words = (uint8_t)((described(p, inst[1])[2] + 31) / 32);
    while (next_operand(&walk, &operand))
        if (operand.kind != KIND_IdResult)
            put_operand(p, &walk, operand);
    *p->next++ = '\n';
}

Text print_module(Arena *arena, Module module)
{
    const Word *header = module.words;
    Printer p = {.arena = arena, .words = header};

    p.positions = id_map_for(arena, module);
    RESERVE(arena, &p.text, ROOM_FOR_MASK + 8 * module.count);
    p.next = p.text.at + sprintf(p.text.at, "; SPIR-V\n; Version: %u.%u\n; Bound: %u\n",
                                 header[HEADER_VERSION] >> 16, header[HEADER_VERSION] >> 8 & 0xFF,
                                 header[HEADER_BOUND]);
    FOR_EACH_INSTRUCTION (inst, header + HEADER_WORDS, module.count - HEADER_WORDS)
        put_instruction(&p, inst);
    make_room(&p, 0);
    return p.text;
}
