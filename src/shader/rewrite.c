/* Rewrites a function of the flat dialect. Ids and blocks stay, and what involves no memory is
 * copied. A pointer that is made by offsetting or casting exists only as a Pointer, until a use
 * needs it. Any other keeps its id, which now holds its offset, or its offset and tag. */
#include "shader/lowering.h"

/* A phi's operand, which is worked out at the end of the block that it comes from. */
typedef struct Incoming {
    const Word *phi;
    uint32_t position, next;
    Id value, block;
} Incoming;

typedef struct Rewriter {
    Vec(Pointer) pointers; /* by local id */
    Words links;           /* by local id: a label's first Incoming, or where a phi was written */
    Vec(Incoming) incomings;
    Id label;                /* of the flat block in hand */
    uint32_t first_position; /* of what the instruction in hand has become */
} Rewriter;

static uint32_t node_of(const Shader *s, Id id)
{
    return s->function->nodes[id ^ LOCAL];
}

static bool is_handled_as_pointer(const Shader *s, Id id)
{
    return is_pointer_or_handle(s, flat_type_of(s, id));
}

static Id carrier_type(const Shader *s, Id type, uint32_t node)
{
    return is_pointer_or_handle(s, type) && !s->nodes.at[node].needs_tag ? s->u32
                                                                         : lowered_type(s, type);
}

/* ---- Operands */

static Pointer constant_pointer(Shader *s, Id id)
{
    uint32_t offset = 0;

    switch (opcode_of(definition_of(s->pool, id))) {
    case SpvOpUndef: return (Pointer){};
    case SpvOpConstantNull: return (Pointer){NOWHERE};
    case SpvOpConstantSampler:
        return pointer_into(object_of_resource(s, literal_sampler(s, id), OBJECT_HANDLE), 0);
    default: {
        const Object *object = object_of_variable(s, id, &offset);
        return pointer_into(object, offset);
    }
    }
}

static Pointer uncarry(Shader *s, Id value, uint32_t node)
{
    Pointer pointer = {node, value, 1};

    if (type_of_id(s->b, value) == s->u32)
        return pointer;
    pointer.index = emit_extract(s->b, s->u32, value, 0);
    pointer.tag = s->nodes.at[node].needs_tag ? emit_extract(s->b, s->u32, value, 1) : 0;
    return pointer;
}

/* One that exists only as a Pointer has no type in the new function. */
Pointer pointer_of(Shader *s, Id id)
{
    if (!is_local(id))
        return constant_pointer(s, id);
    return type_of_id(s->b, id) ? uncarry(s, id, node_of(s, id))
                                : s->rewriter->pointers.at[id ^ LOCAL];
}

static Id carry(Shader *s, Pointer pointer, Id type)
{
    Id offset = offset_of(s, pointer);
    return type == s->u32 ? offset : emit_composite(s->b, type, WORDS(offset, tag_of(s, pointer)));
}

static Id value_as(Shader *s, Id id, Id type);

static Id lowered_constant(Shader *s, Id id, Id type)
{
    const Word *constant = definition_of(s->pool, id);
    uint32_t count = length_of(constant) - 3;

    switch (opcode_of(constant)) {
    case SpvOpUndef: return undef_id(s->pool, type);
    case SpvOpConstantNull: return null_id(s->pool, type);
    case SpvOpConstant: return constant_id(s->pool, type, constant[3]);
    default: break;
    }

    Id *members = NEW(s->arena, Id, count + 1);
    for (uint32_t i = 0; i < count; i++)
        members[i] =
            value_as(s, constant[3 + i], lowered_type(s, flat_type_of(s, constant[3 + i])));
    return composite_id(s->pool, type, members, count);
}

/* `type` is the lowered one, or for a pointer either carrier. */
static Id value_as(Shader *s, Id id, Id type)
{
    if (type_of_id(s->b, id) == type)
        return id;
    return is_handled_as_pointer(s, id) ? carry(s, pointer_of(s, id), type)
                                        : lowered_constant(s, id, type);
}

static Id value_of(Shader *s, Id id)
{
    return value_as(s, id, lowered_type(s, flat_type_of(s, id)));
}

/* ---- Results */

static void define_pointer(Shader *s, Id id, Pointer pointer)
{
    s->b->local_types.at[id ^ LOCAL] = 0;
    s->rewriter->pointers.at[id ^ LOCAL] = pointer;
}

/* The last instruction takes the id if it made the value. */
void define_result(Shader *s, Id id, Id value)
{
    Words *code = &s->b->code;
    Word *last = nullptr;

    for (uint32_t i = s->rewriter->first_position; i < code->count; i += length_of(last))
        last = code->at + i;
    s->b->local_types.at[id ^ LOCAL] = type_of_id(s->b, value);
    if (last && has_typed_result(s, opcode_of(last)) && last[2] == value)
        last[2] = id;
    else
        EMIT_VOID(s->b, SpvOpCopyObject, type_of_id(s->b, value), id, value);
}

Word *copy_flat(Shader *s, const Word *inst)
{
    Words *code = &s->b->code;

    append_words(s->arena, code, inst, length_of(inst));
    return code->at + code->count - length_of(inst);
}

/* A copy whose operands from `first` to `end` are lowered values. */
static void copy_with_values(Shader *s, const Word *inst, uint32_t first, uint32_t end)
{
    Word *words = arena_copy(s->arena, inst, length_of(inst) * sizeof(Word));

    for (uint32_t i = first; i < end; i++)
        words[i] = value_of(s, inst[i]);
    words[1] = s->b->local_types.at[inst[2] ^ LOCAL] = lowered_type(s, inst[1]);
    copy_flat(s, words);
}

/* ---- Memory */

static Id load_value(Shader *s, Place place, Id type)
{
    Id words[2] = {};

    if (!is_pointer_or_handle(s, type))
        return load_from(s, place, type);
    load_words(s, place, s->interface->pointer_size, words);
    return carry(s, pointer_from_words(s, words, NOWHERE), s->u32_pair);
}

/* An alloca that was traced like a phi holds its pointer as a phi does. */
static bool rewrite_kept_pointer(Shader *s, const Word *inst, const Access *access)
{
    uint32_t node = is_local(access->pointer) ? node_of(s, access->pointer) : 0;
    Object *object = &s->objects.at[s->nodes.at[node].object];

    if (!object->contents || object->is_address_taken)
        return false;

    Id type = carrier_type(s, access->type, object->contents);
    if (!object->variable) {
        object->variable = emit_variable(s->b, type);
        emit_name(s->b, object->variable, object->name);
    }
    if (access->value)
        EMIT_VOID(s->b, SpvOpStore, object->variable, value_as(s, access->value, type));
    else
        define_result(s, inst[2], EMIT(s->b, SpvOpLoad, type, object->variable));
    return true;
}

static void rewrite_access(Shader *s, const Word *inst, const Access *access)
{
    if (rewrite_kept_pointer(s, inst, access))
        return;

    bool stores_pointer = access->value && is_pointer_or_handle(s, access->type);
    Id value = access->value && !stores_pointer ? value_of(s, access->value) : 0;
    Cases cases = {pointer_of(s, access->pointer),
                   access->value ? 0 : lowered_type(s, access->type)};
    Id words[2];

    if (stores_pointer)
        pointer_to_words(s, pointer_of(s, access->value), words);
    while (next_case(s, &cases)) {
        Place place = {cases.object, cases.pointer, access->alignment, access->flags & VOLATILE};
        if (access->is_atomic)
            cases.value = atomic_on(s, place, inst, access);
        else if (stores_pointer)
            store_words(s, place, s->interface->pointer_size, words);
        else if (value)
            store_to(s, place, access->type, value);
        else
            cases.value = load_value(s, place, access->type);
    }
    if (cases.type)
        define_result(s, inst[2], cases.value);
}

/* ---- Conversions and comparisons */

static Id integer_from_words(Shader *s, Id type, const Id words[2])
{
    if (flat_size_of(s, type) < 8)
        return lowered_type(s, type) == s->u32 ? words[0]
                                               : EMIT(s->b, SpvOpUConvert, type, words[0]);

    Id pair = emit_composite(s->b, s->u32_pair, words, 2);
    return type == s->u32_pair ? pair : EMIT(s->b, SpvOpBitcast, type, pair);
}

static Pointer pointer_from_integer(Shader *s, Id value, uint32_t node)
{
    Id type = type_of_id(s->b, value);
    Id words[2] = {value, u32_id(s->pool, 0)};

    if (flat_size_of(s, type) == 8) {
        value = type == s->u32_pair ? value : EMIT(s->b, SpvOpBitcast, s->u32_pair, value);
        words[0] = emit_extract(s->b, s->u32, value, 0);
        words[1] = emit_extract(s->b, s->u32, value, 1);
    } else if (type != s->u32) {
        words[0] = EMIT(s->b, SpvOpUConvert, s->u32, value);
    }
    return pointer_from_words(s, words, node);
}

static void rewrite_conversion(Shader *s, const Word *inst)
{
    bool from_pointer = is_handled_as_pointer(s, inst[3]);
    bool to_pointer = is_pointer_or_handle(s, inst[1]);
    Id words[2];

    if (from_pointer && to_pointer) {
        define_pointer(s, inst[2], pointer_of(s, inst[3]));
    } else if (from_pointer) {
        pointer_to_words(s, pointer_of(s, inst[3]), words);
        define_result(s, inst[2], integer_from_words(s, inst[1], words));
    } else if (to_pointer) {
        define_pointer(s, inst[2], pointer_from_integer(s, inst[3], node_of(s, inst[2])));
    } else {
        copy_with_values(s, inst, 3, 4);
    }
}

/* A type that the target lacks is a word already, and a load has cleared the rest of that. */
static void rewrite_resize(Shader *s, const Word *inst)
{
    Id value = value_of(s, inst[3]);

    if (type_of_id(s->b, value) == lowered_type(s, inst[1]))
        define_result(s, inst[2], value);
    else
        copy_with_values(s, inst, 3, 4);
}

static void rewrite_equality(Shader *s, const Word *inst)
{
    bool is_equal = opcode_of(inst) == SpvOpPtrEqual;
    SpvOp op = is_equal ? SpvOpIEqual : SpvOpINotEqual;
    Pointer left = pointer_of(s, inst[3]);
    Pointer right = pointer_of(s, inst[4]);
    Id offset = offset_of(s, left);
    Id result = EMIT(s->b, op, s->boolean, offset, offset_of(s, right));
    Id tags[2] = {tag_of(s, left)};

    tags[1] = tag_of(s, right);
    if (tags[0] != tags[1])
        result = EMIT(s->b, is_equal ? SpvOpLogicalAnd : SpvOpLogicalOr, s->boolean, result,
                      EMIT(s->b, op, s->boolean, tags[0], tags[1]));
    define_result(s, inst[2], result);
}

static Pointer select_pointer(Shader *s, Id condition, Pointer yes, Pointer no, uint32_t node)
{
    Id offsets[2] = {offset_of(s, yes)};
    Pointer result = {node, .scale = 1};

    offsets[1] = offset_of(s, no);
    result.index = EMIT(s->b, SpvOpSelect, s->u32, condition, offsets[0], offsets[1]);
    if (s->nodes.at[node].needs_tag)
        result.tag = EMIT(s->b, SpvOpSelect, s->u32, condition, tag_of(s, yes), tag_of(s, no));
    return result;
}

static SpvStorageClass opencl_storage_of(const Object *object)
{
    if (object->kind == OBJECT_PRIVATE)
        return SpvStorageClassFunction;
    return object->storage == SpvStorageClassWorkgroup ? SpvStorageClassWorkgroup
                                                       : SpvStorageClassCrossWorkgroup;
}

/* to_global and its like. */
static void rewrite_checked_cast(Shader *s, const Word *inst)
{
    Cases cases = {pointer_of(s, inst[3]), s->boolean};

    while (next_case(s, &cases))
        cases.value = constant_id(s->pool, s->boolean, opencl_storage_of(cases.object) == inst[4]);
    define_pointer(
        s, inst[2],
        select_pointer(s, cases.value, cases.pointer, (Pointer){NOWHERE}, node_of(s, inst[2])));
}

static void rewrite_fence_query(Shader *s, const Word *inst)
{
    Cases cases = {pointer_of(s, inst[3]), s->u32};

    while (next_case(s, &cases))
        cases.value = u32_id(s->pool, opencl_storage_of(cases.object) == SpvStorageClassWorkgroup
                                          ? SpvMemorySemanticsWorkgroupMemoryMask
                                          : SpvMemorySemanticsCrossWorkgroupMemoryMask);
    define_result(s, inst[2], cases.value);
}

/* ---- HLSL resources */

static void rewrite_resource_handle(Shader *s, const Word *inst)
{
    Pointer pointer = pointer_of(s, inst[3]);

    if (is_descriptor_array(target_of(s, &s->nodes.at[pointer.node], 0)))
        pointer.element = inst[4];
    define_pointer(s, inst[2], pointer);
}

static void rewrite_resource_length(Shader *s, const Word *inst)
{
    Cases cases = {pointer_of(s, inst[3]), s->u32};

    while (next_case(s, &cases))
        cases.value = resource_length(s, (Place){cases.object, cases.pointer}, inst[4]);
    define_result(s, inst[2], cases.value);
}

/* ---- Control flow */

static void rewrite_call(Shader *s, const Word *inst)
{
    Id callee = function_of(s, inst[3])->lowered;
    const Word *signature = definition_of(s->pool, type_of_id(s->b, callee));
    Id arguments[MAX_PARAMETERS];

    for (uint32_t i = 4; i < length_of(inst); i++)
        arguments[i - 4] = value_as(s, inst[i], signature[i - 1]);
    define_result(s, inst[2], emit_call(s->b, callee, arguments, length_of(inst) - 4));
}

static void list_incomings(Shader *s)
{
    Rewriter *r = s->rewriter;

    r->incomings.count = 0;
    PUSH(s->arena, &r->incomings, {});
    FOR_EACH (phi, &s->function->phis) {
        s->b->local_types.at[(*phi)[2] ^ LOCAL] = carrier_type(s, (*phi)[1], node_of(s, (*phi)[2]));
        for (uint32_t i = 3; i < length_of(*phi); i += 2) {
            uint32_t *first = &r->links.at[(*phi)[i + 1] ^ LOCAL];
            PUSH(s->arena, &r->incomings, {*phi, i, *first});
            *first = r->incomings.count - 1;
        }
    }
}

/* At the merge instruction or terminator, whichever comes first. */
static void end_flat_block(Shader *s)
{
    Rewriter *r = s->rewriter;
    uint32_t *first = &r->links.at[r->label ^ LOCAL];

    for (; *first; *first = r->incomings.at[*first].next) {
        Incoming *incoming = &r->incomings.at[*first];
        incoming->value =
            value_as(s, incoming->phi[incoming->position], type_of_id(s->b, incoming->phi[2]));
        incoming->block = s->b->block;
    }
}

static void finish_phis(Shader *s)
{
    Rewriter *r = s->rewriter;

    for (uint32_t i = 1; i < r->incomings.count; i++) {
        const Incoming *incoming = &r->incomings.at[i];
        Word *phi = s->b->code.at + r->links.at[incoming->phi[2] ^ LOCAL];
        phi[1] = type_of_id(s->b, incoming->phi[2]);
        phi[incoming->position] = incoming->value;
        phi[incoming->position + 1] = incoming->block;
    }
}

/* An entry point has no parameters: each is the one object that was bound to it. */
static void rewrite_header(Shader *s, const Word *inst)
{
    const Word *flat = definition_of(s->pool, inst[4]);
    uint32_t count = s->function == s->entry ? 0 : length_of(flat) - 3;
    Id result = carrier_type(s, flat[2], node_of(s, SELF));
    Id parameters[MAX_PARAMETERS];

    for (uint32_t i = 0; i < count; i++)
        parameters[i] = carrier_type(s, flat[3 + i], node_of(s, parameter_id(i)));
    EMIT_VOID(s->b, SpvOpFunction, result, SELF, inst[3],
              function_type_id(s->pool, result, parameters, count));
    s->b->local_types.at[0] = result;
    for (uint32_t i = 0; i < count; i++) {
        EMIT_VOID(s->b, SpvOpFunctionParameter, parameters[i], parameter_id(i));
        s->b->local_types.at[parameter_id(i) ^ LOCAL] = parameters[i];
    }
    for (uint32_t i = count; i < length_of(flat) - 3; i++)
        define_pointer(s, parameter_id(i), (Pointer){node_of(s, parameter_id(i))});
}

/* ---- Instructions */

static bool describes_pointer(const Shader *s, const Word *inst)
{
    if (!is_local(inst[1]) || inst[1] == SELF)
        return false;

    const Word *described = flat_definition(s, inst[1]);
    return opcode_of(described) != SpvOpLabel && s->types[described[1]].holds_pointer;
}

/* False for an instruction that stays as it is. */
static bool rewrite_structure(Shader *s, const Word *inst)
{
    switch ((Word)opcode_of(inst)) {
    case SpvOpFunction: rewrite_header(s, inst); return true;
    case SpvOpLabel: begin_block(s->b, s->rewriter->label = inst[1]); return true;
    case SpvOpLine: s->line = inst; return false;
    case SpvOpName:
    case SpvOpDecorate: return describes_pointer(s, inst);
    case SpvOpEntryPoint:
        if (inst[1] == SpvExecutionModelKernel)
            declare_entry_point(s);
        return inst[1] == SpvExecutionModelKernel;
    case SpvOpFunctionParameter:
    case SpvOpSampledImage:
    case SpvOpCopyMemorySized:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop: return true;
    case SpvOpFunctionCall: rewrite_call(s, inst); return true;
    case SpvOpReturnValue:
        EMIT_VOID(s->b, SpvOpReturnValue, value_as(s, inst[1], type_of_id(s->b, SELF)));
        return true;
    case SpvOpPhi:
        s->rewriter->links.at[inst[2] ^ LOCAL] = s->b->code.count;
        copy_flat(s, inst);
        return true;
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge:
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpSwitch64: end_flat_block(s); return false;
    case SpvOpFunctionEnd: finish_phis(s); return true;
    default: return false;
    }
}

static void rewrite_provided(Shader *s, const Word *inst)
{
    if (is_pointer_type(s->pool, inst[1]))
        define_pointer(s, inst[2], (Pointer){node_of(s, inst[2])});
    else
        define_result(s, inst[2], provided_value(s, inst));
}

static void rewrite_select(Shader *s, const Word *inst)
{
    if (!is_pointer_or_handle(s, inst[1])) {
        copy_with_values(s, inst, 4, 6);
        return;
    }
    Pointer yes = pointer_of(s, inst[4]);
    define_pointer(s, inst[2],
                   select_pointer(s, inst[3], yes, pointer_of(s, inst[5]), node_of(s, inst[2])));
}

static bool rewrite_value(Shader *s, const Word *inst)
{
    switch ((Word)opcode_of(inst)) {
    case SpvOpUntypedVariableKHR:
        define_pointer(s, inst[2],
                       pointer_into(&s->objects.at[s->nodes.at[node_of(s, inst[2])].object], 0));
        break;
    case SpvOpUntypedPtrAccessChainKHR:
        define_pointer(
            s, inst[2],
            advance_pointer(s, pointer_of(s, inst[4]), inst[5], (uint32_t)s->types[inst[3]].size));
        break;
    case SpvOpBitcast:
    case SpvOpCopyObject:
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr: rewrite_conversion(s, inst); break;
    case SpvOpUConvert: rewrite_resize(s, inst); break;
    case SpvOpGenericCastToPtrExplicit: rewrite_checked_cast(s, inst); break;
    case SpvOpGenericPtrMemSemantics: rewrite_fence_query(s, inst); break;
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual: rewrite_equality(s, inst); break;
    case SpvOpSelect: rewrite_select(s, inst); break;
    case SpvOpUndef: copy_with_values(s, inst, 0, 0); break;
    case SpvOpCompositeExtract: copy_with_values(s, inst, 3, 4); break;
    case SpvOpCompositeInsert: copy_with_values(s, inst, 3, 5); break;
    case SpvOpCompositeConstruct: copy_with_values(s, inst, 3, length_of(inst)); break;
    case SpvOpProvided: rewrite_provided(s, inst); break;
    case SpvOpResourceHandle: rewrite_resource_handle(s, inst); break;
    case SpvOpResourceLength: rewrite_resource_length(s, inst); break;
    case SpvOpPrintfFormat: define_result(s, inst[2], printf_format_number(s, inst)); break;
    default: return false;
    }
    return true;
}

static void rewrite_instruction(Shader *s, const Word *inst)
{
    Access access;

    s->rewriter->first_position = s->b->code.count;
    if (rewrite_structure(s, inst) || rewrite_value(s, inst))
        return;
    if (decode_access(s, inst, &access)) {
        rewrite_access(s, inst, &access);
    } else if (image_position(opcode_of(inst))) {
        rewrite_image_instruction(s, inst);
    } else {
        if (has_typed_result(s, opcode_of(inst)))
            s->b->local_types.at[inst[2] ^ LOCAL] = inst[1];
        copy_flat(s, inst);
    }
}

Code lower_function(Shader *s, Function *function)
{
    Rewriter *r = s->rewriter = s->rewriter ? s->rewriter : NEW(s->arena, Rewriter, 1);
    const Code *code = function->code;

    s->function = function;
    s->line = nullptr;
    begin_code(s->b);
    RESERVE(s->arena, &s->b->local_types, code->local_count);
    RESERVE(s->arena, &r->pointers, code->local_count);
    RESERVE(s->arena, &r->links, code->local_count);
    s->b->local_types.count = code->local_count;
    memset(r->links.at, 0, code->local_count * sizeof(Word));
    list_incomings(s);
    FOR_EACH_INSTRUCTION (inst, code->words, code->count)
        rewrite_instruction(s, inst);
    return end_function(s->b);
}
