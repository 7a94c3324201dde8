/* SPIR-V as it lies in memory: instructions, one after another, in the host's byte order. */
#pragma once

#include "support/arena.h"

#include <spirv/unified1/spirv.h>

typedef uint32_t Word;
typedef Word Id; /* 0 is no id */
typedef Vec(Word) Words;

/* A whole module: the header, then instructions. */
typedef struct Module {
    const Word *words;
    size_t count;
} Module;

enum { HEADER_MAGIC, HEADER_VERSION, HEADER_GENERATOR, HEADER_BOUND, HEADER_SCHEMA, HEADER_WORDS };

/* The specification's universal limits. */
enum {
    MAX_INSTRUCTION_WORDS = 65535,
    MAX_ID_BOUND = 4194303,
    MAX_GLOBAL_VARIABLES = 65535,
    MAX_LOCAL_VARIABLES = 524287,
    MAX_STRUCT_MEMBERS = 16383,
    MAX_SWITCH_CASES = 16383,
    MAX_NESTING = 255,
    MAX_PARAMETERS = 255,
};

/* Expands to two arguments: an array and its length. */
#define WORDS(...) (const Word[]){__VA_ARGS__}, sizeof((const Word[]){__VA_ARGS__}) / sizeof(Word)

static inline SpvOp opcode_of(const Word *instruction)
{
    return (SpvOp)(instruction[0] & SpvOpCodeMask);
}

static inline uint32_t length_of(const Word *instruction)
{
    return instruction[0] >> SpvWordCountShift;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes no parentheses. */
#define FOR_EACH_INSTRUCTION(inst, words, count)                                                   \
    for (const Word *inst = (words), *inst##_end = inst + (count); inst < inst##_end;              \
         inst += length_of(inst))
/* NOLINTEND(bugprone-macro-parentheses) */

[[noreturn]] void fail_too_long(Arena *arena, SpvOp op, size_t length);

/* Appends an instruction of `length` words, and returns it for the caller to fill in. */
static inline Word *append_blank(Arena *arena, Words *words, SpvOp op, size_t length)
{
    if (length > MAX_INSTRUCTION_WORDS)
        fail_too_long(arena, op, length);
    RESERVE(arena, words, length);
    Word *instruction = words->at + words->count;
    words->count += (uint32_t)length;
    instruction[0] = (Word)length << SpvWordCountShift | op;
    return instruction;
}

static inline void append_instruction(Arena *arena, Words *words, SpvOp op, const Word *operands,
                                      size_t count)
{
    Word *instruction = append_blank(arena, words, op, 1 + count);
    for (size_t i = 0; i < count; i++)
        instruction[1 + i] = operands[i];
}

/* Of the well-formed sequence of several bytes that starts here, or 0. */
size_t utf8_length(const unsigned char *c);

/* Appends an instruction whose operands are `before`, a string, and `after`. */
void append_with_string(Arena *arena, Words *words, SpvOp op, const Word *before,
                        size_t before_count, const char *string, const Word *after,
                        size_t after_count);

static inline void append_words(Arena *arena, Words *words, const Word *more, size_t count)
{
    if (!count)
        return;
    RESERVE(arena, words, count);
    memcpy(words->at + words->count, more, count * sizeof *more);
    words->count += (uint32_t)count;
}

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "strings are read in place");

static inline const char *string_at(const Word *words)
{
    return (const char *)words;
}
