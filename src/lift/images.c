/* Images and samplers as OpenCL C's functions, where it has one for the instruction. */
#include "lift/calls.h"

LLVMValueRef sampler_from_literal(Lifter *l, const Word *inst)
{
    /* The bits of CLK_NORMALIZED_COORDS_TRUE, CLK_ADDRESS_* and CLK_FILTER_*. */
    LLVMValueRef bits = int32(l, (inst[4] != 0) | inst[3] << 1 | (inst[5] + 1) << 4);
    const Type *type = type_named(l, inst[1]);

    if (type->op != SpvOpTypeSampler)
        REJECT(l, "the literal sampler %%%u must have a sampler type", inst[2]);
    return if_used(
        l, call_unmangled(l, "__translate_sampler_initializer", &bits, 1, type->llvm, NO_EFFECTS));
}

/* The image operands that OpenCL C can say. */
typedef struct Extras {
    Id level, gradients[2], sample;
    bool is_unsigned;
} Extras;

static bool decode_extras(Lifter *l, const Word *inst, uint32_t position, Extras *extras)
{
    const Word known = SpvImageOperandsLodMask | SpvImageOperandsGradMask |
                       SpvImageOperandsSampleMask | SpvImageOperandsSignExtendMask |
                       SpvImageOperandsZeroExtendMask | SpvImageOperandsNontemporalMask;
    Word mask = position < length_of(inst) ? inst[position++] : 0;

    *extras = (Extras){.is_unsigned = mask & SpvImageOperandsZeroExtendMask};
    if (mask & ~known)
        return false;
    if (mask & SpvImageOperandsLodMask && !LLVMIsNull(value_of(l, inst[position++])))
        extras->level = inst[position - 1];
    for (int i = 0; i < 2 && mask & SpvImageOperandsGradMask; i++)
        extras->gradients[i] = inst[position++];
    if (mask & SpvImageOperandsSampleMask)
        extras->sample = inst[position];
    return true;
}

static void pass_extras(Lifter *l, Call *call, const Extras *extras)
{
    const Id ids[] = {extras->level, extras->gradients[0], extras->gradients[1], extras->sample};

    for (size_t i = 0; i < LENGTH(ids); i++)
        if (ids[i])
            pass_id(l, call, ids[i], 0);
}

static const Word *opencl_image(Lifter *l, Id id)
{
    const Type *type = value_type(l, id);
    return type->op == SpvOpTypeImage && opaque_type_name(l, type) ? type->inst : nullptr;
}

/* The "f" of read_imagef, or null. */
static const char *texel_suffix(Lifter *l, LLVMTypeRef texel, const Extras *extras)
{
    if (!is_opencl_number(l, texel))
        return nullptr;
    if (kind_of(texel) == FLOATS)
        return lane_bits(l, texel) == 32 ? "f" : lane_bits(l, texel) == 16 ? "h" : nullptr;
    return lane_bits(l, texel) != 32 ? nullptr : extras->is_unsigned ? "ui" : "i";
}

static LLVMValueRef read_image(Lifter *l, const Word *inst, const Type *type, Id image, Id sampler)
{
    const Word *shape = opencl_image(l, image);
    Extras extras;
    Call call;

    if (!shape || !decode_extras(l, inst, 5, &extras) || !texel_suffix(l, type->llvm, &extras))
        return nullptr;
    call.count = 0;
    pass_id(l, &call, image, 0);
    if (sampler)
        pass_id(l, &call, sampler, 0);
    pass_id(l, &call, inst[4], 0);
    pass_extras(l, &call, &extras);

    LLVMTypeRef scalar = scalar_of(type->llvm);
    const char *name = arena_format(l->arena, "read_image%s", texel_suffix(l, scalar, &extras));
    LLVMValueRef texel = call_mangled(
        l, name, &call, shape[4] == 1 ? scalar : LLVMVectorType(scalar, 4), ANY_EFFECTS);
    return first_lanes(l, texel, lanes_of(type->llvm));
}

static LLVMValueRef write_image(Lifter *l, const Word *inst)
{
    const Word *image = opencl_image(l, inst[1]);
    LLVMValueRef texel = value_of(l, inst[3]);
    Extras extras;
    Call call;

    if (!image || lanes_of(LLVMTypeOf(texel)) != (image[4] == 1 ? 1 : 4) ||
        !decode_extras(l, inst, 4, &extras) || !texel_suffix(l, LLVMTypeOf(texel), &extras))
        return nullptr;
    call.count = 0;
    pass_id(l, &call, inst[1], 0);
    pass_id(l, &call, inst[2], 0);
    pass_extras(l, &call, &extras);
    pass_number(l, &call, texel, extras.is_unsigned ? AS_UNSIGNED : 0);
    return call_mangled(
        l, arena_format(l->arena, "write_image%s", texel_suffix(l, LLVMTypeOf(texel), &extras)),
        &call, l->void_type, ANY_EFFECTS);
}

static LLVMValueRef query(Lifter *l, const char *name, Id image, LLVMTypeRef result)
{
    Call call;

    call.count = 0;
    pass_id(l, &call, image, 0);
    return if_used(l, call_mangled(l, name, &call, result, NO_EFFECTS));
}

static LLVMValueRef query_size(Lifter *l, const Word *inst, const Type *type)
{
    static const char *const names[] = {"get_image_width", "get_image_height", "get_image_depth"};
    const Word *image = opencl_image(l, inst[3]);

    if (!image || (length_of(inst) > 4 && !LLVMIsNull(value_of(l, inst[4]))))
        return nullptr;
    unsigned dimensions = image[3] == SpvDim3D ? 3 : image[3] == SpvDim2D ? 2 : 1;
    if (kind_of(type->llvm) != INTEGERS || lanes_of(type->llvm) != dimensions + !!image[5])
        REJECT(l, "the result must have an integer for each of the image's dimensions");

    LLVMValueRef size = LLVMGetPoison(type->llvm);
    for (unsigned i = 0; i < lanes_of(type->llvm); i++) {
        LLVMValueRef extent = i < dimensions
                                  ? query(l, names[i], inst[3], l->i32)
                                  : query(l, "get_image_array_size", inst[3], l->size_type);
        extent = if_used(l, fit_integer(l, extent, scalar_of(type->llvm), false));
        size = if_used(l, set_part(l, size, i, extent));
    }
    return size;
}

/* `first` is what OpenCL C's enumeration starts at, where SPIR-V's starts at 0. */
static LLVMValueRef query_number(Lifter *l, const Word *inst, const Type *type, const char *name,
                                 Word first)
{
    if (!opencl_image(l, inst[3]) || type->llvm != l->i32)
        return nullptr;
    LLVMValueRef number = query(l, name, inst[3], l->i32);
    return first ? LLVMBuildSub(l->builder, number, int32(l, first), "") : number;
}

LLVMValueRef lift_image(Lifter *l, const Word *inst, const Type *type)
{
    enum { CLK_R = 0x10B0, CLK_SNORM_INT8 = 0x10D0 };
    const Word *pair;

    if (l->dialect == FRIENDLY || l->is_shader)
        return nullptr;
    switch (opcode_of(inst)) {
    case SpvOpSampledImage: return if_used(l, call_friendly(l, inst, type));
    case SpvOpImage:
        pair = defining(l->m, inst[3]);
        return opcode_of(pair) == SpvOpSampledImage ? value_of(l, pair[3]) : nullptr;
    case SpvOpImageSampleExplicitLod:
        pair = defining(l->m, inst[3]);
        return opcode_of(pair) == SpvOpSampledImage ? read_image(l, inst, type, pair[3], pair[4])
                                                    : nullptr;
    case SpvOpImageRead:
    case SpvOpImageFetch: return read_image(l, inst, type, inst[3], 0);
    case SpvOpImageWrite: return write_image(l, inst);
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod: return query_size(l, inst, type);
    case SpvOpImageQueryFormat:
        return query_number(l, inst, type, "get_image_channel_data_type", CLK_SNORM_INT8);
    case SpvOpImageQueryOrder: return query_number(l, inst, type, "get_image_channel_order", CLK_R);
    case SpvOpImageQueryLevels: return query_number(l, inst, type, "get_image_num_mip_levels", 0);
    case SpvOpImageQuerySamples: return query_number(l, inst, type, "get_image_num_samples", 0);
    default: return nullptr;
    }
}
