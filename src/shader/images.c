/* An image instruction is written once for each image and sampler that its handles may be. */
#include "shader/lowering.h"

static Id load_handle(Shader *s, Object *object, Id type)
{
    return EMIT(s->b, SpvOpLoad, type, variable_for(s, object, type));
}

static Id with_handle(Shader *s, const Word *inst, Id handle)
{
    uint32_t position = image_position(opcode_of(inst));
    Id result = position == 1 ? 0 : new_local(s->b, inst[1]);
    Word *copy = copy_flat(s, inst);

    copy[position] = handle;
    if (result)
        copy[2] = result;
    return result;
}

static Id sample(Shader *s, const Word *inst, const Word *pair, Object *image)
{
    Cases samplers = {pointer_of(s, pair[4]), inst[1]};

    while (next_case(s, &samplers)) {
        Id handles[2] = {load_handle(s, image, flat_type_of(s, pair[3]))};
        handles[1] = load_handle(s, samplers.object, flat_type_of(s, pair[4]));
        samplers.value =
            with_handle(s, inst, emit_value(s->b, SpvOpSampledImage, pair[1], handles, 2));
    }
    return samplers.value;
}

static Id image_format(Shader *s, const Word *inst, const Object *image)
{
    Object *data = &s->objects.at[s->plain_data];
    uint32_t offset =
        image->resource->format_offset + (opcode_of(inst) == SpvOpImageQueryFormat ? 4 : 0);
    /* The host writes OpenCL's constants, and the instructions count from the first of each. */
    uint32_t first = opcode_of(inst) == SpvOpImageQueryFormat ? 0x10D0 : 0x10B0;

    return word_op_with(s, SpvOpISub,
                        load_from(s, (Place){data, pointer_into(data, offset), 4}, s->u32), first);
}

void rewrite_image_instruction(Shader *s, const Word *inst)
{
    SpvOp op = opcode_of(inst);
    Id operand = inst[image_position(op)];
    const Word *pair = flat_definition(s, operand);
    bool is_sampled = opcode_of(pair) == SpvOpSampledImage;
    Cases images = {pointer_of(s, is_sampled ? pair[3] : operand),
                    op == SpvOpImageWrite ? 0 : inst[1]};

    while (next_case(s, &images)) {
        if (is_sampled)
            images.value = sample(s, inst, pair, images.object);
        else if (op == SpvOpImageQueryFormat || op == SpvOpImageQueryOrder)
            images.value = image_format(s, inst, images.object);
        else
            images.value =
                with_handle(s, inst, load_handle(s, images.object, flat_type_of(s, operand)));
    }
    if (images.type)
        define_result(s, inst[2], images.value);
}
