/* Constants, and the values that the user gives to specialization constants. */
#include "lift/lifter.h"

#include <errno.h>
#include <stdlib.h>

static LLVMValueRef from_bits(Lifter *l, LLVMTypeRef type, const uint64_t *bits)
{
    unsigned width = lane_bits(l, type);

    if (kind_of(type) == FLOATS)
        return LLVMConstFPFromBits(type, (uint64_t[]){*bits & low_bits(width)});
    if (width <= 64)
        return LLVMConstInt(type, *bits & low_bits(width), false);
    return LLVMConstIntOfArbitraryPrecision(type, (width + 63) / 64, bits);
}

LLVMValueRef number_from(Lifter *l, const Type *type, const Word *words)
{
    size_t count = (type->inst[2] + 31) / 32;
    uint64_t narrow = 0;
    uint64_t *bits = count <= 2 ? &narrow : NEW(l->arena, uint64_t, count);

    memcpy(bits, words, count * sizeof *words);
    return from_bits(l, type->llvm, bits);
}

LLVMValueRef null_of(Lifter *l, const Type *type)
{
    if (type->holds_image)
        REJECT(l, "an image has no null value");
    return LLVMConstNull(sized_type(l, type)->llvm);
}

/* ---- Specialization */

static bool is_scalar_spec_constant(const Word *inst)
{
    SpvOp op = opcode_of(inst);
    return op == SpvOpSpecConstantTrue || op == SpvOpSpecConstantFalse || op == SpvOpSpecConstant;
}

static unsigned width_of(const Lifter *l, const Word *constant)
{
    return opcode_of(constant) == SpvOpSpecConstant ? defining(l->m, constant[1])[2] : 1;
}

Text describe_spec_constants(Lifter *l)
{
    Text lines = {};
    Text text = {};
    unsigned count = 0;

    append_text(l->arena, &lines, "", 0);
    FOR_EACH_LOADED (inst, l->m) {
        const Word *id =
            is_scalar_spec_constant(inst) ? find_note(l, inst[2], SpvDecorationSpecId) : nullptr;
        if (!id)
            continue;
        bool is_float = opcode_of(defining(l->m, inst[1])) == SpvOpTypeFloat;
        const char *line =
            arena_format(l->arena, "Spec const id = %u, size in bytes = %u, type = %c%u\n", *id,
                         (width_of(l, inst) + 7) / 8, is_float ? 'f' : 'i', width_of(l, inst));
        append_text(l->arena, &lines, line, strlen(line));
        count++;
    }
    const char *title = arena_format(
        l->arena, "Number of scalar specialization constants in the module = %u\n", count);
    append_text(l->arena, &text, title, strlen(title));
    append_text(l->arena, &text, lines.at, lines.count);
    return text;
}

static bool parse_integer(const char *text, int base, unsigned width, uint64_t *bits)
{
    char *end;

    errno = 0;
    *bits = *text == '-' ? (uint64_t)strtoll(text, &end, base) : strtoull(text, &end, base);
    bool fits = *text == '-' ? ~*bits <= low_bits(width - 1) : *bits <= low_bits(width);
    return !errno && end != text && !*end && fits;
}

/* LLVM's parser knows no locale and rounds once, but does not report errors. */
static bool parse_real(Lifter *l, const char *text, unsigned width, uint64_t *bits)
{
    const char *rest = text + (*text == '-' || *text == '+');
    size_t whole = strspn(rest, "0123456789");
    size_t fraction = rest[whole] == '.' ? strspn(rest + whole + 1, "0123456789") : 0;

    rest += whole + (rest[whole] == '.') + fraction;
    if (*rest == 'e' || *rest == 'E') {
        const char *exponent = rest + 1 + (rest[1] == '-' || rest[1] == '+');
        size_t digits = strspn(exponent, "0123456789");
        rest = digits ? exponent + digits : rest;
    }
    if (*rest || !(whole + fraction))
        return false;
    LLVMTypeRef type = width == 16   ? LLVMHalfTypeInContext(l->context)
                       : width == 32 ? LLVMFloatTypeInContext(l->context)
                                     : LLVMDoubleTypeInContext(l->context);
    *bits = LLVMConstIntGetZExtValue(LLVMConstBitCast(LLVMConstRealOfString(type, text),
                                                      LLVMIntTypeInContext(l->context, width)));
    return true;
}

static void assign(Lifter *l, const char *assignment, const Map *widths)
{
    static const char types[][4] = {"i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"};
    char *id_text = arena_string(l->arena, assignment, strlen(assignment));
    char *type = strchr(id_text, ':');
    char *value = type ? strchr(type + 1, ':') : nullptr;
    uint64_t id;
    uint64_t bits;
    size_t known = 0;

    if (!value)
        REJECT(l, "--spec-const: '%s' is not ID:TYPE:VALUE", assignment);
    *type++ = *value++ = '\0';
    if (!parse_integer(id_text, 10, 32, &id) || !map_get(widths, id))
        REJECT(l,
               "--spec-const: no specialization constant has the id '%s'; --spec-const-info "
               "lists them",
               id_text);
    while (known < LENGTH(types) && strcmp(types[known], type) != 0)
        known++;
    if (known == LENGTH(types))
        REJECT(l, "--spec-const: the type in '%s' must be i1, i8, i16, i32, i64, f16, f32 or f64",
               assignment);

    unsigned width = (unsigned)strtoul(type + 1, nullptr, 10);
    unsigned size = (map_get(widths, id) + 7) / 8;
    bool is_hex = starts_with(value, "0x");
    if ((width + 7) / 8 != size)
        REJECT(l, "--spec-const: the type in '%s' must have the constant's %u bytes", assignment,
               size);
    if (*type == 'f' && !is_hex ? !parse_real(l, value, width, &bits)
                                : !parse_integer(value, is_hex ? 16 : 10, width, &bits))
        REJECT(l, "--spec-const: the value in '%s' is not a number of that type", assignment);
    PUSH(l->arena, &l->specialized, bits);
    map_put(l->arena, &l->specializations, id, l->specialized.count);
}

void specialize(Lifter *l, const char *assignments)
{
    Map widths = {};

    FOR_EACH_LOADED (inst, l->m)
        if (is_scalar_spec_constant(inst) && find_note(l, inst[2], SpvDecorationSpecId))
            map_put(l->arena, &widths, *find_note(l, inst[2], SpvDecorationSpecId),
                    width_of(l, inst));
    while (*(assignments += strspn(assignments, " "))) {
        size_t length = strcspn(assignments, " ");
        assign(l, arena_string(l->arena, assignments, length), &widths);
        assignments += length;
    }
}

static LLVMValueRef lift_scalar(Lifter *l, const Word *inst, const Type *type)
{
    SpvOp op = opcode_of(inst);
    const Word *id =
        is_scalar_spec_constant(inst) ? find_note(l, inst[2], SpvDecorationSpecId) : nullptr;
    uint32_t given = id && width_of(l, inst) <= 64 ? map_get(&l->specializations, *id) : 0;

    if (op == SpvOpConstant || op == SpvOpSpecConstant)
        return given ? from_bits(l, type->llvm, &l->specialized.at[given - 1])
                     : number_from(l, type, inst + 3);
    bool stated = op == SpvOpConstantTrue || op == SpvOpSpecConstantTrue;
    return LLVMConstInt(l->i1, given ? l->specialized.at[given - 1] != 0 : stated, false);
}

/* ---- Composites */

static LLVMValueRef aggregate_of(LLVMTypeRef type, LLVMValueRef *members, uint64_t count)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind: return LLVMConstVector(members, (unsigned)count);
    case LLVMArrayTypeKind: return LLVMConstArray2(LLVMGetElementType(type), members, count);
    default: return LLVMConstNamedStruct(type, members, (unsigned)count);
    }
}

static LLVMValueRef lift_aggregate(Lifter *l, const Word *inst, const Type *type)
{
    SpvOp op = opcode_of(inst);
    bool replicated =
        op == SpvOpConstantCompositeReplicateEXT || op == SpvOpSpecConstantCompositeReplicateEXT;
    Words ids =
        continued_operands(l, inst, 3,
                           op == SpvOpConstantComposite ? SpvOpConstantCompositeContinuedINTEL
                                                        : SpvOpSpecConstantCompositeContinuedINTEL);
    uint64_t weight = 0;

    if (!type->element && type->op != SpvOpTypeStruct)
        REJECT(l, "the result type must be a vector, matrix, array or structure");
    if (replicated)
        spend(l, type->count);
    else if (ids.count != type->count)
        REJECT(l, "it has %u constituents, and its type has %llu", ids.count,
               (unsigned long long)type->count);

    LLVMValueRef *members = NEW(l->arena, LLVMValueRef, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        Id id = ids.at[replicated ? 0 : i];
        members[i] = typed_value(l, id, part_type(l, type, i)->llvm);
        weight += 1 + lifted(l, id)->weight;
    }
    LLVMValueRef value = aggregate_of(type->llvm, members, type->count);
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return value;
    /* Text spells a shared constituent out each time. */
    spend(l, weight / 16);
    lifted(l, inst[2])->weight = MIN(weight, INT32_MAX);
    return value;
}

LLVMValueRef laid_out_constant(Lifter *l, const Type *type, LLVMValueRef value)
{
    if (type->memory == type->llvm)
        return value;
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return (LLVMIsNull(value) ? LLVMConstNull : LLVMGetUndef)(type->memory);

    bool is_struct = type->op == SpvOpTypeStruct;
    uint64_t count = is_struct ? LLVMCountStructElementTypes(type->memory) : type->count;
    if (LLVMIsAConstantExpr(value) ||
        (!is_struct && LLVMGetArrayLength2(type->memory) != type->count))
        REJECT(l, "a constant cannot be given this layout");
    spend(l, count);

    LLVMValueRef *fields = NEW(l->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        fields[i] = LLVMConstNull(is_struct ? LLVMStructGetTypeAtIndex(type->memory, i)
                                            : LLVMGetElementType(type->memory));
    for (unsigned i = 0; i < type->count; i++) {
        LLVMValueRef part =
            laid_out_constant(l, part_type(l, type, i), LLVMGetAggregateElement(value, i));
        LLVMValueRef *field = &fields[is_struct ? type->members[i].field : i];
        *field = LLVMTypeOf(*field) == LLVMTypeOf(part) ? part : set_part(l, *field, 0, part);
    }
    return aggregate_of(type->memory, fields, count);
}

/* The builder folds the operation. If it cannot, it leaves an instruction in a scratch function. */
static LLVMValueRef lift_constant_operation(Lifter *l, const Word *inst, const Type *type)
{
    uint32_t length = length_of(inst) - 1;
    Word *operation = arena_copy(l->arena, inst + 1, length * sizeof *inst);
    Chain chain;

    operation[0] = length << SpvWordCountShift | inst[3];
    operation[1] = inst[1];
    operation[2] = inst[2];

    LLVMValueRef value = lift_arithmetic(l, operation, type);
    if (!value && inst[3] != SpvOpCompositeConstruct &&
        inst[3] != SpvOpCompositeConstructReplicateEXT)
        value = lift_composite(l, operation, type);
    if (!value && (inst[3] == SpvOpSizeOf || decode_chain(operation, &chain)))
        value = lift_memory(l, operation, type);
    if (!value || !LLVMIsConstant(value))
        REJECT(l, "LLVM IR has no constant expression for this %s",
               find_instruction(inst[3])->name);
    if (!kind_of(type->llvm)) {
        spend(l, type->parts / 16);
        lifted(l, inst[2])->weight = MIN(type->parts, INT32_MAX);
    }
    return value;
}

LLVMValueRef lift_constant(Lifter *l, const Word *inst, const Type *type)
{
    switch (opcode_of(inst)) {
    case SpvOpUndef: return LLVMGetUndef(sized_type(l, type)->llvm);
    case SpvOpPoisonKHR: return LLVMGetPoison(sized_type(l, type)->llvm);
    case SpvOpConstantNull: return null_of(l, type);
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant: return lift_scalar(l, inst, type);
    case SpvOpConstantComposite:
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantComposite:
    case SpvOpSpecConstantCompositeReplicateEXT: return lift_aggregate(l, inst, type);
    case SpvOpSpecConstantOp: return lift_constant_operation(l, inst, type);
    case SpvOpConstantFunctionPointerINTEL:
        require_kind(l, type->llvm, POINTERS, "the result");
        if (type->element)
            REJECT(l, "the result must be a pointer");
        return LLVMConstPointerCast(declare_function(l, inst[3]), type->llvm);
    default: return nullptr;
    }
}
