#include "lift/rows.h"

#include "isel/builtins/instruction.h"

#include <strings.h>

static const Row rows[] = {
#define BUILTIN(id, name, class, shape, form, opencl, vulkan, ...)                                 \
    {name,                                                                                         \
     shape,                                                                                        \
     #form,                                                                                        \
     {opencl, vulkan},                                                                             \
     (class) == UNSIGNED,                                                                          \
     (class) != FLOATS,                                                                            \
     (class) != INTEGERS && (class) != SIGNED && (class) != UNSIGNED,                              \
     (class) == PLAIN},
#include "isel/builtins/all.def"
};

#define FOR_EACH_ROW(row) for (const Row *(row) = rows; (row) < rows + LENGTH(rows); (row)++)

static bool becomes(const Row *row, Flavour flavour, uint32_t kind, Word code)
{
    return row->native[flavour] & kind && (row->native[flavour] & CODE_MASK) == code;
}

const Row *next_row_of(SpvOp op, const Row *previous)
{
    for (const Row *row = previous ? previous + 1 : rows; row < rows + LENGTH(rows); row++)
        if (becomes(row, OPENCL, IS_CORE, op))
            return row;
    return nullptr;
}

const Row *row_of_instruction(SpvOp op, const char *prefix, const char *suffix)
{
    const Row *row = next_row_of(op, nullptr);

    while (row && !(starts_with(row->name, prefix) && ends_with(row->name, suffix)))
        row = next_row_of(op, row);
    return row;
}

SpvScope scope_of_row(const Row *row)
{
    return scope_in_name(row->name);
}

SpvGroupOperation operation_of_row(const Row *row)
{
    return operation_in_name(row->name);
}

const Row *row_of_opencl(Word instruction)
{
    FOR_EACH_ROW (row)
        if (becomes(row, OPENCL, IS_OPENCL, instruction))
            return row;
    return nullptr;
}

const Row *row_of_glsl(Word instruction, bool on_floats)
{
    const char *name = find_token(&extended_sets[SET_GLSL].instructions, instruction)->name;
    const Row *found = nullptr;

    /* Of the rows that become it, the last promises the least accuracy. */
    FOR_EACH_ROW (row)
        found = becomes(row, VULKAN, IS_GLSL, instruction) ? row : found;
    /* If none does, OpenCL's function of that name is the same one with stricter rules. */
    for (const Row *row = rows; !found && on_floats && row < rows + LENGTH(rows); row++)
        if (row->takes_floats && (strcasecmp(row->name, name) == 0 ||
                                  (*name == 'F' && strcasecmp(row->name, name + 1) == 0)))
            found = row;
    return found;
}

const Row *row_of_variable(SpvBuiltIn built_in)
{
    FOR_EACH_ROW (row)
        if (becomes(row, OPENCL, IS_ARGUMENT, built_in) &&
            (strcmp(row->form, "work_item") == 0 || strcmp(row->form, "lane_mask") == 0))
            return row;
    return nullptr;
}

const char *intrinsic_of_row(const Row *row)
{
    static const struct {
        const char *name, *form;
        ptrdiff_t argument;
    } intrinsics[] = {
#define INTRINSIC(name, class, form, argument) {name, #form, argument},
#include "isel/builtins/all.def"
    };

    if (row->shape[strspn(row->shape, "Tt:")])
        return nullptr;
    for (size_t i = 0; i < LENGTH(intrinsics); i++)
        if (intrinsics[i].argument == row - rows && !starts_with(intrinsics[i].name, "spv.") &&
            strcmp(intrinsics[i].form, "same_as") == 0)
            return intrinsics[i].name;
    return nullptr;
}
