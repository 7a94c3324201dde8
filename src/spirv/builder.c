#include "spirv/builder.h"

void builder_init(Builder *b, Pool *pool)
{
    *b = (Builder){.pool = pool, .arena = pool->arena};
}

static bool may_be_spec_constant(SpvOp op)
{
    return (op >= SpvOpConvertFToU && op <= SpvOpBitcast && op != SpvOpGenericCastToPtrExplicit) ||
           (op >= SpvOpSNegate && op <= SpvOpFMod) ||
           (op >= SpvOpLogicalEqual && op <= SpvOpSLessThanEqual) ||
           (op >= SpvOpShiftRightLogical && op <= SpvOpNot) || op == SpvOpVectorShuffle ||
           op == SpvOpCompositeExtract || op == SpvOpCompositeInsert || op == SpvOpAccessChain ||
           op == SpvOpInBoundsAccessChain || op == SpvOpPtrAccessChain ||
           op == SpvOpInBoundsPtrAccessChain || op == SpvOpUntypedPtrAccessChainKHR ||
           op == SpvOpUntypedInBoundsPtrAccessChainKHR;
}

Id emit_spec_constant(Builder *b, SpvOp op, Id type, const Word *operands, size_t count)
{
    uint32_t start = b->pool->draft.count;

    if (!may_be_spec_constant(op))
        fail(b->arena->failure,
             "the initialiser needs %s, which SPIR-V cannot apply to constants; "
             "compute the value in a kernel",
             find_instruction(op)->name);
    Word *instruction = append_blank(b->arena, &b->pool->draft, SpvOpSpecConstantOp, 4 + count);
    memcpy(instruction + 1, (Word[]){type, SELF, op}, 3 * sizeof(Word));
    memcpy(instruction + 4, operands, count * sizeof(Word));
    return intern_draft(b->pool, start);
}

static Id emit_with_head(Builder *b, SpvOp op, Id type, const Word *head, size_t head_count,
                         const Word *operands, size_t count)
{
    uint32_t start = b->code.count;
    Id result = emit_value(b, op, type, head, head_count);
    size_t length = 3 + head_count + count;

    if (length > MAX_INSTRUCTION_WORDS)
        fail_too_long(b->arena, op, length);
    append_words(b->arena, &b->code, operands, count);
    b->code.at[start] += (Word)count << SpvWordCountShift;
    return result;
}

Id emit_extended(Builder *b, ExtendedSet set, Word instruction, Id type, const Word *operands,
                 size_t count)
{
    Id set_id = extended_set_id(b->pool, set);
    return emit_with_head(b, SpvOpExtInst, type, WORDS(set_id, instruction), operands, count);
}

Id emit_call(Builder *b, Id function, const Id *arguments, size_t count)
{
    Id result_type = definition_of(b->pool, type_of_id(b, function))[2];
    return emit_with_head(b, SpvOpFunctionCall, result_type, WORDS(function), arguments, count);
}

Id emit_composite(Builder *b, Id type, const Id *members, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_local(members[i]) || opcode_of(definition_of(b->pool, members[i])) == SpvOpSymbol)
            return emit_value(b, SpvOpCompositeConstruct, type, members, count);
    return count ? composite_id(b->pool, type, members, count) : null_id(b->pool, type);
}

Id emit_extract(Builder *b, Id type, Id composite, uint32_t index)
{
    const Word *constant = definition_of(b->pool, is_local(composite) ? 0 : composite);
    SpvOp kind = opcode_of(definition_of(b->pool, type));

    switch (opcode_of(constant)) {
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: return constant[3 + index];
    case SpvOpUndef: return undef_id(b->pool, type);
    case SpvOpConstantNull:
        return kind >= SpvOpTypeBool && kind <= SpvOpTypeFloat ? constant_id(b->pool, type, 0)
                                                               : null_id(b->pool, type);
    default: return EMIT(b, SpvOpCompositeExtract, type, composite, index);
    }
}

Id emit_variable(Builder *b, Id pointee)
{
    Id type = pointer_type_id(b->pool, SpvStorageClassFunction, pointee);
    Id result = new_local(b, type);
    bool untyped = b->pool->untyped_pointers;

    if (++b->variable_count > MAX_LOCAL_VARIABLES)
        fail(b->arena->failure, "there are more than %d local variables, which is SPIR-V's limit",
             MAX_LOCAL_VARIABLES);
    append_instruction(b->arena, &b->variables, untyped ? SpvOpUntypedVariableKHR : SpvOpVariable,
                       (Word[]){type, result, SpvStorageClassFunction, pointee}, untyped ? 4 : 3);
    map_put(b->arena, &b->pointer_casts, pair_key(result, 0), result);
    return result;
}

Id emit_pointer_cast(Builder *b, Id pointer, Id type)
{
    if (type_of_id(b, pointer) == type)
        return pointer;
    if (!is_local(pointer) && opcode_of(definition_of(b->pool, pointer)) == SpvOpConstantNull)
        return null_id(b->pool, type);
    if (b->in_initialiser)
        return EMIT(b, SpvOpBitcast, type, pointer);

    bool serves_all_blocks =
        pointer < b->parameters_end || map_get(&b->pointer_casts, pair_key(pointer, 0));
    Id cast = map_get(&b->pointer_casts, pair_key(pointer, type));
    if (cast && (serves_all_blocks || cast < b->entry_block_end || cast >= b->block_start))
        return cast;
    cast = new_local(b, type);
    append_instruction(b->arena, serves_all_blocks ? &b->first_casts : &b->code, SpvOpBitcast,
                       WORDS(type, cast, pointer));
    map_put(b->arena, &b->pointer_casts, pair_key(pointer, type), cast);
    return cast;
}

void emit_name(Builder *b, Id id, const char *name)
{
    /* A name means nothing, so one that no instruction can hold is dropped. */
    if (*name && strlen(name) < (MAX_INSTRUCTION_WORDS - 2) * sizeof(Word))
        append_with_string(b->arena, &b->code, SpvOpName, WORDS(id), name, nullptr, 0);
}

void need_capability(Builder *b, SpvCapability capability)
{
    EMIT_VOID(b, SpvOpCapability, capability);
}

void need_extension(Builder *b, Extension extension)
{
    append_with_string(b->arena, &b->code, SpvOpExtension, nullptr, 0, extension_names[extension],
                       nullptr, 0);
}

void need_version(Builder *b, Version version)
{
    EMIT_VOID(b, SpvOpRequireVersion, version);
}

void begin_block(Builder *b, Id label)
{
    EMIT_VOID(b, SpvOpLabel, label);
    b->block = label;
    b->block_start = LOCAL | b->local_types.count;
    if (!b->variables_position)
        b->variables_position = b->code.count;
    else if (!b->entry_block_end)
        b->entry_block_end = b->block_start;
}

void jump(Builder *b, Id target, Id next)
{
    EMIT_VOID(b, SpvOpBranch, target);
    begin_block(b, next);
}

void branch(Builder *b, Id condition, Id if_true, Id if_false, Id next)
{
    EMIT_VOID(b, SpvOpBranchConditional, condition, if_true, if_false);
    begin_block(b, next);
}

Phi emit_phi(Builder *b, Id type, size_t predecessors)
{
    Phi phi = {new_local(b, type), b->code.count + 3};
    Word *instruction = append_blank(b->arena, &b->code, SpvOpPhi, 3 + 2 * predecessors);

    instruction[1] = type;
    instruction[2] = phi.id;
    return phi;
}

void add_incoming(Builder *b, Phi *phi, Id value, Id block)
{
    b->code.at[phi->next_position++] = value;
    b->code.at[phi->next_position++] = block;
}

void begin_code(Builder *b)
{
    b->code.count = b->variables.count = b->first_casts.count = b->local_types.count = 0;
    b->variables_position = b->variable_count = b->entry_block_end = b->parameters_end = 0;
    map_clear(&b->pointer_casts);
    new_local(b, 0);
}

void begin_function(Builder *b, Id function_type, SpvFunctionControlMask control)
{
    const Word *type = definition_of(b->pool, function_type);

    begin_code(b);
    EMIT_VOID(b, SpvOpFunction, type[2], SELF, control, function_type);
    for (uint32_t i = 3; i < length_of(type); i++)
        emit_value(b, SpvOpFunctionParameter, type[i], nullptr, 0);
    b->parameters_end = LOCAL | b->local_types.count;
}

Id parameter_id(uint32_t index)
{
    return SELF + 1 + index;
}

Code end_code(Builder *b)
{
    append_words(b->arena, &b->variables, b->first_casts.at, b->first_casts.count);

    uint32_t head = b->variables_position;
    uint32_t count = b->code.count + b->variables.count;
    Word *words = arena_alloc(b->arena, count * sizeof(Word));

    memcpy(words, b->code.at, head * sizeof(Word));
    if (b->variables.count)
        memcpy(words + head, b->variables.at, b->variables.count * sizeof(Word));
    memcpy(words + head + b->variables.count, b->code.at + head,
           (b->code.count - head) * sizeof(Word));
    return (Code){b->pool, words, count, b->local_types.count};
}

Code end_function(Builder *b)
{
    emit_void(b, SpvOpFunctionEnd, nullptr, 0);
    return end_code(b);
}

bool begin_helper(Builder *b, Helper *helper, Id function_type, const char *name, const Word *key,
                  size_t key_count)
{
    static const Code under_construction;
    Pool *pool = b->pool;
    uint32_t start = pool->draft.count;

    append_with_string(b->arena, &pool->draft, SpvOpHelper, WORDS(function_type, SELF), name, key,
                       key_count);
    helper->id = intern_draft(pool, start);
    if (pool->entries.at[helper->id].body)
        return false;

    pool->entries.at[helper->id].body = &under_construction;
    helper->caller = *b;
    builder_init(b, pool);
    /* No OpName: OpenCL runtimes take functions that share a name for one function. */
    begin_function(b, function_type, SpvFunctionControlMaskNone);
    begin_block(b, new_label(b));
    return true;
}

void end_helper(Builder *b, Helper *helper)
{
    Code body = end_function(b);

    b->pool->entries.at[helper->id].body = arena_copy(b->arena, &body, sizeof body);
    *b = helper->caller;
}
