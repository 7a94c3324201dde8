/* Images and samplers. */
#include "isel/builtins/builtins.h"
#include "isel/legalise/shorthand.h"

typedef struct Image {
    Id id, type;
    SpvDim dim;
    bool is_depth, is_arrayed, is_multisampled;
    uint32_t dimensions;
} Image;

static bool is_handle_of(const Isel *s, Value value, SpvOp type)
{
    return value.type->form == LEGAL &&
           opcode_of(definition_of(s->pool, type_of_id(s->b, value.id))) == type;
}

static Image image_of(Isel *s, const Op *op)
{
    if (!is_handle_of(s, op->args[0], SpvOpTypeImage))
        REFUSE(s, "the first argument of an image builtin is not an image");

    Image image = {op->args[0].id, type_of_id(s->b, op->args[0].id)};
    const Word *type = definition_of(s->pool, image.type);
    image.dim = type[3];
    image.is_depth = type[4] == 1;
    image.is_arrayed = type[5];
    image.is_multisampled = type[6];
    image.dimensions = image.dim == SpvDim3D ? 3 : image.dim == SpvDim2D ? 2 : 1;
    return image;
}

/* An image instruction's operands, built up in order. */
typedef struct Operands {
    Word words[8];
    size_t count, mask; /* where the mask of optional operands is */
} Operands;

static void add_optional(Operands *o, SpvImageOperandsMask bit, const Word *ids, size_t count)
{
    if (!o->mask)
        o->mask = o->count++;
    o->words[o->mask] |= bit;
    for (size_t i = 0; i < count; i++)
        o->words[o->count++] = ids[i];
}

/* Only this tells read_imagei from read_imageui. */
static void add_signedness(Isel *s, const Op *op, Operands *o, const Type *texel)
{
    if (texel->kind == INTEGER && s->target->max_version >= 14)
        add_optional(o,
                     *op->callee->suffix == 'u' ? SpvImageOperandsZeroExtendMask
                                                : SpvImageOperandsSignExtendMask,
                     NULL, 0);
}

/* What follows the coordinate: a sample, a level of detail, or two gradients. */
static void add_level(Isel *s, const Image *image, Operands *o, const Value *extra, uint32_t count)
{
    if (count && !image->is_multisampled)
        need_capability(s->b, SpvCapabilityImageMipmap);
    if (count == 1)
        add_optional(o,
                     image->is_multisampled ? SpvImageOperandsSampleMask : SpvImageOperandsLodMask,
                     WORDS(extra[0].id));
    if (count == 2)
        add_optional(o, SpvImageOperandsGradMask, WORDS(extra[0].id, extra[1].id));
}

static void check_access(Isel *s, const Op *op, const Image *image, Value coordinate,
                         const Type *texel)
{
    if (!is_all_legal(op) || (coordinate.type->kind != INTEGER && coordinate.type->kind != FLOAT) ||
        coordinate.type->lanes < image->dimensions + image->is_arrayed ||
        (texel->lanes != 4 && !image->is_depth))
        REFUSE(s, "the target has no image access with these types");
}

Value select_read_image(Isel *s, const Op *op)
{
    if (involves_soft_floats(op))
        return through_float(s, select_read_image, op);

    Image image = image_of(s, op);
    bool is_sampled = op->count > 2 && is_handle_of(s, op->args[1], SpvOpTypeSampler);
    const Value *coordinate = op->args + 1 + is_sampled;
    uint32_t extra = op->count - 2 - is_sampled;
    Operands o = {{image.id, coordinate->id}, 2};

    check_access(s, op, &image, *coordinate, op->type);
    add_level(s, &image, &o, coordinate + 1, extra);
    if (is_sampled && !extra)
        add_optional(&o, SpvImageOperandsLodMask, WORDS(zero(s, float_type(s, 32)).id));
    add_signedness(s, op, &o, op->type);
    if (!is_sampled)
        return legal(op->type, emit_value(s->b, SpvOpImageRead, op->type->id, o.words, o.count));

    /* Sampling gives four lanes even from a depth image. */
    const Type *texel = vector_of(s, op->type->scalar, 4);
    o.words[0] =
        EMIT(s->b, SpvOpSampledImage, INTERN(s->pool, SpvOpTypeSampledImage, SELF, image.type),
             image.id, op->args[1].id);
    Value result =
        legal(texel, emit_value(s->b, SpvOpImageSampleExplicitLod, texel->id, o.words, o.count));
    return op->type->is_vector ? result : lane(s, result, 0);
}

Value select_write_image(Isel *s, const Op *op)
{
    if (involves_soft_floats(op))
        return through_float(s, select_write_image, op);

    Image image = image_of(s, op);
    Value texel = op->args[op->count - 1];
    Operands o = {{image.id, op->args[1].id, texel.id}, 3};

    check_access(s, op, &image, op->args[1], texel.type);
    add_level(s, &image, &o, op->args + 2, op->count - 3);
    add_signedness(s, op, &o, texel.type);
    emit_void(s->b, SpvOpImageWrite, o.words, o.count);
    return nothing(s);
}

Value select_image_size(Isel *s, const Op *op)
{
    Image image = image_of(s, op);
    uint32_t count = image.dimensions + image.is_arrayed;
    const Type *type = count > 1 ? vector_of(s, s->i32, count) : s->i32;
    Value size = legal(
        type, image.dim == SpvDimBuffer || image.is_multisampled
                  ? EMIT(s->b, SpvOpImageQuerySize, type->id, image.id)
                  : EMIT(s->b, SpvOpImageQuerySizeLod, type->id, image.id, u32_id(s->pool, 0)));
    Value *lanes = SCRATCH(s, Value, op->type->lanes);

    for (uint32_t i = 0; i < op->type->lanes; i++) {
        uint32_t index = op->code == SIZE_ALL ? i : op->code == SIZE_LAYERS ? count - 1 : op->code;
        lanes[i] = resize(s, index < count ? lane(s, size, index) : zero(s, s->i32),
                          op->type->scalar, ZEXT);
    }
    return from_lanes(s, op->type, lanes);
}

/* OpenCL C numbers formats and orders as SPIR-V does, but from CLK_SNORM_INT8 and CLK_R. */
Value select_image_query(Isel *s, const Op *op)
{
    if (!has_instruction(s, op))
        return op->row->expand(s, op);

    Value answer = legal(s->i32, EMIT(s->b, op->code, s->i32->id, image_of(s, op).id));
    int first = op->code == SpvOpImageQueryFormat  ? 0x10D0
                : op->code == SpvOpImageQueryOrder ? 0x10B0
                                                   : 0;
    return resize(s, ADD(answer, INT(answer, first)), op->type, ZEXT);
}

/* Bit 0 is CLK_NORMALIZED_COORDS_TRUE, the next three are the addressing mode, and bit 5 is
 * CLK_FILTER_LINEAR. */
Value select_literal_sampler(Isel *s, const Op *op)
{
    uint64_t bits;

    if (!has_instruction(s, op))
        return op->row->expand(s, op);
    if (!is_constant(s, op->args[0], &bits) ||
        !find_enumerant(KIND_SamplerAddressingMode, bits >> 1 & 7))
        REFUSE(s, "a sampler's initialiser must be a valid constant");
    return legal(op->type,
                 INTERN(s->pool, SpvOpConstantSampler, INTERN(s->pool, SpvOpTypeSampler, SELF),
                        SELF, bits >> 1 & 7, bits & 1, bits >> 5 & 1));
}
