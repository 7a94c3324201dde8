/* Finds what a module says about its ids outside their definitions. */
#include "lift/lifter.h"

#include <stdlib.h>

/* An id's notes are searched at its uses. */
enum { MAX_NOTES = 255 };

static void add_note(Lifter *l, Id target, Note note)
{
    uint32_t *last =
        note.member == NO_MEMBER ? &lifted(l, target)->notes : &lifted(l, target)->member_notes;

    note.previous = *last;
    note.depth = l->notes.at[*last].depth + 1;
    if (note.member == NO_MEMBER && note.depth > MAX_NOTES)
        REJECT(l, "%%%u has more than %d decorations and names", target, MAX_NOTES);
    *last = l->notes.count;
    PUSH(l->arena, &l->notes, note);
}

static void add_decoration(Lifter *l, const Word *inst, Word member, uint32_t position)
{
    l->has_buffer_blocks |= inst[position] == SpvDecorationBufferBlock;
    add_note(l, inst[1],
             (Note){inst[position], member, inst + position + 1, length_of(inst) - position - 1});
}

static void apply_group(Lifter *l, Id group, Id target, Word member)
{
    for (uint32_t i = lifted(l, group)->notes; i; i = l->notes.at[i].previous) {
        Note note = l->notes.at[i];
        note.member = member;
        spend(l, 1);
        if (note.kind < NOTE_NAME)
            add_note(l, target, note);
    }
}

static void collect_note(Lifter *l, const Word *inst)
{
    switch (opcode_of(inst)) {
    case SpvOpName: add_note(l, inst[1], (Note){NOTE_NAME, NO_MEMBER, inst + 2}); break;
    case SpvOpEntryPoint:
        add_note(l, inst[2], (Note){NOTE_ENTRY_POINT, NO_MEMBER, inst});
        PUSH(l->arena, &l->entry_points, inst);
        break;
    case SpvOpString:
        l->has_strings = true;
        if (starts_with(string_at(inst + 2), "kernel_arg_"))
            PUSH(l->arena, &l->argument_strings, string_at(inst + 2));
        break;
    case SpvOpDecorate:
    case SpvOpDecorateString: add_decoration(l, inst, NO_MEMBER, 2); break;
    case SpvOpMemberDecorate: add_decoration(l, inst, inst[2], 3); break;
    case SpvOpGroupDecorate:
        for (uint32_t i = 2; i < length_of(inst); i++)
            apply_group(l, inst[1], inst[i], NO_MEMBER);
        break;
    case SpvOpGroupMemberDecorate:
        for (uint32_t i = 2; i < length_of(inst); i += 2)
            apply_group(l, inst[1], inst[i], inst[i + 1]);
        break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: PUSH(l->arena, &l->modes, inst); break;
    case SpvOpSource: l->source = inst; break;
    case SpvOpCapability:
        if (inst[1] == SpvCapabilityInt64Atomics)
            l->shader_alignment = 8;
        break;
    default: break;
    }
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int by_prefix(const void *prefix, const void *string)
{
    return strncmp(prefix, *(const char *const *)string, strlen(prefix));
}

const char *argument_string(const Lifter *l, const char *prefix)
{
    if (!l->argument_strings.count)
        return nullptr;
    const char *const *string = bsearch(prefix, l->argument_strings.at, l->argument_strings.count,
                                        sizeof *string, by_prefix);
    return string ? *string + strlen(prefix) : nullptr;
}

void collect_notes(Lifter *l)
{
    l->lifted = NEW(l->arena, Lifted, l->m->definitions.count);
    l->budget = (1 << 20) + 64 * (uint64_t)l->m->module.count;
    l->shader_alignment = 4;
    PUSH(l->arena, &l->notes, (Note){});
    FOR_EACH_LOADED (inst, l->m) {
        if (opcode_of(inst) == SpvOpFunction)
            break;
        l->m->current = inst;
        collect_note(l, inst);
    }
    l->m->current = nullptr;
    if (l->argument_strings.count)
        qsort(l->argument_strings.at, l->argument_strings.count, sizeof(const char *), by_text);
}

const Word *find_note(const Lifter *l, Id id, Word kind)
{
    FOR_EACH_NOTE (note, l, lifted(l, id)->notes)
        if (note->kind == kind)
            return note->operands;
    return nullptr;
}

Word note_value(const Lifter *l, Id id, Word kind, Word otherwise)
{
    const Word *operands = find_note(l, id, kind);
    return operands ? *operands : otherwise;
}

const char *debug_name(const Lifter *l, Id id)
{
    const Word *name = find_note(l, id, NOTE_NAME);
    return name ? string_at(name) : "";
}

Words continued_operands(Lifter *l, const Word *inst, uint32_t first, SpvOp continuation)
{
    const Word *end = l->m->module.words + l->m->module.count;
    const Word *next = inst + length_of(inst);
    Words operands = {};

    append_words(l->arena, &operands, inst + first, length_of(inst) - first);
    for (; next < end && opcode_of(next) == continuation; next += length_of(next)) {
        uint32_t skip = 1 + result_position(find_instruction(continuation));
        append_words(l->arena, &operands, next + skip, length_of(next) - skip);
    }
    return operands;
}
