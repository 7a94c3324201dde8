#include "lift/mangle.h"

#include <stdio.h>

enum { MAX_LAYERS = 8 };

typedef struct Mangler {
    Arena *arena;
    Text *out;
    const char *seen[MAX_LAYERS * MAX_MANGLED_PARAMETERS];
    unsigned seen_count;
} Mangler;

static void put(Mangler *m, const char *text)
{
    append_text(m->arena, m->out, text, strlen(text));
}

/* The first is S_; then come S0_ to S9_, SA_ to SZ_, S10_ and so on. */
static void put_substitution(Mangler *m, unsigned index)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

    put(m, "S");
    if (index > 36)
        append_text(m->arena, m->out, &digits[(index - 1) / 36], 1);
    if (index)
        append_text(m->arena, m->out, &digits[(index - 1) % 36], 1);
    put(m, "_");
}

static void put_type(Mangler *m, const char *type)
{
    size_t length = strcspn(type, "|");
    bool is_named = *type >= '0' && *type <= '9';

    for (unsigned i = 0; i < m->seen_count; i++) {
        if (strcmp(m->seen[i], type) == 0) {
            put_substitution(m, i);
            return;
        }
    }
    append_text(m->arena, m->out, type, length);
    if (type[length])
        put_type(m, type + length + 1);
    if ((type[length] || is_named) && m->seen_count < LENGTH(m->seen))
        m->seen[m->seen_count++] = type;
}

void mangle(Arena *arena, Text *out, const char *name, const Spelling *parameters, size_t count)
{
    Mangler m;
    char prefix[24];

    m.arena = arena;
    m.out = out;
    m.seen_count = 0;
    out->count = 0;
    snprintf(prefix, sizeof prefix, "_Z%zu", strlen(name));
    put(&m, prefix);
    put(&m, name);
    for (size_t i = 0; i < count; i++)
        put_type(&m, parameters[i].text);
    put(&m, count ? "" : "v");
    out->at[out->count] = '\0';
}
