/* LLVM's constants. In code, an expression becomes instructions where it is used; in an
 * initialiser, the same selectors make specialisation constants of it. */
#include "isel/functions/function_pointers.h"
#include "isel/globals/startup.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/wide.h"
#include "isel/memory_types.h"
#include "isel/select.h"

/* The C API gives 64 bits of a constant at a time, and a builder with no position only folds. */
static Value scalar_constant(Isel *s, const Type *type, LLVMValueRef constant)
{
    LLVMTypeRef bits_type = LLVMIntTypeInContext(s->context, type->bits);
    uint64_t words[MAX_INTEGER_BITS / 64];
    size_t count = (type->bits + 63) / 64;

    if (type->kind == FLOAT)
        constant = LLVMConstBitCast(constant, bits_type);
    words[0] = LLVMConstIntGetZExtValue(constant);
    if (count > 1) {
        LLVMBuilderRef folder = LLVMCreateBuilderInContext(s->context);
        for (size_t i = 1; i < count; i++)
            words[i] = LLVMConstIntGetZExtValue(
                LLVMBuildLShr(folder, constant, LLVMConstInt(bits_type, 64 * i, false), ""));
        LLVMDisposeBuilder(folder);
    }
    return integer_from_words(s, type, words, count, 0);
}

/* Far quicker than asking LLVM to make a constant of the element. */
static uint64_t element_bits(LLVMValueRef data, const Type *element, uint64_t index)
{
    size_t size;
    uint64_t bits = 0;

    memcpy(&bits, LLVMGetRawDataValues(data, &size) + index * (element->bits / 8),
           element->bits / 8);
    return bits;
}

static Value composite_constant(Isel *s, const Type *type, LLVMValueRef constant)
{
    uint64_t count = type->is_vector ? type->lanes : type->count;
    Value *items = SCRATCH(s, Value, count);
    bool is_data = LLVMIsAConstantDataVector(constant);

    for (unsigned i = 0; i < count; i++)
        items[i] = is_data
                       ? integer(s, type->scalar, (int64_t)element_bits(constant, type->scalar, i))
                       : constant_of(s, LLVMGetAggregateElement(constant, i));
    return type->is_vector ? from_lanes(s, type, items) : from_members(s, type, items);
}

static Value translate_constant(Isel *s, LLVMValueRef constant)
{
    const Type *type = type_of_value(s, constant);

    switch (LLVMGetValueKind(constant)) {
    case LLVMConstantIntValueKind:
    case LLVMConstantFPValueKind:
        return type->is_vector ? composite_constant(s, type, constant)
                               : scalar_constant(s, type, constant);
    case LLVMUndefValueValueKind:
    case LLVMPoisonValueValueKind:
        /* A scalar gets a value, so that freezing what is made from it needs no instruction. */
        if (type->form == LEGAL && (type->is_vector || is_aggregate(type)) && s->depth == 1 &&
            !s->b->in_initialiser && !(s->mode & NO_POISON))
            return unpack(s, type, undef_id(s->pool, type->id));
        return zero(s, type);
    case LLVMConstantAggregateZeroValueKind:
    case LLVMConstantPointerNullValueKind:
    case LLVMConstantTargetNoneValueKind: return zero(s, type);
    case LLVMConstantArrayValueKind:
    case LLVMConstantStructValueKind:
    case LLVMConstantVectorValueKind:
    case LLVMConstantDataArrayValueKind:
    case LLVMConstantDataVectorValueKind: return composite_constant(s, type, constant);
    case LLVMConstantExprValueKind:
        return select_operation(s, constant, LLVMGetConstOpcode(constant));
    case LLVMGlobalVariableValueKind: return address_of_variable(s, constant);
    case LLVMFunctionValueKind: return address_of_function(s, constant);
    case LLVMGlobalAliasValueKind: return constant_of(s, LLVMAliasGetAliasee(constant));
    case LLVMBlockAddressValueKind: REFUSE(s, "SPIR-V has no addresses of labels; use a switch");
    default:
        if (type->kind != VOID)
            REFUSE(s, "SPIR-V has no constant of this kind");
        return nothing(s);
    }
}

Value constant_of(Isel *s, LLVMValueRef constant)
{
    Values *known = &s->constants[s->b->in_initialiser];
    const Value *found = find_value(known, constant);

    if (found)
        return *found;
    go_deeper(s);
    Value value = translate_constant(s, constant);
    s->depth--;

    /* Parts live in scratch memory, and what an undefined value becomes depends on where it is. */
    bool is_one_id = value.type->form == LEGAL || value.type->form == WIDENED;
    if (is_one_id && value.id && !is_local(value.id) && !LLVMIsUndef(constant))
        remember(s, known, constant, value);
    return value;
}

/* A variable cannot be a constituent, but a cast of it can. */
static Id as_constituent(Isel *s, Id id)
{
    SpvOp op = opcode_of(definition_of(s->pool, id));
    return op == SpvOpSymbol ? EMIT(s->b, SpvOpBitcast, type_of_id(s->b, id), id) : id;
}

static Id simple_in_memory(Isel *s, Value value)
{
    const Type *type = value.type;

    if (type->native)
        return as_constituent(s, pack(s, value));
    if (type->kind == POINTER) {
        size_t count = type->size / type->scalar->size;
        Id *pointers = SCRATCH(s, Id, count);
        for (uint32_t i = 0; i < count; i++)
            pointers[i] =
                simple_in_memory(s, i < type->lanes ? lane(s, value, i) : zero(s, type->scalar));
        return composite_id(s->pool, type->memory, pointers, count);
    }

    Value *fields = SCRATCH(s, Value, type->lanes);
    Id *bytes = SCRATCH(s, Id, type->size);
    for (uint32_t i = 0; i < type->lanes; i++)
        fields[i] = bits_of(s, lane(s, value, i));
    for (uint64_t i = 0, bits; i < type->size; i++) {
        Value byte = bits_at(s, fields, type->lanes, 8 * (int64_t)i, int_type(s, 8));
        bytes[i] = is_constant(s, byte, &bits) ? constant_id(s->pool, s->byte_id, bits) : byte.id;
    }
    return type->size == 1 ? bytes[0] : composite_id(s->pool, type->memory, bytes, type->size);
}

Id constant_in_memory(Isel *s, LLVMValueRef constant, LLVMValueRef variable)
{
    const Type *type = type_of_value(s, constant);
    bool is_blank = LLVMIsNull(constant) || LLVMIsUndef(constant);

    if (!type->size)
        return null_id(s->pool, s->byte_id);
    if (is_aggregate(type) ? is_blank : is_set_at_startup(s, constant, variable))
        return null_id(s->pool, type->memory);
    if (!is_aggregate(type))
        return simple_in_memory(s, constant_of(s, constant));

    Id *members = SCRATCH(s, Id, type->count);
    const Type *element = type->members[0];
    bool is_data = LLVMIsAConstantDataArray(constant) && element->native;
    for (unsigned i = 0; i < type->count; i++)
        members[i] = is_data
                         ? constant_id(s->pool, element->memory, element_bits(constant, element, i))
                         : constant_in_memory(s, LLVMGetAggregateElement(constant, i), variable);
    return aggregate_in_memory(s, type, members);
}
