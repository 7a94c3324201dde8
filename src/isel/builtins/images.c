/* Images and samplers. */
#include "isel/builtins/instruction.h"
#include "isel/legalise/shorthand.h"

typedef struct Image {
    Id id, type;
    SpvDim dim;
    bool is_depth, is_arrayed, is_multisampled, is_writable;
    uint32_t dimensions;
} Image;

static Image image_of(Isel *s, const Op *op)
{
    if (!is_declared_by(s, op->args[0].type, SpvOpTypeImage))
        REFUSE(s, "the first argument of an image builtin is not an image");

    Image image = {op->args[0].id, type_of_id(s->b, op->args[0].id)};
    const Word *type = definition_of(s->pool, image.type);
    image.dim = type[IMAGE_DIM];
    image.is_depth = type[IMAGE_DEPTH] == 1;
    image.is_arrayed = type[IMAGE_ARRAYED];
    image.is_multisampled = type[IMAGE_MULTISAMPLED];
    image.is_writable =
        length_of(type) > IMAGE_ACCESS && type[IMAGE_ACCESS] != SpvAccessQualifierReadOnly;
    image.dimensions = image.dim == SpvDim3D ? 3 : image.dim == SpvDim2D ? 2 : 1;
    return image;
}

/* Vulkan has a texel's kind in the image's type, and four 32-bit lanes in every texel. */
static Id vulkan_texel_type(Isel *s, const Op *op, unsigned lanes)
{
    char kind = op->callee ? *op->callee->suffix : 'f';
    Id scalar = kind == 'i'   ? INTERN(s->pool, SpvOpTypeInt, SELF, 32, 1)
                : kind == 'u' ? s->i32->id
                              : float_type(s, 32)->id;
    return vector_type_id(s->pool, scalar, lanes);
}

/* The image as the target's instructions take it. */
static Image view_of(Isel *s, const Op *op)
{
    Image image = image_of(s, op);

    if (!s->vulkan)
        return image;
    image.type = INTERN(s->pool, SpvOpTypeImage, SELF, vulkan_texel_type(s, op, 1), image.dim,
                        image.is_depth, image.is_arrayed, image.is_multisampled,
                        image.is_writable ? 2 : 1, SpvImageFormatUnknown);
    image.id = EMIT(s->b, SpvOpBitcast, image.type, image.id);
    if (image.is_writable && image.dimensions == 1)
        need_capability(s->b,
                        image.dim == SpvDim1D ? SpvCapabilityImage1D : SpvCapabilityImageBuffer);
    return image;
}

/* The number of layers comes last. */
static Value size_of(Isel *s, const Image *image)
{
    uint32_t count = image->dimensions + image->is_arrayed;
    const Type *type = count > 1 ? vector_of(s, s->i32, count) : s->i32;

    if (image->dim == SpvDimBuffer || image->is_multisampled || (s->vulkan && image->is_writable))
        return legal(type, EMIT(s->b, SpvOpImageQuerySize, type->id, image->id));
    return legal(type, EMIT(s->b, SpvOpImageQuerySizeLod, type->id, image->id, u32_id(s->pool, 0)));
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
    if (texel->kind == INTEGER && !s->vulkan && s->target->max_version >= 14)
        add_optional(o,
                     *op->callee->suffix == 'u' ? SpvImageOperandsZeroExtendMask
                                                : SpvImageOperandsSignExtendMask,
                     nullptr, 0);
}

/* In three dimensions, OpenCL C's has a fourth lane. */
static Id gradient(Isel *s, Value value)
{
    static const uint32_t first_three[] = {0, 1, 2};

    if (value.type->lanes == 4)
        value = shuffle(s, vector_of(s, value.type->scalar, 3), value, value, first_three);
    return value.id;
}

/* What follows the coordinate: a sample, a level of detail, or two gradients. */
static void add_level(Isel *s, const Image *image, Operands *o, const Value *extra, uint32_t count)
{
    if (count && s->vulkan && image->is_writable && !image->is_multisampled)
        REFUSE(s, "a writable image has one level on Vulkan; pass each level as an image");
    if (count && !s->vulkan && !image->is_multisampled)
        need_capability(s->b, SpvCapabilityImageMipmap);
    if (count == 1)
        add_optional(o,
                     image->is_multisampled ? SpvImageOperandsSampleMask : SpvImageOperandsLodMask,
                     WORDS(extra[0].id));
    if (count == 2)
        add_optional(o, SpvImageOperandsGradMask,
                     WORDS(gradient(s, extra[0]), gradient(s, extra[1])));
}

static void check_access(Isel *s, const Op *op, const Image *image, Value coordinate,
                         const Type *texel)
{
    if (!is_all_legal(op) || (coordinate.type->kind != INTEGER && coordinate.type->kind != FLOAT) ||
        coordinate.type->lanes < image->dimensions + image->is_arrayed ||
        (texel->lanes != 4 && !image->is_depth))
        REFUSE(s, "the target has no image access with these types");
}

/* Where things are in an OpConstantSampler. */
enum { SAMPLER_ADDRESSING = 3, SAMPLER_NORMALISED, SAMPLER_FILTER };

/* Vulkan samples at floats only, and arrays and volumes only at normalised ones. */
static void adapt_sampling(Isel *s, const Image *image, Id *sampler, Value *coordinate)
{
    const Word *literal = definition_of(s->pool, is_local(*sampler) ? 0 : *sampler);
    const Type *type = shaped_like(s, float_type(s, 32), coordinate->type);
    bool is_whole = coordinate->type->kind == INTEGER;

    if (is_whole)
        *coordinate = convert(s, LLVMSIToFP, *coordinate, type);
    if ((image->dim != SpvDim3D && !image->is_arrayed) ||
        opcode_of(literal) != SpvOpConstantSampler || literal[SAMPLER_NORMALISED])
        return;

    Value size = size_of(s, image);
    for (uint32_t i = 0; i < image->dimensions; i++) {
        Value x = lane(s, *coordinate, i);
        /* The middle of a texel, so that the division cannot move the coordinate to another. */
        if (literal[SAMPLER_FILTER] == SpvSamplerFilterModeNearest)
            x = FADD(CALL(floor, x), REAL(x, 0.5));
        x = FDIV(x, convert(s, LLVMUIToFP, lane(s, size, i), x.type));
        *coordinate = with_lane(s, *coordinate, i, x);
    }
    *sampler = INTERN(s->pool, SpvOpConstantSampler, literal[1], SELF, literal[SAMPLER_ADDRESSING],
                      1, literal[SAMPLER_FILTER]);
}

static Value emit_read(Isel *s, const Op *op, SpvOp instruction, const Operands *o)
{
    /* Only OpenCL's OpImageRead gives a depth as a scalar. */
    if (!s->vulkan && instruction == SpvOpImageRead)
        return legal(op->type, emit_value(s->b, instruction, op->type->id, o->words, o->count));

    bool widens = s->vulkan && op->type->kind == FLOAT;
    const Type *texel = vector_of(s, widens ? float_type(s, 32) : op->type->scalar, 4);
    Id stated = s->vulkan ? vulkan_texel_type(s, op, 4) : texel->id;
    Value result = legal(texel, emit_value(s->b, instruction, stated, o->words, o->count));

    if (stated != texel->id)
        result.id = EMIT(s->b, SpvOpBitcast, texel->id, result.id);
    return resize_float(s, op->type->is_vector ? result : lane(s, result, 0), op->type);
}

/* In SPIR 1.2 a sampler is an int, and a constant one is its initialiser. */
static Value read_with_integer_sampler(Isel *s, const Op *op)
{
    const Type *sampler =
        type_of(s, LLVMTargetExtTypeInContext(s->context, "spirv.Sampler", nullptr, 0, nullptr, 0));
    Value *args = arena_copy(&s->scratch, op->args, op->count * sizeof(Value));
    Op call = *op;

    args[1] = call_builtin(s, BUILTIN_literal_sampler, sampler, op->args + 1, 1);
    call.args = args;
    return select_read_image(s, &call);
}

Value select_read_image(Isel *s, const Op *op)
{
    const char *second =
        op->callee->mangled.count > 1 ? op->callee->mangled.parameters[1].name : nullptr;

    if (op->args[1].type == s->i32 && second && starts_with(second, "ocl_sampler"))
        return read_with_integer_sampler(s, op);
    if (involves_soft_floats(op))
        return through_float(s, select_read_image, op);

    Image image = view_of(s, op);
    bool is_sampled = op->count > 2 && is_declared_by(s, op->args[1].type, SpvOpTypeSampler);
    Id sampler = op->args[1].id;
    Value coordinate = op->args[1 + is_sampled];
    uint32_t extra = op->count - 2 - is_sampled;

    check_access(s, op, &image, coordinate, op->type);
    if (is_sampled && s->vulkan)
        adapt_sampling(s, &image, &sampler, &coordinate);

    Operands o = {{image.id, coordinate.id}, 2};
    add_level(s, &image, &o, op->args + 2 + is_sampled, extra);
    if (is_sampled && !extra)
        add_optional(&o, SpvImageOperandsLodMask, WORDS(zero(s, float_type(s, 32)).id));
    add_signedness(s, op, &o, op->type);
    if (is_sampled) {
        o.words[0] =
            EMIT(s->b, SpvOpSampledImage, INTERN(s->pool, SpvOpTypeSampledImage, SELF, image.type),
                 image.id, sampler);
        return emit_read(s, op, SpvOpImageSampleExplicitLod, &o);
    }
    if (s->vulkan && image.is_writable)
        need_capability(s->b, SpvCapabilityStorageImageReadWithoutFormat);
    return emit_read(s, op, s->vulkan && !image.is_writable ? SpvOpImageFetch : SpvOpImageRead, &o);
}

static Id vulkan_texel(Isel *s, const Op *op, Value texel)
{
    Id stated = vulkan_texel_type(s, op, 4);

    need_capability(s->b, SpvCapabilityStorageImageWriteWithoutFormat);
    texel = splat(s, texel, vector_of(s, s->i32, 4));
    if (texel.type->kind == FLOAT)
        texel = resize_float(s, texel, vector_of(s, float_type(s, 32), 4));
    return stated == texel.type->id ? texel.id : EMIT(s->b, SpvOpBitcast, stated, texel.id);
}

Value select_write_image(Isel *s, const Op *op)
{
    if (involves_soft_floats(op))
        return through_float(s, select_write_image, op);

    Image image = view_of(s, op);
    Value texel = op->args[op->count - 1];
    uint32_t extra = op->count - 3;
    uint64_t level = 1;

    /* OpenCL lets a write name a level and SPIR-V does not, so that is left to the runtime. */
    if (extra && !image.is_multisampled && is_constant(s, op->args[2], &level) && !level)
        extra = 0;
    if (extra && !image.is_multisampled && !s->vulkan)
        return import_instead(s, op);
    check_access(s, op, &image, op->args[1], texel.type);
    Operands o = {{image.id, op->args[1].id, s->vulkan ? vulkan_texel(s, op, texel) : texel.id}, 3};
    add_level(s, &image, &o, op->args + 2, extra);
    add_signedness(s, op, &o, texel.type);
    emit_void(s->b, SpvOpImageWrite, o.words, o.count);
    return nothing(s);
}

Value select_image_size(Isel *s, const Op *op)
{
    Image image = view_of(s, op);
    Value size = size_of(s, &image);
    uint32_t count = size.type->lanes;
    Value *lanes = SCRATCH(s, Value, op->type->lanes);

    for (uint32_t i = 0; i < op->type->lanes; i++) {
        uint32_t index = op->code == AXIS_ALL ? i : op->code == AXIS_LAYERS ? count - 1 : op->code;
        lanes[i] = resize(s, index < count ? lane(s, size, index) : zero(s, s->i32),
                          op->type->scalar, ZEXT);
    }
    return from_lanes(s, op->type, lanes);
}

/* OpenCL C numbers formats and orders as SPIR-V does, but from CLK_SNORM_INT8 and CLK_R. */
Value select_image_query(Isel *s, const Op *op)
{
    Value answer = legal(s->i32, EMIT(s->b, op->code, s->i32->id, view_of(s, op).id));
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

    if (!is_constant(s, op->args[0], &bits) ||
        !find_enumerant(KIND_SamplerAddressingMode, bits >> 1 & 7))
        REFUSE(s, "a sampler's initialiser must be a valid constant");
    return legal(op->type,
                 INTERN(s->pool, SpvOpConstantSampler, INTERN(s->pool, SpvOpTypeSampler, SELF),
                        SELF, bits >> 1 & 7, bits & 1, bits >> 5 & 1));
}
