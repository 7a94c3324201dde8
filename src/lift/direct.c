/* Builtins whose arguments are an instruction's operands, less what their names say: those of
 * work-groups and sub-groups, pipes and events. */
#include "lift/calls.h"
#include "lift/rows.h"

constexpr uint64_t NOT_GIVEN = UINT64_MAX;

/* An instruction's operands, after any scope and group operation. */
typedef struct Operands {
    const Word *at;
    uint32_t count;
    uint64_t scope, operation;
} Operands;

static bool decode_operands(Lifter *l, const Word *inst, Operands *x)
{
    const Token *token = find_instruction(opcode_of(inst));
    uint32_t next = result_position(token);

    x->scope = x->operation = NOT_GIVEN;
    if (next < token->operand_count && token->operands[next].kind == KIND_IdScope &&
        !is_known(l, inst[++next], &x->scope))
        return false;
    if (next < token->operand_count && token->operands[next].kind == KIND_GroupOperation)
        x->operation = inst[++next];
    x->at = inst + 1 + next;
    x->count = length_of(inst) - 1 - next;
    for (; next < token->operand_count; next++)
        if (!is_id_kind(token->operands[next].kind))
            return false;
    return true;
}

/* T is the result, or else the first operand that the shape calls so. */
static LLVMTypeRef generic_type(Lifter *l, const Row *row, const Operands *x, const Type *result)
{
    const char *first = strchr(row->shape, 'T');

    if (!first)
        return nullptr;
    return first == row->shape ? result->llvm : value_type(l, x->at[first - row->shape - 2])->llvm;
}

static bool takes_type(Lifter *l, const Row *row, LLVMTypeRef type)
{
    const char *name = row->name;

    if (!type || (type == l->i1 && strstr(name, "logical")))
        return true;
    if (!is_opencl_number(l, type) ||
        !(kind_of(type) == FLOATS ? row->takes_floats : row->takes_integers))
        return false;
    if (starts_with(name, "clock"))
        return (strstr(name, "hilo") != nullptr) == (lanes_of(type) == 2);
    return lanes_of(type) == 1 || strstr(name, "ballot") || starts_with(name, "intel_") ||
           (starts_with(name, "sub_group") && ends_with(name, "broadcast"));
}

static bool serves(Lifter *l, const Row *row, const Operands *x, const Type *result)
{
    bool is_broadcast = strcmp(row->form, "broadcast") == 0;

    if ((!is_broadcast && strcmp(row->form, "collective") != 0 &&
         strcmp(row->form, "instruction") != 0) ||
        strcspn(row->shape + 2, "*") != x->count)
        return false;
    if (x->scope != NOT_GIVEN && x->scope != scope_of_row(row))
        return false;
    if (x->operation != NOT_GIVEN && x->operation != operation_of_row(row))
        return false;
    if (ends_with(row->name, "_ro") && value_type(l, x->at[0])->op == SpvOpTypePipe &&
        access_of(value_type(l, x->at[0])) != SpvAccessQualifierReadOnly)
        return false;
    return takes_type(l, row, generic_type(l, row, x, result));
}

/* Lanes, masks and blocks of memory are unsigned. */
static unsigned generic_flags(const Row *row)
{
    return row->is_unsigned || strstr(row->name, "ballot") || strstr(row->name, "block") ||
                   strstr(row->name, "bfloat")
               ? AS_UNSIGNED
               : 0;
}

static void pass_by_letter(Lifter *l, Call *call, const Row *row, uint32_t index, Id id,
                           LLVMTypeRef generic)
{
    const char *letter = row->shape + 2 + index;
    LLVMValueRef value = value_of(l, id);
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_read = *row->shape != 'v' && !memchr(row->shape, 'p', 2 + index);

    if (type == l->i1) {
        pass_number(l, call, fit_integer(l, value, l->i32, false), 0);
    } else if (*letter == 'z') {
        for (unsigned i = 0; i < lanes_of(LLVMTypeOf(value_like(l, id, INTEGERS, 0))); i++)
            pass_number(l, call, fit_integer(l, get_part(l, value, i), l->size_type, false),
                        AS_UNSIGNED);
    } else if (*letter == 'i') {
        /* An event's status and what to profile are the only signed ones. */
        pass_number(l, call, fit_integer(l, scalar_integer(l, id), l->i32, false),
                    starts_with(row->shape, "v:h") ? 0 : AS_UNSIGNED);
    } else if (*letter == 'p' && generic) {
        pass_pointer(l, call, pointer_value(l, id), scalar_of(generic),
                     AS_UNSIGNED | (is_read ? AS_CONST : 0));
    } else if (*letter == 'p' && *row->shape == 'v') {
        pass_pointer(l, call, pointer_value(l, id), l->void_type, 0);
    } else {
        pass_id(l, call, id,
                *letter == 'T'              ? generic_flags(row)
                : *letter == 'p' && is_read ? AS_CONST
                                            : 0);
    }
}

/* The * of a block read or write stands for the element's size and the number of lanes. */
static const char *full_name(Lifter *l, const Row *row, LLVMTypeRef generic)
{
    int length = (int)strcspn(row->name, "*");

    if (!row->name[length] || !generic)
        return row->name;
    unsigned bits = lane_bits(l, generic);
    return arena_format(l->arena, "%.*s%s%.0u", length, row->name,
                        bits == 8    ? "_uc"
                        : bits == 16 ? "_us"
                        : bits == 64 ? "_ul"
                                     : "",
                        lanes_of(generic) > 1 ? lanes_of(generic) : 0);
}

static LLVMValueRef call_row(Lifter *l, const Row *row, const Operands *x, const Type *type)
{
    LLVMTypeRef generic = generic_type(l, row, x, type);
    bool gives_int = type->llvm == l->i1 && !starts_with(row->name, "is_valid");
    LLVMTypeRef result = gives_int ? l->i32 : type->llvm;
    Call call;

    call.count = 0;
    for (uint32_t i = 0; i < x->count; i++)
        pass_by_letter(l, &call, row, i, x->at[i], generic);
    LLVMValueRef value =
        row->is_plain ? call_unmangled(l, row->name, call.values, call.count, result, ANY_EFFECTS)
                      : call_mangled(l, full_name(l, row, generic), &call, result, ANY_EFFECTS);
    return gives_int ? LLVMBuildIsNotNull(l->builder, value, "") : value;
}

static LLVMValueRef lift_checked_cast(Lifter *l, const Word *inst, const Type *type)
{
    const char *space = inst[4] == SpvStorageClassCrossWorkgroup ? "global"
                        : inst[4] == SpvStorageClassWorkgroup    ? "local"
                                                                 : "private";
    LLVMValueRef pointer = pointer_value(l, inst[3]);

    return call_unmangled(l, row_of_instruction(opcode_of(inst), "", space)->name, &pointer, 1,
                          type->llvm, NO_EFFECTS);
}

/* The bits of CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE are SPIR-V's, a byte lower. */
static LLVMValueRef lift_fence_flags(Lifter *l, const Word *inst)
{
    Call call;

    call.count = 0;
    pass_pointer(l, &call, pointer_value(l, inst[3]), l->void_type, 0);
    LLVMValueRef flags = call_mangled(l, row_of_instruction(opcode_of(inst), "", "")->name, &call,
                                      l->i32, NO_EFFECTS);
    return LLVMBuildShl(l->builder, flags, int32(l, 8), "");
}

LLVMValueRef lift_direct(Lifter *l, const Word *inst, const Type *type)
{
    SpvOp op = opcode_of(inst);
    Operands operands;

    if (l->dialect == FRIENDLY || l->is_shader || is_tile(type))
        return nullptr;
    if (op == SpvOpGenericCastToPtrExplicit)
        return lift_checked_cast(l, inst, type);
    if (op == SpvOpGenericPtrMemSemantics)
        return lift_fence_flags(l, inst);

    const Row *row = next_row_of(op, nullptr);
    if (!row || !decode_operands(l, inst, &operands))
        return nullptr;
    while (row && !serves(l, row, &operands, type))
        row = next_row_of(op, row);
    return row ? call_row(l, row, &operands, type) : nullptr;
}
