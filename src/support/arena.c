#include "support/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* A block of LARGE bytes or more has a chunk to itself, so that it can grow in place. */
enum { CHUNK_SIZE = 8 << 10, LARGE = 2 << 10, ALIGNMENT = 8 };

typedef struct Chunk {
    struct Chunk *next, *previous;
} Chunk;

static void *resize_chunk(Arena *arena, Chunk *old, size_t size)
{
    Chunk links = old ? *old : (Chunk){.next = arena->chunks};
    Chunk *chunk = realloc(old, sizeof *chunk + size);

    if (!chunk)
        fail(arena->failure, "out of memory");
    *chunk = links;
    *(links.previous ? &links.previous->next : &arena->chunks) = chunk;
    if (links.next)
        links.next->previous = chunk;
    return chunk + 1;
}

void *arena_alloc(Arena *arena, size_t size)
{
    if (size >= LARGE)
        return resize_chunk(arena, nullptr, size);
    size = round_up(size, ALIGNMENT);
    if (!arena->next || size > (size_t)(arena->end - arena->next)) {
        arena->next = resize_chunk(arena, nullptr, CHUNK_SIZE);
        arena->end = arena->next + CHUNK_SIZE;
    }
    arena->next += size;
    return arena->next - size;
}

void *arena_zeroed(Arena *arena, size_t size)
{
    return memset(arena_alloc(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);

    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(nullptr, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = arena_alloc(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    size_t old_size = *capacity * item_size;
    size_t count = MIN(MAX(needed, MAX(2 * (size_t)*capacity, 16)), UINT32_MAX);

    if (needed > count)
        fail(arena->failure, "out of memory: a table has more than 2^32 entries");
    void *grown = old_size >= LARGE ? resize_chunk(arena, (Chunk *)items - 1, count * item_size)
                                    : arena_alloc(arena, count * item_size);
    if (old_size && old_size < LARGE)
        memcpy(grown, items, old_size);
    *capacity = (uint32_t)count;
    return grown;
}

void arena_release(Arena *arena, void *block, size_t size)
{
    if (size < LARGE)
        return;

    Chunk *chunk = (Chunk *)block - 1;
    *(chunk->previous ? &chunk->previous->next : &arena->chunks) = chunk->next;
    if (chunk->next)
        chunk->next->previous = chunk->previous;
    free(chunk);
}

void arena_free(Arena *arena)
{
    for (Chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (Arena){.failure = arena->failure};
}
