#include "spirv/words.h"

#include "spirv/grammar.h"

void fail_too_long(Arena *arena, SpvOp op, size_t length)
{
    fail(arena->failure, "an %s would have %zu words, and SPIR-V's limit is %d",
         find_instruction(op)->name, length, MAX_INSTRUCTION_WORDS);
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
    for (size_t i = 0; i < after_count; i++)
        next[string_count + i] = after[i];
}

void append_words(Arena *arena, Words *words, const Word *more, size_t count)
{
    if (!count)
        return;
    RESERVE(arena, words, count);
    memcpy(words->at + words->count, more, count * sizeof *more);
    words->count += (uint32_t)count;
}
