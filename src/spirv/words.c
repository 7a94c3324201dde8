#include "spirv/words.h"

#include "spirv/grammar.h"

void fail_too_long(Arena *arena, SpvOp op, size_t length)
{
    fail(arena->failure, "an %s would have %zu words, and SPIR-V's limit is %d",
         find_instruction(op)->name, length, MAX_INSTRUCTION_WORDS);
}

size_t utf8_length(const unsigned char *c)
{
    size_t length = *c < 0xC2 || *c > 0xF4 ? 0 : *c < 0xE0 ? 2 : *c < 0xF0 ? 3 : 4;

    for (size_t i = 1; i < length; i++)
        if ((c[i] & 0xC0) != 0x80)
            return 0;
    /* Too long for its value, a surrogate, or beyond Unicode. */
    if ((*c == 0xE0 && c[1] < 0xA0) || (*c == 0xF0 && c[1] < 0x90) || (*c == 0xED && c[1] > 0x9F) ||
        (*c == 0xF4 && c[1] > 0x8F))
        return 0;
    return length;
}

/* SPIR-V's strings are UTF-8. Only one that means nothing may be mended. */
static void make_utf8(Arena *arena, SpvOp op, unsigned char *string)
{
    bool is_spoilt = false;

    for (unsigned char *c = string; *c; c++) {
        if (*c < 0x80)
            continue;
        size_t length = utf8_length(c);
        is_spoilt |= !length;
        if (length)
            c += length - 1;
        else
            *c = '?';
    }
    if (is_spoilt && op != SpvOpName && op != SpvOpMemberName && op != SpvOpString)
        fail(arena->failure, "'%s' is not UTF-8, which SPIR-V's strings must be; rename it",
             string);
}

void append_with_string(Arena *arena, Words *words, SpvOp op, const Word *before,
                        size_t before_count, const char *string, const Word *after,
                        size_t after_count)
{
    size_t length = strlen(string);
    size_t string_count = length / sizeof(Word) + 1;
    Word *next = append_blank(arena, words, op, 1 + before_count + string_count + after_count) + 1;

    for (size_t i = 0; i < before_count; i++)
        *next++ = before[i];
    next[string_count - 1] = 0;
    memcpy(next, string, length + 1);
    make_utf8(arena, op, (unsigned char *)next);
    for (size_t i = 0; i < after_count; i++)
        next[string_count + i] = after[i];
}
