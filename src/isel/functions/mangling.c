#include "isel/functions/mangling.h"

#include "support/arena.h"

typedef struct Parser {
    const char *next;
    MangledType substitutions[48];
    MangledType arguments[16]; /* the function template's */
    unsigned substitution_count, argument_count, depth;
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
        {"v", MANGLED_OTHER, 0},     {"b", MANGLED_OTHER, 0},     {"DF16b", MANGLED_OTHER, 0},
    };

    for (size_t i = 0; i < LENGTH(types); i++) {
        if (*p->next == *types[i].code && accept(p, types[i].code)) {
            *type = (MangledType){types[i].base, types[i].bits, 1};
            return true;
        }
    }
    return false;
}

/* After S or T: _ is the first of the list, 0_ the second, and so on in base 36. */
static bool parse_reference(Parser *p, const MangledType *list, unsigned count, MangledType *type)
{
    unsigned index = 0;

    if (*p->next && *p->next != '_') {
        char digit = *p->next++;
        index = 1 + (unsigned)(digit <= '9' ? digit - '0' : digit - 'A' + 10);
    }
    if (!accept(p, "_") || index >= count)
        return false;
    *type = list[index];
    return true;
}

static void add_substitution(Parser *p, MangledType type)
{
    if (p->substitution_count < LENGTH(p->substitutions))
        p->substitutions[p->substitution_count++] = type;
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

static bool parse_type(Parser *p, MangledType *type);

/* Types, and literals such as Lm16E, up to an E. */
static bool parse_template_arguments(Parser *p)
{
    while (!accept(p, "E")) {
        MangledType argument = {};
        bool is_literal = accept(p, "L");

        if (!parse_type(p, &argument))
            return false;
        p->next += is_literal ? strspn(p->next, "n0123456789") : 0;
        if (is_literal && !accept(p, "E"))
            return false;
        if (!p->depth && p->argument_count < LENGTH(p->arguments))
            p->arguments[p->argument_count++] = argument;
    }
    return true;
}

/* A name, or several between N and E, with template arguments. Each start of it can be referred
 * to later; the caller sees to the whole. */
static bool parse_class(Parser *p, MangledType *type)
{
    bool is_nested = accept(p, "N");
    bool is_new = false;

    *type = (MangledType){MANGLED_OTHER, .lanes = 1};
    do {
        if (is_new)
            add_substitution(p, *type);
        is_new = !accept(p, "S");
        if (!is_new          ? !parse_reference(p, p->substitutions, p->substitution_count, type)
            : accept(p, "I") ? !parse_template_arguments(p)
                             : !(type->name_length = (uint32_t)parse_name(p, &type->name)))
            return false;
    } while (is_nested ? !accept(p, "E") : *p->next == 'I');
    return true;
}

static bool parse_type(Parser *p, MangledType *type)
{
    bool parsed;

    if (parse_builtin_type(p, type))
        return true;
    if (*p->next == 'S' && p->next[strcspn(p->next, "_")] &&
        p->next[strcspn(p->next, "_") + 1] != 'I')
        return accept(p, "S") && parse_reference(p, p->substitutions, p->substitution_count, type);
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
    } else if (accept(p, "T")) {
        parsed = parse_reference(p, p->arguments, p->argument_count, type);
    } else {
        parsed = parse_class(p, type);
    }
    p->depth--;
    if (parsed)
        add_substitution(p, *type);
    return parsed;
}

bool demangle(const char *symbol, Mangled *mangled)
{
    Parser p;

    p.next = symbol;
    p.substitution_count = p.argument_count = p.depth = mangled->count = 0;
    mangled->is_template = false;
    mangled->result = (MangledType){};
    mangled->name_length = accept(&p, "_Z") ? parse_name(&p, &mangled->name) : 0;
    if (!mangled->name_length) {
        mangled->name = symbol;
        mangled->name_length = strlen(symbol);
        return false;
    }
    if (accept(&p, "I")) {
        mangled->is_template = true;
        add_substitution(&p, (MangledType){});
        if (!parse_template_arguments(&p) || !parse_type(&p, &mangled->result))
            return true;
    }
    while (mangled->count < LENGTH(mangled->parameters)) {
        mangled->parameters[mangled->count] = (MangledType){};
        if (!parse_type(&p, &mangled->parameters[mangled->count]))
            break;
        mangled->count++;
    }
    return true;
}
