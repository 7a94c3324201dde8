/* Memory that is freed all at once, and growing arrays that live in it. */
#pragma once

#include "support/failure.h"

#include <stdint.h>
#include <string.h>

typedef struct Arena {
    char *next, *end;
    struct Chunk *chunks;
    Failure *failure; /* taken when memory runs out */
} Arena;

void *arena_alloc(Arena *arena, size_t size);
void *arena_zeroed(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_string(Arena *arena, const char *text, size_t length);
[[gnu::format(printf, 2, 3)]] char *arena_format(Arena *arena, const char *format, ...);
void *arena_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size);
/* Gives back a block of that size, if it is large enough to be worth it. */
void arena_release(Arena *arena, void *block, size_t size);
/* The arena is left empty and usable. */
void arena_free(Arena *arena);

/* NOLINTBEGIN(bugprone-macro-parentheses): types and declarations take no parentheses. */
#define NEW(arena, T, n) ((T *)arena_zeroed(arena, (size_t)(n) * sizeof(T)))

/* Starts zeroed, and always grows in the same arena. */
#define Vec(T)                                                                                     \
    struct {                                                                                       \
        T *at;                                                                                     \
        uint32_t count, capacity;                                                                  \
    }

#define RESERVE(arena, vec, extra)                                                                 \
    ((size_t)(vec)->count + (extra) > (vec)->capacity                                              \
         ? (void)((vec)->at = arena_grow(arena, (vec)->at, &(vec)->capacity,                       \
                                         (size_t)(vec)->count + (extra), sizeof *(vec)->at))       \
         : (void)0)

/* The item is evaluated first, so it may itself push to the same array. */
#define PUSH(arena, vec, ...)                                                                      \
    do {                                                                                           \
        typeof(*(vec)->at) pushed = __VA_ARGS__;                                                   \
        RESERVE(arena, vec, 1);                                                                    \
        (vec)->at[(vec)->count++] = pushed;                                                        \
    } while (0)

#define FOR_EACH(item, vec)                                                                        \
    for (typeof(*(vec)->at) *item = (vec)->at; item && item != (vec)->at + (vec)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef Vec(char) Text;

static inline void append_text(Arena *arena, Text *text, const char *data, size_t size)
{
    RESERVE(arena, text, size + 1);
    memcpy(text->at + text->count, data, size);
    text->count += (uint32_t)size;
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

static inline uint64_t round_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

static inline uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}
