/* A kernel's builtin variables as calls. One that is used in any other way than by loading all of
 * it or one component stays a global variable, as SPIR-V-friendly IR may have them. */
#include "lift/calls.h"
#include "lift/rows.h"

static LLVMValueRef call_builtin(Lifter *l, SpvBuiltIn built_in, LLVMTypeRef type,
                                 LLVMValueRef dimension)
{
    const Row *row = l->dialect == FRIENDLY ? nullptr : row_of_variable(built_in);
    bool has_row = row && (*row->shape == 'T') == (lanes_of(type) > 1) &&
                   (row->shape[2] == 'i') == (dimension != nullptr);
    const char *name = has_row ? row->name
                               : arena_format(l->arena, "__spirv_BuiltIn%s",
                                              find_enumerant(KIND_BuiltIn, built_in)->name);
    LLVMTypeRef result = !has_row || *row->shape == 'T' ? type
                         : *row->shape == 'z'           ? l->size_type
                                                        : l->i32;
    Call call;

    call.count = 0;
    if (dimension)
        pass_number(l, &call, fit_integer(l, dimension, l->i32, false), has_row ? AS_UNSIGNED : 0);
    LLVMValueRef value = if_used(l, call_mangled(l, name, &call, result, NO_EFFECTS));
    return result == type ? value : if_used(l, fit_integer(l, value, type, false));
}

static bool is_offset(LLVMValueRef pointer)
{
    return LLVMIsAGetElementPtrInst(pointer) ||
           (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr);
}

/* The component that an offset from the variable's start leads to, or null. */
static LLVMValueRef lane_of(Lifter *l, LLVMValueRef offset, LLVMTypeRef lane_type)
{
    LLVMValueRef index = LLVMGetOperand(offset, 1);
    uint64_t unit = LLVMABISizeOfType(l->layout, LLVMGetGEPSourceElementType(offset));
    uint64_t size = LLVMABISizeOfType(l->layout, lane_type);

    if (LLVMGetNumOperands(offset) != 2)
        return nullptr;
    if (unit == size)
        return index;
    if (!LLVMIsAConstantInt(index) || lane_bits(l, LLVMTypeOf(index)) > 64)
        return nullptr;
    uint64_t bytes = unit * LLVMConstIntGetZExtValue(index);
    return bytes % size ? nullptr : int32(l, bytes / size);
}

LLVMValueRef load_builtin(Lifter *l, LLVMValueRef pointer, LLVMTypeRef type)
{
    LLVMValueRef variable = is_offset(pointer) ? LLVMGetOperand(pointer, 0) : pointer;
    SpvBuiltIn built_in = map_get(&l->builtin_variables, pointer_key(variable)) - 1;

    if (!map_get(&l->builtin_variables, pointer_key(variable)))
        return nullptr;
    LLVMTypeRef whole = LLVMGlobalGetValueType(variable);
    LLVMTypeRef lane_type = scalar_of(whole);
    if (kind_of(whole) != INTEGERS || scalar_of(type) != lane_type ||
        (whole != lane_type && lanes_of(whole) == 1))
        return nullptr;
    if (lanes_of(whole) != 3)
        return pointer == variable && type == whole ? call_builtin(l, built_in, type, nullptr)
                                                    : nullptr;
    if (type == lane_type) {
        LLVMValueRef lane = pointer == variable ? l->zero : lane_of(l, pointer, lane_type);
        return lane ? call_builtin(l, built_in, type, lane) : nullptr;
    }
    if (pointer != variable || type != whole)
        return nullptr;

    LLVMValueRef vector = LLVMGetPoison(type);
    for (unsigned i = 0; i < 3; i++)
        vector =
            if_used(l, set_part(l, vector, i, call_builtin(l, built_in, lane_type, int32(l, i))));
    return vector;
}
