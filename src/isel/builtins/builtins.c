/* Finding a declaration's row, and the forms that most rows share. */
#include "isel/builtins/builtins.h"

#include "isel/legalise/access.h"

static const Builtin builtins[] = {
#define BUILTIN(id, name, class, shape, form, opencl, vulkan, expansion)                           \
    {name, shape, select_##form, expand_##expansion, {opencl, vulkan}, class},
#include "isel/builtins/all.def"
};

static const Builtin intrinsics[] = {
#define INTRINSIC(name, class, form, argument)                                                     \
    {name, "", select_##form, expand_none, {ARG(argument), ARG(argument)}, class},
#include "isel/builtins/all.def"
};

/* Searching these is far quicker than visiting each row. */
static const char initials[] = {
#define BUILTIN(id, name, ...) (name)[0],
#include "isel/builtins/all.def"
};

const Builtin *builtin_row(BuiltinId id)
{
    return &builtins[id];
}

static bool is_in_class(const Type *type, Class class, const Mangled *mangled)
{
    MangledBase base = MANGLED_OTHER;

    for (unsigned i = 0; i < mangled->count && base == MANGLED_OTHER; i++)
        base = mangled->parameters[i].base;
    if (class == ANY_TYPE || class == PLAIN)
        return true;
    if (type->kind == FLOAT)
        return class == NUMBERS || class == FLOATS;
    return type->kind == INTEGER && !is_bool(type) && class != FLOATS &&
           (class != SIGNED || base == MANGLED_SIGNED) &&
           (class != UNSIGNED || base != MANGLED_SIGNED);
}

static bool fits_letter(char letter, const Type *type, const Type *generic)
{
    bool is_integer = type->kind == INTEGER && !is_bool(type);
    bool has_its_lanes = is_integer && type->lanes == generic->lanes;

    switch (letter) {
    case 'T': return type == generic;
    case 't': return type == generic || type == generic->scalar;
    case 's': return type == generic->scalar;
    case 'U': return has_its_lanes && type->bits == generic->bits;
    case 'W': return has_its_lanes && type->bits == 2 * generic->bits;
    case 'I': return is_integer && type->bits == 32 && (has_its_lanes || !type->is_vector);
    case 'J': return has_its_lanes && type->bits == 32;
    case 'F':
        return type->kind == FLOAT && type->lanes == generic->lanes && type->bits == generic->bits;
    case 'R': return type->kind == INTEGER && type->lanes == generic->lanes;
    case 'P':
    case 'Q':
    case 'p': return type->kind == POINTER && !type->is_vector;
    case 'i':
    case 'z': return type->kind == INTEGER && !type->is_vector;
    case 'h': return type->kind == HANDLE || (type->kind == POINTER && !type->is_vector);
    case 'v': return type->kind == VOID;
    default: return true;
    }
}

bool fits_row(Isel *s, const Builtin *row, LLVMValueRef function, unsigned count,
              const Callee *callee)
{
    const char *letters = row->shape + 2;
    size_t fixed = strcspn(letters, "*");
    size_t first_generic = strcspn(letters, "T");

    if (count < fixed || (count > fixed && !letters[fixed]) ||
        (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) && !letters[fixed]))
        return false;

    const Type *generic = first_generic < fixed
                              ? type_of_value(s, LLVMGetParam(function, (unsigned)first_generic))
                              : callee->result;
    for (unsigned i = 0; i < fixed; i++)
        if (!fits_letter(letters[i], type_of_value(s, LLVMGetParam(function, i)), generic))
            return false;
    return fits_letter(row->shape[0], callee->result, generic) &&
           is_in_class(generic, row->class, &callee->mangled);
}

/* What follows a prefix is a type's name, a number of lanes, a rounding mode and the like. */
static bool is_known_suffix(const char *suffix)
{
    static const char *const words[] = {"char",   "short", "int",  "long", "half", "float",
                                        "double", "_sat",  "_rte", "_rtz", "_rtp", "_rtn",
                                        "u",      "f",     "i",    "h"};

    for (size_t i = 0; *(suffix += strspn(suffix, "123468"));) {
        if (i == LENGTH(words))
            return false;
        bool matches = starts_with(suffix, words[i]);
        suffix += matches ? strlen(words[i]) : 0;
        i = matches ? 0 : i + 1;
    }
    return true;
}

static const Builtin *find_intrinsic(const char *name, size_t length)
{
    for (const Builtin *row = intrinsics; row < intrinsics + LENGTH(intrinsics); row++)
        if (*row->name == *name && strncmp(row->name, name, length) == 0 && !row->name[length])
            return row;
    return nullptr;
}

static const Builtin *row_of_intrinsic(Isel *s, LLVMValueRef declaration)
{
    static const char *const variants[] = {"llvm.experimental.constrained.", "llvm.vp."};
    unsigned id = LLVMGetIntrinsicID(declaration);
    size_t length = 0;
    const char *name = id ? LLVMIntrinsicGetName(id, &length) : "";
    const Builtin *row =
        id ? find_intrinsic(name + strlen("llvm."), length - strlen("llvm.")) : nullptr;

    for (size_t i = 0; !row && i < LENGTH(variants); i++)
        if (starts_with(name, variants[i]))
            row = find_intrinsic(name + strlen(variants[i]), length - strlen(variants[i]));
    if (!row && !is_foreign_intrinsic(s->target, name_of(declaration)))
        REFUSE(s, "the intrinsic %s has no meaning in SPIR-V", name_of(declaration));
    return row;
}

void find_builtin(Isel *s, LLVMValueRef declaration, Callee *callee)
{
    const Mangled *mangled = &callee->mangled;
    bool is_mangled = demangle(name_of(declaration), &callee->mangled);

    callee->result = type_of(s, LLVMGetReturnType(LLVMGlobalGetValueType(declaration)));
    if (starts_with(mangled->name, "llvm.")) {
        callee->row = row_of_intrinsic(s, declaration);
        return;
    }
    /* OpenCL C has no templates, so one with a builtin's name is the user's own. */
    if (mangled->is_template)
        return;
    for (const char *initial = initials;
         (initial = memchr(initial, *mangled->name, (size_t)(initials + BUILTIN_COUNT - initial)));
         initial++) {
        const Builtin *row = &builtins[initial - initials];
        size_t same = 0;
        while (same < mangled->name_length && row->name[same] == mangled->name[same])
            same++;
        if (row->name[same] != '*' && (row->name[same] || same < mangled->name_length))
            continue;
        callee->suffix = arena_string(s->arena, mangled->name + same, mangled->name_length - same);
        if ((is_mangled || row->class == PLAIN) && is_known_suffix(callee->suffix) &&
            fits_row(s, row, declaration, LLVMCountParams(declaration), callee)) {
            callee->row = row;
            return;
        }
    }
}

const Type *mangled_number(Isel *s, const MangledType *parameter)
{
    if (parameter->base == MANGLED_OTHER)
        return nullptr;

    const Type *scalar =
        (parameter->base == MANGLED_FLOAT ? float_type : int_type)(s, parameter->bits);
    return parameter->lanes > 1 ? vector_of(s, scalar, parameter->lanes) : scalar;
}

Value call_builtin(Isel *s, BuiltinId id, const Type *type, const Value *args, size_t count)
{
    const Builtin *row = &builtins[id];
    return row->select(s, &(Op){type, args, (uint32_t)count, code_of(s, row), row});
}

Value call_alike(Isel *s, BuiltinId id, const Value *args, size_t count)
{
    return call_builtin(s, id, args[0].type, args, count);
}

/* The intrinsic's further arguments are flags that may be ignored. */
Value select_same_as(Isel *s, const Op *op)
{
    return call_builtin(s, op->code, op->type, op->args, strlen(builtins[op->code].shape) - 2);
}

bool has_instruction(const Isel *s, const Op *op)
{
    uint32_t native = op->row->native[s->target->flavour];
    uint32_t bits = op->count ? op->args[0].type->bits : op->type->bits;

    if (!native || (native & NOT_WIDER && bits > 32) || (native & NOT_NARROWER && bits < 32))
        return false;
    if (native & ONLY_APPROXIMATE && !(s->fast_math & LLVMFastMathApproxFunc))
        return false;
    return !(native & IS_CORE) || target_has_instruction(s->target, native & CODE_MASK);
}

Value emit_instruction(Isel *s, const Op *op, const Word *operands, size_t count)
{
    uint32_t native = op->row->native[s->target->flavour];
    Id type = op->type->id;

    if (!native)
        return expand_none(s, op);
    if (native & IS_CORE)
        return legal(op->type, emit_value(s->b, op->code, type, operands, count));
    return legal(op->type, emit_extended(s->b, native & IS_GLSL ? SET_GLSL : SET_OPENCL, op->code,
                                         type, operands, count));
}

Value expand_none(Isel *s, const Op *op)
{
    const Type *type = op->count ? op->args[0].type : op->type;

    for (uint32_t i = 1; i < op->count && type->form == LEGAL; i++)
        type = op->args[i].type->form == LEGAL ? type : op->args[i].type;
    REFUSE(s, "the target has no '%s' for %s", op->row->name, type_name(s, type));
}

static Value emit_or_expand(Isel *s, const Op *op)
{
    Id ids[4];

    if (!is_all_legal(op) || !has_instruction(s, op))
        return op->row->expand(s, op);
    for (uint32_t i = 0; i < op->count; i++)
        ids[i] = op->args[i].id;
    return emit_instruction(s, op, ids, op->count);
}

/* Lane by lane, and exact to the bit even for floats that the target cannot compute with. */
Value select_bitwise(Isel *s, const Op *op)
{
    return involves(op, PIECES) ? by_pieces(s, select_bitwise, op) : emit_or_expand(s, op);
}

Value select_elementwise(Isel *s, const Op *op)
{
    Value args[4];
    Op spread = *op;

    if (involves_soft_floats(op))
        return through_float(s, select_elementwise, op);
    for (uint32_t i = 0; i < op->count; i++)
        args[i] = splat(s, op->args[i], op->type);
    spread.args = args;
    return select_bitwise(s, &spread);
}

/* Takes a whole vector of up to four lanes. */
Value select_geometric(Isel *s, const Op *op)
{
    uint32_t lanes = op->args[0].type->lanes;

    if (involves_soft_floats(op))
        return through_float(s, select_geometric, op);
    if (op->row == &builtins[BUILTIN_dot] && lanes == 1)
        return binary(s, LLVMFMul, op->args[0], op->args[1]);
    if ((lanes > 4 && op->row != &builtins[BUILTIN_dot]) ||
        (lanes < 3 && op->row == &builtins[BUILTIN_cross]))
        return expand_none(s, op);
    return emit_or_expand(s, op);
}

/* The last argument points to the second result. */
Value select_two_results(Isel *s, const Op *op)
{
    uint32_t last = op->count - 1;
    const Type *second = op->row->shape[2 + last] == 'Q' ? int_like(s, 32, op->type) : op->type;
    Value args[3];

    if (is_all_legal(op) && has_instruction(s, op)) {
        Id ids[3] = {op->args[0].id, op->args[1].id};
        ids[last] = written_pointer_to(s, op->args[last], second->id);
        return emit_instruction(s, op, ids, op->count);
    }
    if (is_all_legal(op))
        return op->row->expand(s, op);

    /* A lane at a time, in a type that the target has. */
    const Type *working = op->type->scalar->form == SOFT ? float_type(s, 32) : op->type->scalar;
    const Type *working_second = second->kind == FLOAT ? working : s->i32;
    Access access = {(uint32_t)working_second->size};
    Value *firsts = SCRATCH(s, Value, op->type->lanes);
    Value *seconds = SCRATCH(s, Value, op->type->lanes);

    args[last] = new_variable(s, working_second, 1, access.alignment);
    for (uint32_t i = 0; i < op->type->lanes; i++) {
        for (uint32_t j = 0; j < last; j++)
            args[j] = resize_float(s, lane(s, op->args[j], i), working);
        firsts[i] = select_two_results(s, &(Op){working, args, op->count, op->code, op->row});
        firsts[i] = resize_float(s, firsts[i], op->type->scalar);
        seconds[i] = resize_float(s, load(s, working_second, args[last], access), second->scalar);
    }
    store(s, op->args[last], from_lanes(s, second, seconds), (Access){second->bits / 8});
    return from_lanes(s, op->type, firsts);
}
