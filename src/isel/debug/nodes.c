/* Reading LLVM's debug nodes, and writing the instructions that describe them. */
#include "isel/debug/describe.h"

#include <stdlib.h>

/* Well within what one OpString holds. */
enum { MAX_TEXT = 65535 };

const char *print_node(Debug *d, Node node)
{
    char *printed = LLVMPrintValueToString(node);
    const char *copy = arena_string(&d->s->scratch, printed, strlen(printed));

    LLVMDisposeMessage(printed);
    return copy;
}

const char *field_of(const char *printed, const char *name)
{
    size_t length = strlen(name);
    bool quoted = false;

    /* LLVM prints a quote within a string as a number. */
    for (const char *c = printed; *c; c++) {
        quoted ^= *c == '"';
        if (!quoted && (*c == '(' || *c == ' ') && starts_with(c + 1, name) && c[1 + length] == ':')
            return c + length + strlen(" : ");
    }
    return "";
}

Word number_of(const char *printed, const char *name)
{
    return (Word)strtoull(field_of(printed, name), nullptr, 10);
}

static Id text_id(Debug *d, const char *text)
{
    return string_id(d->s->pool, arena_string(&d->s->scratch, text, strnlen(text, MAX_TEXT)));
}

Id name_id(Debug *d, Node node, unsigned operand)
{
    return text_id(d, metadata_string(d->s, node, operand));
}

Id path_id(Debug *d, LLVMMetadataRef file)
{
    Id id = map_get(&d->paths, pointer_key(file));
    if (id)
        return id;

    /* The verifier lets anything stand for a file, and the getters do not look. */
    const char *name = metadata_string(d->s, node_of(d, file), 0);
    const char *folder = metadata_string(d->s, node_of(d, file), 1);

    if (*name != '/' && *folder && strcmp(folder, ".") != 0)
        name = arena_format(&d->s->scratch, "%s/%s", folder, name);
    id = text_id(d, name);
    map_put(d->s->arena, &d->paths, pointer_key(file), id);
    return id;
}

Id source_id(Debug *d, Node file)
{
    if (!is_node(file, LLVMDIFileMetadataKind))
        file = metadata_operand(d->first_unit, 0);
    return DESCRIBE(d, Source, path_id(d, file ? metadata_of(file) : nullptr));
}

Word literal(Debug *d, Word value)
{
    return d->is_opencl ? value : u32_id(d->s->pool, value);
}

void draft_description(Debug *d, Id result, Word instruction, const Word *operands, size_t count)
{
    Word *words = append_blank(d->s->arena, &d->s->pool->draft, SpvOpExtInst, 5 + count);

    memcpy(words + 1, (Word[]){d->void_type, result, d->set, instruction}, 4 * sizeof(Word));
    for (size_t i = 0; i < count; i++)
        words[5 + i] = operands[i];
}

Id describe_with(Debug *d, Word instruction, const Word *operands, size_t count)
{
    uint32_t start = d->s->pool->draft.count;

    draft_description(d, SELF, instruction, operands, count);
    return intern_draft(d->s->pool, start);
}

void announce(Debug *d, Word instruction, const Word *operands, size_t count)
{
    emit_extended(d->s->b, d->is_opencl ? SET_OPENCL_DEBUG : SET_SHADER_DEBUG, instruction,
                  d->void_type, operands, count);
}
