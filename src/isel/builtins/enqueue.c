/* Device-side enqueue. Clang makes a kernel of each block, and passes it with its literal. */
#include "isel/annotations.h"
#include "isel/builtins/instruction.h"
#include "isel/functions/functions.h"
#include "isel/globals/symbols.h"
#include "isel/legalise/access.h"
#include "isel/select.h"

/* ndrange_t: the number of dimensions, then the offset, the global size and the local size. */
static const Type *ndrange_type(Isel *s)
{
    LLVMTypeRef sizes = LLVMArrayType2(s->size_type->llvm, 3);
    return type_of(s, LLVMStructTypeInContext(s->context,
                                              (LLVMTypeRef[]){s->i32->llvm, sizes, sizes, sizes}, 4,
                                              false));
}

/* The result goes through the first argument. Then come the global size alone, the global and the
 * local size, or the offset and both. */
Value select_ndrange(Isel *s, const Op *op)
{
    unsigned dimensions = (unsigned)op->row->name[strlen("ndrange_")] - '0';
    const Type *type = ndrange_type(s);
    const Type *extent =
        dimensions == 1 ? s->size_type : type_of(s, LLVMArrayType2(s->size_type->llvm, dimensions));
    Access access = {(uint32_t)s->size_type->size};
    Id none = zero(s, extent).id;
    Id operands[3] = {none, none, none};

    if (!op->row->native[s->target->flavour])
        return op->row->expand(s, op);
    for (uint32_t i = 1; i < op->count; i++) {
        Value given = op->args[i];
        if (i > 3 || (dimensions == 1 ? given.type != extent : given.type->kind != POINTER))
            return import_instead(s, op);
        operands[op->count == 4 ? (i + 1) % 3 : i - 1] =
            (dimensions == 1 ? given : load(s, extent, given, access)).id;
    }
    store(s, op->args[0], legal(type, emit_value(s->b, op->code, type->id, operands, 3)), access);
    return nothing(s);
}

/* The kernel that an argument names, if it takes a literal and that many local pointers. */
static LLVMValueRef block_kernel(Isel *s, const Op *op, uint32_t index, uint64_t locals)
{
    LLVMValueRef kernel = LLVMIsAFunction(strip_casts(LLVMGetOperand(op->call, index)));

    if (!kernel || !is_kernel(kernel) || !is_block(kernel) || LLVMIsDeclaration(kernel) ||
        (locals != UINT64_MAX && LLVMCountParams(kernel) != 1 + locals))
        return nullptr;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        if (type_of_value(s, LLVMGetParam(kernel, i)) !=
            pointer_type(s, i ? SPACE_LOCAL : SPACE_GENERIC))
            return nullptr;
    return LLVMCountParams(kernel) ? kernel : nullptr;
}

/* A literal starts with its own size and alignment, but constants tell a consumer more. */
static void add_block(Isel *s, const Op *op, uint32_t index, LLVMValueRef kernel, Words *operands)
{
    LLVMValueRef object = strip_casts(LLVMGetOperand(op->call, index + 1));
    LLVMTypeRef type = LLVMIsAAllocaInst(object)       ? LLVMGetAllocatedType(object)
                       : LLVMIsAGlobalVariable(object) ? LLVMGlobalGetValueType(object)
                                                       : nullptr;
    Value literal = op->args[index + 1];
    Id size = type ? u32_id(s->pool, (Word)type_of(s, type)->size)
                   : load(s, s->i32, literal, (Access){4}).id;
    Id alignment = type ? u32_id(s->pool, MAX(LLVMGetAlignment(object), 4))
                        : load(s, s->i32, add_offset(s, literal, 4, true), (Access){4}).id;

    PUSH(&s->scratch, operands, refer_to(s, kernel, signature_of(s, kernel, KERNEL), false));
    PUSH(&s->scratch, operands, pointer_in(s, literal, SpvStorageClassGeneric, s->byte_id));
    append_words(&s->scratch, operands, WORDS(size, alignment));
}

/* The specification has the range and the sizes of local buffers as values, but what drivers read,
 * and all other producers write, is their addresses. */
static Id ndrange_operand(Isel *s, Value pointer)
{
    return pointer_in(s, pointer, SpvStorageClassFunction, ndrange_type(s)->id);
}

static Value emit_for_block(Isel *s, const Op *op, const Words *operands)
{
    Id result = emit_value(s->b, op->code, s->i32->id, operands->at, operands->count);
    return resize(s, legal(s->i32, result), op->type, SEXT);
}

static void add_events(Isel *s, const Value *args, Words *operands)
{
    Id event = INTERN(s->pool, SpvOpTypeDeviceEvent, SELF);
    Id none = null_id(s->pool, pointer_type_id(s->pool, SpvStorageClassGeneric, event));

    PUSH(&s->scratch, operands, args ? resize(s, args[0], s->i32, ZEXT).id : u32_id(s->pool, 0));
    for (int i = 1; i <= 2; i++)
        PUSH(&s->scratch, operands,
             args ? pointer_in(s, args[i], SpvStorageClassGeneric, event) : none);
}

/* The queue, flags and range; perhaps three arguments for events; the kernel and the literal; and
 * perhaps the number of local buffers and an array of their sizes. */
Value select_enqueue(Isel *s, const Op *op)
{
    uint32_t block = strstr(op->row->name, "events") ? 6 : 3;
    uint32_t locals = op->count > block + 2 ? literal_of(s, op->args[block + 2]) : 0;
    LLVMValueRef kernel = block_kernel(s, op, block, locals);
    Words operands = {};

    if (!op->row->native[s->target->flavour])
        return op->row->expand(s, op);
    if (!kernel || !is_declared_by(s, op->args[0].type, SpvOpTypeQueue))
        return import_instead(s, op);
    PUSH(&s->scratch, &operands, op->args[0].id);
    PUSH(&s->scratch, &operands, resize(s, op->args[1], s->i32, ZEXT).id);
    PUSH(&s->scratch, &operands, ndrange_operand(s, op->args[2]));
    add_events(s, block == 6 ? op->args + 3 : nullptr, &operands);
    add_block(s, op, block, kernel, &operands);
    for (uint32_t i = 0; i < locals; i++) {
        Value place = add_offset(s, op->args[block + 3], (int64_t)(i * s->size_type->size), true);
        PUSH(&s->scratch, &operands,
             pointer_in(s, place, SpvStorageClassFunction, s->size_type->id));
    }
    return emit_for_block(s, op, &operands);
}

Value select_block_query(Isel *s, const Op *op)
{
    LLVMValueRef kernel = block_kernel(s, op, op->count - 2, UINT64_MAX);
    Words operands = {};

    if (!op->row->native[s->target->flavour])
        return op->row->expand(s, op);
    if (!kernel)
        return import_instead(s, op);
    if (op->count == 3)
        PUSH(&s->scratch, &operands, ndrange_operand(s, op->args[0]));
    add_block(s, op, op->count - 2, kernel, &operands);
    return emit_for_block(s, op, &operands);
}
