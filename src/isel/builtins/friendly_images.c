/* Image instructions in SPIR-V-friendly IR, put in OpenCL C's terms. */
#include "isel/builtins/instruction.h"
#include "isel/calls.h"
#include "isel/select.h"

static bool is_call_of(Isel *s, LLVMValueRef value, const char *name)
{
    LLVMValueRef callee =
        LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
    return callee && strstr(name_of(callee), name) && is_builtin(s, callee);
}

/* It may not leave its block, so each use makes its own. Only a store needs this one. */
Value apply_sampled_image(Isel *s, const Op *op)
{
    bool is_stored = false;

    if (definition_of(s->pool, op->type->id)[2] != op->args[0].type->id)
        return import_instead(s, op);
    for (LLVMUseRef use = LLVMGetFirstUse(op->call); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_call_of(s, user, "__spirv_ImageSampleExplicitLod"))
            continue;
        if (!LLVMIsAStoreInst(user) ||
            LLVMGetInstructionParent(user) != LLVMGetInstructionParent(op->call))
            return import_instead(s, op);
        is_stored = true;
    }
    return is_stored ? apply_as_is(s, op) : zero(s, op->type);
}

/* The operands say, or the name's suffix, or else the mangling. */
static bool has_unsigned_texels(const Op *op, Word mask)
{
    const Mangled *mangled = &op->callee->mangled;

    if (mask & (SpvImageOperandsZeroExtendMask | SpvImageOperandsSignExtendMask))
        return mask & SpvImageOperandsZeroExtendMask;
    if (op->code == SpvOpImageWrite)
        return mangled->count > 2 && mangled->parameters[2].base == MANGLED_UNSIGNED;
    return starts_with(op->callee->suffix, "_Ru") || mangled->result.base == MANGLED_UNSIGNED;
}

/* OpenCL C's texels have four lanes, or one if they are depths, and its integers are ints. */
static const Type *whole_texel(Isel *s, const Word *image, const Type *type)
{
    const Type *scalar = type->kind == INTEGER ? s->i32 : type->scalar;
    return image[IMAGE_DEPTH] == 1 && !type->is_vector ? scalar : vector_of(s, scalar, 4);
}

static Value fit_texel(Isel *s, Value texel, const Type *type, HighBits extension)
{
    Value lanes[4];

    if (texel.type == type)
        return texel;
    for (uint32_t i = 0; i < type->lanes; i++) {
        lanes[i] = i < texel.type->lanes ? lane(s, texel, i) : zero(s, texel.type->scalar);
        if (type->kind == INTEGER)
            lanes[i] = resize(s, lanes[i], type->scalar, extension);
    }
    return from_lanes(s, type, lanes);
}

/* A level, two gradients or a sample, as the image and the instruction call for. */
static bool takes_operands(const Op *op, const Word *image, Word mask, const Value *extra)
{
    bool samples = op->code == SpvOpImageSampleExplicitLod;
    uint32_t dimensions = image[IMAGE_DIM] + 1;

    if (image[IMAGE_DIM] > SpvDim3D)
        return image[IMAGE_DIM] == SpvDimBuffer && !samples && !mask;
    if (image[IMAGE_MULTISAMPLED])
        return !samples && mask == SpvImageOperandsSampleMask && extra->type->kind == INTEGER &&
               !extra->type->is_vector;
    if (mask == SpvImageOperandsLodMask && op->code == SpvOpImageRead)
        return false;
    if (mask == SpvImageOperandsLodMask)
        return extra->type->kind == (samples ? FLOAT : INTEGER) && extra->type->bits == 32 &&
               !extra->type->is_vector;
    if (mask == SpvImageOperandsGradMask)
        return samples && extra[0].type == extra[1].type && extra->type->kind == FLOAT &&
               extra->type->bits == 32 && extra->type->lanes == dimensions;
    return !mask && !samples;
}

Value apply_texel_access(Isel *s, const Op *op)
{
    bool writes = op->code == SpvOpImageWrite;
    uint32_t fixed = 2 + writes;
    Word mask = op->count > fixed ? literal_of(s, op->args[fixed]) : 0;
    HighBits extension = has_unsigned_texels(op, mask) ? ZEXT : SEXT;
    const Type *texel = writes ? op->args[2].type : op->type;
    LLVMValueRef maker = LLVMGetOperand(op->call, 0);
    Value args[5] = {op->args[0]};
    uint32_t count = 1;
    uint64_t level;

    if (op->code == SpvOpImageSampleExplicitLod) {
        if (!is_call_of(s, maker, "__spirv_SampledImage") || LLVMGetNumArgOperands(maker) != 2 ||
            !is_declared_by(s, operand(s, maker, 0).type, SpvOpTypeImage) ||
            !is_declared_by(s, operand(s, maker, 1).type, SpvOpTypeSampler))
            return import_instead(s, op);
        args[0] = operand(s, maker, 0);
        args[count++] = operand(s, maker, 1);
    }

    const Word *image = definition_of(s->pool, args[0].type->id);
    const Type *whole = whole_texel(s, image, texel);
    mask &= ~(Word)(SpvImageOperandsZeroExtendMask | SpvImageOperandsSignExtendMask);
    if (!takes_operands(op, image, mask, op->args + fixed + 1) || texel->lanes > 4 ||
        (count == 1 && op->args[1].type->kind != INTEGER) || op->args[1].type->bits != 32 ||
        (image[IMAGE_SAMPLED_TYPE] != s->void_type->id &&
         image[IMAGE_SAMPLED_TYPE] != whole->scalar->id))
        return import_instead(s, op);

    args[count++] = op->args[1];
    for (uint32_t i = fixed + 1; i < op->count; i++)
        if (mask != SpvImageOperandsLodMask || !is_constant(s, op->args[i], &level) || level)
            args[count++] = op->args[i];
    if (writes)
        args[count++] = fit_texel(s, op->args[2], whole, extension);

    const Builtin *row = builtin_row(writes ? BUILTIN_write_image : BUILTIN_read_image);
    Callee callee = {.suffix = texel->kind == FLOAT ? "f" : extension == ZEXT ? "ui" : "i"};
    Value result = row->select(
        s, &(Op){writes ? op->type : whole, args, count, code_of(s, row), row, &callee, op->call});
    return writes ? result : fit_texel(s, result, texel, extension);
}

static bool has_levels(const Word *image)
{
    return image[IMAGE_DIM] <= SpvDim3D && !image[IMAGE_MULTISAMPLED];
}

Value apply_image_extent(Isel *s, const Op *op)
{
    const Word *image = definition_of(s->pool, op->args[0].type->id);
    uint32_t dimensions = image[IMAGE_DIM] <= SpvDim3D ? image[IMAGE_DIM] + 1 : 1;
    uint64_t level = 0;

    if (op->count == 1 || (is_constant(s, op->args[1], &level) && !level))
        return call_builtin(s, BUILTIN_get_image_dim, op->type, op->args, 1);
    if (!has_levels(image) || op->type->lanes != dimensions + image[IMAGE_ARRAYED] ||
        op->args[1].type != s->i32)
        return import_instead(s, op);
    return apply_as_is(s, op);
}

Value apply_image_count(Isel *s, const Op *op)
{
    const Word *image = definition_of(s->pool, op->args[0].type->id);
    bool has_them = op->code == SpvOpImageQueryLevels
                        ? has_levels(image)
                        : image[IMAGE_DIM] == SpvDim2D && image[IMAGE_MULTISAMPLED];

    return has_them ? apply_as_is(s, op) : import_instead(s, op);
}
