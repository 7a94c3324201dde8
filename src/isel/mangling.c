#include "isel/mangling.h"

#include "support/arena.h"

typedef struct Parser {
    const char *next;
    MangledType substitutions[48];
    unsigned substitution_count, depth;
} Parser;

static bool accept(Parser *p, const char *text)
{
    if (!starts_with(p->next, text))
        return false;
    p->next += strlen(text);
    return true;
}

static size_t parse_number(Parser *p)
{
    size_t number = 0;
    while (*p->next >= '0' && *p->next <= '9' && number < UINT16_MAX)
        number = 10 * number + (size_t)(*p->next++ - '0');
    return number;
}

/* Returns its length, or 0 if there is none. */
static size_t parse_name(Parser *p, const char **name)
{
    size_t length = parse_number(p);

    if (strnlen(p->next, length) < length)
        return 0;
    *name = p->next;
    p->next += length;
    return length;
}

static bool parse_builtin_type(Parser *p, MangledType *type)
{
    static const struct {
        char code[6];
        MangledBase base;
        uint8_t bits;
    } types[] = {
        {"i", MANGLED_SIGNED, 32},   {"j", MANGLED_UNSIGNED, 32}, {"f", MANGLED_FLOAT, 32},
        {"l", MANGLED_SIGNED, 64},   {"m", MANGLED_UNSIGNED, 64}, {"d", MANGLED_FLOAT, 64},
        {"c", MANGLED_SIGNED, 8},    {"a", MANGLED_SIGNED, 8},    {"h", MANGLED_UNSIGNED, 8},
        {"s", MANGLED_SIGNED, 16},   {"t", MANGLED_UNSIGNED, 16}, {"x", MANGLED_SIGNED, 64},
        {"y", MANGLED_UNSIGNED, 64}, {"Dh", MANGLED_FLOAT, 16},   {"DF16_", MANGLED_FLOAT, 16},
        {"v", MANGLED_OTHER, 0},     {"b", MANGLED_OTHER, 0},
    };

    for (size_t i = 0; i < LENGTH(types); i++) {
        if (*p->next == *types[i].code && accept(p, types[i].code)) {
            *type = (MangledType){types[i].base, types[i].bits, 1};
            return true;
        }
    }
    return false;
}

/* S_ is the first, S0_ the second, and so on in base 36. */
static bool parse_substitution(Parser *p, MangledType *type)
{
    unsigned index = 0;

    if (*p->next && *p->next != '_') {
        char digit = *p->next++;
        index = 1 + (unsigned)(digit <= '9' ? digit - '0' : digit - 'A' + 10);
    }
    if (!accept(p, "_") || index >= p->substitution_count)
        return false;
    *type = p->substitutions[index];
    return true;
}

static bool parse_qualifiers(Parser *p)
{
    const char *start = p->next;
    const char *name;

    while (!starts_with(p->next, "U7_Atomic") && accept(p, "U"))
        parse_name(p, &name);
    p->next += strspn(p->next, "rVK");
    return p->next != start;
}

static bool parse_type(Parser *p, MangledType *type)
{
    bool parsed;

    if (parse_builtin_type(p, type))
        return true;
    if (accept(p, "S"))
        return parse_substitution(p, type);
    if (++p->depth > 16)
        return false;

    if (accept(p, "P") || accept(p, "R")) {
        parsed = parse_type(p, type);
        type->pointers += parsed;
    } else if (accept(p, "Dv")) {
        size_t lanes = parse_number(p);
        parsed = accept(p, "_") && parse_type(p, type) && lanes && lanes <= UINT8_MAX;
        type->lanes = (uint8_t)lanes;
    } else if (accept(p, "U7_Atomic") || parse_qualifiers(p)) {
        parsed = parse_type(p, type);
    } else {
        *type = (MangledType){MANGLED_OTHER, .lanes = 1};
        type->name_length = (uint32_t)parse_name(p, &type->name);
        parsed = type->name_length;
    }
    p->depth--;
    if (parsed && p->substitution_count < LENGTH(p->substitutions))
        p->substitutions[p->substitution_count++] = *type;
    return parsed;
}

bool demangle(const char *symbol, Mangled *mangled)
{
    Parser p;

    p.next = symbol;
    p.substitution_count = p.depth = mangled->count = 0;
    mangled->name_length = accept(&p, "_Z") ? parse_name(&p, &mangled->name) : 0;
    if (!mangled->name_length) {
        mangled->name = symbol;
        mangled->name_length = strlen(symbol);
        return false;
    }
    while (mangled->count < LENGTH(mangled->parameters)) {
        mangled->parameters[mangled->count] = (MangledType){0};
        if (!parse_type(&p, &mangled->parameters[mangled->count]))
            break;
        mangled->count++;
    }
    return true;
}
