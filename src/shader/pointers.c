/* Arithmetic on pointers that are an offset and a tag. */
#include "shader/lowering.h"

static bool is_word(const Shader *s, Id id, uint32_t *word)
{
    uint64_t bits = 0;
    bool is_constant = constant_bits(s->pool, id, &bits);

    *word = (uint32_t)bits;
    return is_constant;
}

static uint32_t fold(SpvOp op, uint32_t left, uint32_t right)
{
    switch (op) {
    case SpvOpIAdd: return left + right;
    case SpvOpISub: return left - right;
    case SpvOpIMul: return left * right;
    case SpvOpBitwiseAnd: return left & right;
    case SpvOpBitwiseOr: return left | right;
    case SpvOpShiftLeftLogical: return left << right;
    case SpvOpShiftRightLogical: return left >> right;
    default: return (uint32_t)((int32_t)left >> right);
    }
}

Id word_op_with(Shader *s, SpvOp op, Id left, uint32_t right)
{
    uint32_t identity = op == SpvOpIMul ? 1 : op == SpvOpBitwiseAnd ? UINT32_MAX : 0;
    uint32_t word = 0;

    if (right == identity)
        return left;
    if (is_word(s, left, &word))
        return u32_id(s->pool, fold(op, word, right));
    return EMIT(s->b, op, s->u32, left, u32_id(s->pool, right));
}

Id word_op(Shader *s, SpvOp op, Id left, Id right)
{
    uint32_t word = 0;

    if (is_word(s, right, &word))
        return word_op_with(s, op, left, word);
    if ((op == SpvOpIAdd || op == SpvOpBitwiseOr) && is_word(s, left, &word))
        return word_op_with(s, op, right, word);
    return EMIT(s->b, op, s->u32, left, right);
}

Pointer pointer_into(const Object *object, uint32_t offset)
{
    return (Pointer){object->node, .bytes = object->base + offset};
}

static Id scaled_sum(Shader *s, Id index, uint32_t scale, uint32_t bytes)
{
    if (!index)
        return u32_id(s->pool, bytes);
    return word_op_with(s, SpvOpIAdd, word_op_with(s, SpvOpIMul, index, scale), bytes);
}

Id offset_of(Shader *s, Pointer pointer)
{
    return scaled_sum(s, pointer.index, pointer.scale, pointer.bytes);
}

Id tag_of(Shader *s, Pointer pointer)
{
    const Node *node = &s->nodes.at[pointer.node];

    if (pointer.tag)
        return pointer.tag;
    if (pointer.element)
        return word_op_with(s, SpvOpIAdd, pointer.element, tag_of_object(s, target_of(s, node, 0)));
    return u32_id(s->pool, node->target_count ? tag_of_object(s, target_of(s, node, 0)) : 0);
}

Id unit_index(Shader *s, Pointer pointer, uint32_t size)
{
    unsigned shift = (unsigned)__builtin_ctz(size);

    if (pointer.index && pointer.scale % size)
        return word_op_with(s, SpvOpShiftRightLogical, offset_of(s, pointer), shift);
    return scaled_sum(s, pointer.index, pointer.scale / size,
                      (uint32_t)((int32_t)pointer.bytes >> shift));
}

Id bytes_into_unit(Shader *s, Pointer pointer, uint32_t size)
{
    if (pointer.index && pointer.scale % size)
        return word_op_with(s, SpvOpBitwiseAnd, offset_of(s, pointer), size - 1);
    return u32_id(s->pool, pointer.bytes % size);
}

/* A pointer's value is its tag in the high bits plus its signed offset, so that a pointer just
 * before an object compares below it. */
void pointer_to_words(Shader *s, Pointer pointer, Id words[2])
{
    Id offset = offset_of(s, pointer);
    Id tag = tag_of(s, pointer);

    s->interface->uses_pointer_values = true;
    if (s->interface->offset_bits < 32) {
        tag = word_op_with(s, SpvOpShiftLeftLogical, tag, s->interface->offset_bits);
        words[0] = word_op(s, SpvOpIAdd, tag, offset);
        words[1] = u32_id(s->pool, 0);
        return;
    }
    words[0] = offset;
    words[1] = word_op(s, SpvOpIAdd, tag, word_op_with(s, SpvOpShiftRightArithmetic, offset, 31));
}

Pointer pointer_from_words(Shader *s, const Id words[2], uint32_t node)
{
    uint32_t bits = s->interface->offset_bits;

    s->interface->uses_pointer_values = true;
    if (bits < 32) {
        Id raised = word_op_with(s, SpvOpIAdd, words[0], ROOM_BEFORE_OBJECT);
        Id tag = word_op_with(s, SpvOpShiftRightLogical, raised, bits);
        Id base = word_op_with(s, SpvOpShiftLeftLogical, tag, bits);
        return (Pointer){node, word_op(s, SpvOpISub, words[0], base), 1, 0, tag};
    }
    Id borrow = word_op_with(s, SpvOpShiftRightLogical, words[0], 31);
    return (Pointer){node, words[0], 1, 0, word_op(s, SpvOpIAdd, words[1], borrow)};
}

/* The two words of the result. */
static void extended(Shader *s, SpvOp op, Id left, Id right, Id words[2])
{
    Id both = EMIT(s->b, op, struct_type_id(s->pool, WORDS(s->u32, s->u32), false), left, right);

    words[0] = emit_extract(s->b, s->u32, both, 0);
    words[1] = emit_extract(s->b, s->u32, both, 1);
}

/* A device address has 64 bits, and an object may lie across any boundary. */
static Pointer advance_address(Shader *s, Pointer pointer, Id index, uint32_t scale)
{
    Id address[2];
    Id step[2] = {index};
    Id sum[2];

    if (scale == 1)
        step[1] = word_op_with(s, SpvOpShiftRightArithmetic, index, 31);
    else
        extended(s, SpvOpSMulExtended, index, u32_id(s->pool, scale), step);
    pointer_to_words(s, pointer, address);
    extended(s, SpvOpIAddCarry, address[0], step[0], sum);
    sum[1] = word_op(s, SpvOpIAdd, sum[1], word_op(s, SpvOpIAdd, address[1], step[1]));
    return pointer_from_words(s, sum, pointer.node);
}

uint32_t common_divisor(uint32_t a, uint32_t b)
{
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

Pointer advance_pointer(Shader *s, Pointer pointer, Id index, uint32_t scale)
{
    const Node *node = &s->nodes.at[pointer.node];
    uint32_t count = 0;
    bool is_constant = is_word(s, index, &count);

    if (is_constant && !count)
        return pointer;
    if (node->target_count &&
        target_of(s, node, node->target_count - 1)->kind == OBJECT_DEVICE_MEMORY)
        return advance_address(s, pointer, index, scale);
    if (is_constant) {
        pointer.bytes += count * scale;
    } else if (pointer.index) {
        uint32_t common = common_divisor(pointer.scale, scale);
        Id old = word_op_with(s, SpvOpIMul, pointer.index, pointer.scale / common);
        Id more = word_op_with(s, SpvOpIMul, index, scale / common);
        pointer.index = word_op(s, SpvOpIAdd, old, more);
        pointer.scale = common;
    } else {
        pointer.index = index;
        pointer.scale = scale;
    }
    return pointer;
}

/* The last object takes the default, as device memory must, and so do invalid pointers. */
static void begin_switch(Shader *s, Cases *cases, const Node *node)
{
    Builder *b = s->b;
    uint32_t last = node->target_count - 1;

    cases->first_label = new_label(b);
    for (uint32_t i = 0; i <= last; i++)
        new_label(b);

    Id tag = object_tag_in(s, cases->pointer);
    Word *inst = append_blank(s->arena, &b->code, SpvOpSwitch, 3 + 2 * (size_t)last);
    inst[1] = tag;
    inst[2] = cases->first_label + last;
    for (uint32_t i = 0; i < last; i++) {
        inst[3 + 2 * i] = tag_of_object(s, target_of(s, node, i));
        inst[4 + 2 * i] = cases->first_label + i;
    }
    begin_block(b, cases->first_label);
}

bool next_case(Shader *s, Cases *cases)
{
    const Node *node = &s->nodes.at[cases->pointer.node];

    if (node->target_count > 1 && !cases->next) {
        begin_switch(s, cases, node);
    } else if (node->target_count > 1) {
        append_words(s->arena, &cases->incoming, WORDS(cases->value, s->b->block));
        jump(s->b, cases->first_label + node->target_count, cases->first_label + cases->next);
    }
    if (cases->next < node->target_count) {
        cases->object = target_of(s, node, cases->next++);
        return true;
    }
    if (cases->type && !node->target_count)
        cases->value = null_id(s->pool, cases->type);
    else if (cases->type && node->target_count > 1)
        cases->value =
            emit_value(s->b, SpvOpPhi, cases->type, cases->incoming.at, cases->incoming.count);
    return false;
}
