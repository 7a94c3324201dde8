/* Image instructions in SPIR-V-friendly IR, put in OpenCL C's terms. */
#include "isel/builtins/instruction.h"
#include "isel/functions/calls.h"
#include "isel/select.h"

static bool is_call_of(Isel *s, LLVMValueRef value, const char *name)
{
    const Builtin *row = LLVMIsACallInst(value) ? row_of(s, LLVMGetCalledValue(value)) : nullptr;
    return row && starts_with(row->name, name);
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

/* One access, of any of the three kinds. */
typedef struct Texels {
    const Word *image;
    const Type *whole;
    HighBits extension;
    Word mask; /* of the operands from `extra` on, none of which is about signedness */
    const Value *extra;
    uint32_t extra_count;
} Texels;

/* For a sampled image that was loaded or passed in, which OpenCL C has no way to say. */
static Value sample_directly(Isel *s, const Op *op, const Texels *t)
{
    const Type *type = vector_of(s, t->whole->scalar, 4);
    const Type *coordinate = op->args[1].type;
    Word operands[5] = {op->args[0].id, op->args[1].id, t->mask};

    if (s->vulkan || type->form != LEGAL || !is_all_legal(op) ||
        (coordinate->kind != INTEGER && coordinate->kind != FLOAT) ||
        coordinate->lanes <= t->image[IMAGE_DIM] + t->image[IMAGE_ARRAYED])
        return import_instead(s, op);
    if (type->kind == INTEGER && s->target->max_version >= 14)
        operands[2] |=
            t->extension == ZEXT ? SpvImageOperandsZeroExtendMask : SpvImageOperandsSignExtendMask;
    for (uint32_t i = 0; i < t->extra_count; i++)
        operands[3 + i] = t->extra[i].id;

    Id texel = emit_value(s->b, op->code, type->id, operands, 3 + t->extra_count);
    return fit_texel(s, legal(type, texel), op->type, t->extension);
}

/* `args` has the image and any sampler, and room for the rest. */
static Value access_by_builtin(Isel *s, const Op *op, const Texels *t, Value *args, uint32_t count)
{
    bool writes = op->code == SpvOpImageWrite;
    const Builtin *row = builtin_row(writes ? BUILTIN_write_image : BUILTIN_read_image);
    Callee callee = {.suffix = t->whole->kind == FLOAT ? "f" : t->extension == ZEXT ? "ui" : "i"};
    uint64_t level;

    args[count++] = op->args[1];
    for (uint32_t i = 0; i < t->extra_count; i++)
        if (t->mask != SpvImageOperandsLodMask || !is_constant(s, t->extra[i], &level) || level)
            args[count++] = t->extra[i];
    if (writes)
        args[count++] = fit_texel(s, op->args[2], t->whole, t->extension);

    Value result = row->select(s, &(Op){writes ? op->type : t->whole, args, count, code_of(s, row),
                                        row, &callee, op->call});
    return writes ? result : fit_texel(s, result, op->type, t->extension);
}

Value apply_texel_access(Isel *s, const Op *op)
{
    bool samples = op->code == SpvOpImageSampleExplicitLod;
    uint32_t fixed = op->code == SpvOpImageWrite ? 3 : 2;
    Word mask = op->count > fixed ? literal_of(s, op->args[fixed]) : 0;
    const Type *texel = fixed == 3 ? op->args[2].type : op->type;
    const Word *handle = definition_of(s->pool, op->args[0].type->id);
    const Word *image = samples ? definition_of(s->pool, handle[2]) : handle;
    uint32_t first_extra = MIN(fixed + 1, op->count);
    Texels t = {image,
                whole_texel(s, image, texel),
                has_unsigned_texels(op, mask) ? ZEXT : SEXT,
                mask & ~(Word)(SpvImageOperandsZeroExtendMask | SpvImageOperandsSignExtendMask),
                op->args + first_extra,
                op->count - first_extra};

    if (!takes_operands(op, image, t.mask, t.extra) || texel->lanes > 4 ||
        (!samples && op->args[1].type->kind != INTEGER) || op->args[1].type->bits != 32 ||
        (image[IMAGE_SAMPLED_TYPE] != s->void_type->id &&
         image[IMAGE_SAMPLED_TYPE] != t.whole->scalar->id))
        return import_instead(s, op);
    if (!samples)
        return access_by_builtin(s, op, &t, (Value[5]){op->args[0]}, 1);

    LLVMValueRef maker = LLVMGetOperand(op->call, 0);
    if (!is_call_of(s, maker, "__spirv_SampledImage") || LLVMGetNumArgOperands(maker) != 2 ||
        operand(s, maker, 0).type->id != handle[2] ||
        !is_declared_by(s, operand(s, maker, 1).type, SpvOpTypeSampler))
        return sample_directly(s, op, &t);
    return access_by_builtin(s, op, &t, (Value[5]){operand(s, maker, 0), operand(s, maker, 1)}, 2);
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
