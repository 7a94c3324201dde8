/* vload and vstore. A `type` is the value's, in registers. */
#include "isel/builtins/instruction.h"
#include "isel/legalise/access.h"
#include "isel/memory_types.h"

static bool moves_halves(const Op *op)
{
    return op->row->class == FLOATS;
}

static bool is_aligned_form(const Op *op)
{
    return strstr(op->row->name, "a_half");
}

static Value element_address(Isel *s, const Op *op, const Type *in_memory)
{
    unsigned lanes = is_aligned_form(op) && in_memory->lanes == 3 ? 4 : in_memory->lanes;
    return add_index(s, op->args[op->count - 1], op->args[op->count - 2],
                     lanes * in_memory->scalar->size, false);
}

static const Type *memory_type_of(Isel *s, const Op *op, const Type *type)
{
    return moves_halves(op) ? shaped_like(s, float_type(s, 16), type) : type;
}

static bool is_one_instruction(const Isel *s, const Op *op, const Type *type)
{
    return type->form == LEGAL && has_instruction(s, op) && (type->is_vector || moves_halves(op));
}

/* Writes the offset and the pointer. */
static void address_operands(Isel *s, const Op *op, const Type *type, Word *operands)
{
    Value pointer = op->args[op->count - 1];
    Id element = moves_halves(op) ? stored_half_type_id(s) : type->scalar->id;

    operands[0] = resize(s, op->args[op->count - 2], s->size_type, ZEXT).id;
    pointer.id = (op->type->kind == VOID ? written_pointer_to : pointer_to)(s, pointer, element);
    operands[1] = pointer_in(s, pointer, pointer.type->storage, element);
}

Value select_vector_load(Isel *s, const Op *op)
{
    const Type *in_memory = memory_type_of(s, op, op->type);
    Word operands[3] = {[2] = op->type->lanes};

    if (!is_one_instruction(s, op, op->type) || (moves_halves(op) && op->type->bits != 32)) {
        Value loaded =
            load(s, in_memory, element_address(s, op, in_memory), (Access){in_memory->bits / 8});
        return resize_float(s, loaded, op->type);
    }
    address_operands(s, op, op->type, operands);
    return legal(op->type, emit_extended(s->b, SET_OPENCL,
                                         op->type->is_vector ? op->code : OpenCLstd_Vload_half,
                                         op->type->id, operands, op->type->is_vector ? 3 : 2));
}

Value select_vector_store(Isel *s, const Op *op)
{
    Value value = op->args[0];
    const Type *in_memory = memory_type_of(s, op, value.type);
    SpvFPRoundingMode rounding =
        moves_halves(op) ? rounding_in(op->callee->suffix) : SpvFPRoundingModeMax;
    bool rounds = rounding != SpvFPRoundingModeMax;
    Word operands[4] = {value.id, [3] = rounding};

    if (!is_one_instruction(s, op, value.type) || (moves_halves(op) && value.type->bits == 16)) {
        if (value.type != in_memory)
            value = convert_rounded(s, LLVMFPTrunc, value, in_memory,
                                    rounds ? rounding : SpvFPRoundingModeRTE);
        store(s, element_address(s, op, in_memory), value, (Access){in_memory->bits / 8});
        return nothing(s);
    }
    address_operands(s, op, value.type, operands + 1);
    /* Each form that takes a rounding mode is numbered next after the one that does not. */
    emit_extended(s->b, SET_OPENCL,
                  (value.type->is_vector ? op->code : OpenCLstd_Vstore_half) + rounds, op->type->id,
                  operands, 3 + rounds);
    return nothing(s);
}
