/* Builds the sparse graph of where pointers flow.
 *
 * A pointer that is only offset or cast shares its source's node. Memory is not modelled: all
 * pointers of a type that are stored flow into one node, and those that are loaded or made from
 * integers come from it. Every pointer that becomes bits reaches those nodes through `escaped`. */
#include "shader/trace.h"

static uint32_t new_node(Shader *s)
{
    PUSH(s->arena, &s->nodes, {});
    return s->nodes.count - 1;
}

static void flow_of(Shader *s, uint32_t from, uint32_t to, uint32_t kinds)
{
    if (!from || from == to)
        return;
    PUSH(s->arena, &s->tracer->edges, {to, s->nodes.at[from].first_edge, kinds});
    s->nodes.at[from].first_edge = s->tracer->edges.count - 1;
}

static void flow(Shader *s, uint32_t from, uint32_t to)
{
    flow_of(s, from, to, ALL_KINDS);
}

/* ---- Objects */

static Object *add_object(Shader *s, Object object)
{
    object.node = new_node(s);
    object.pack = s->nodes.at[object.node].object = s->objects.count;
    if (object.kind >= PACKED_KINDS) {
        object.bit = s->tracer->resources.count;
        PUSH(s->arena, &s->tracer->resources, s->objects.count);
    }
    PUSH(s->arena, &s->objects, object);
    return &s->objects.at[object.pack];
}

Object *object_of_resource(Shader *s, Resource *resource, ObjectKind kind)
{
    uint32_t index = map_get(&s->known_objects, pointer_key(resource));

    s->function->depends_on_kernel = true;
    if (index)
        return &s->objects.at[index];
    map_put(s->arena, &s->known_objects, pointer_key(resource), s->objects.count);
    return add_object(s, (Object){kind, resource->name, .resource = resource});
}

static ObjectKind kind_of_variable(const Variable *variable)
{
    if (variable->resource && variable->resource->texel.format)
        return OBJECT_TEXELS;
    if (variable->resource)
        return variable->resource->kind == RESOURCE_STORAGE_BUFFER ? OBJECT_BUFFER : OBJECT_BLOCK;
    if (variable->storage == SpvStorageClassInput || variable->storage == SpvStorageClassOutput)
        return OBJECT_STAGE;
    if (variable->storage == SpvStorageClassWorkgroup)
        return OBJECT_WORKGROUP;
    return variable->is_constant ? OBJECT_CONSTANT : OBJECT_PRIVATE;
}

Object *object_of_variable(Shader *s, Id id, uint32_t *offset)
{
    Variable *variable = variable_of(s, id);
    ObjectKind kind = kind_of_variable(variable);

    *offset = variable->buffer_offset;
    if (variable->in_buffer)
        return object_of_resource(s, &s->interface->variables, OBJECT_BUFFER);
    if (variable->is_dynamic)
        return object_of_resource(s, dynamic_local_memory(s), OBJECT_LOCAL_ARGUMENT);
    s->function->depends_on_kernel |= kind != OBJECT_STAGE;
    if (variable->kernel != s->kernel_number) {
        variable->kernel = s->kernel_number;
        variable->object = s->objects.count;
        add_object(s, (Object){kind, variable->name, variable, variable->resource,
                               .size = variable->size, .alignment = variable->alignment,
                               .owner = MIXED});
    }
    return &s->objects.at[variable->object];
}

Resource *literal_sampler(const Shader *s, Id constant)
{
    LiteralSampler *sampler = s->interface->samplers.at;

    while (sampler->constant != definition_of(s->pool, constant))
        sampler++;
    return &sampler->resource;
}

static uint32_t merge_id(uint32_t known, uint32_t more)
{
    return !known || !more || known == more ? known | more : MIXED;
}

void merge_usage(Usage *usage, const Usage *more)
{
    *usage = (Usage){merge_id(usage->type, more->type), merge_id(usage->lane, more->lane),
                     merge_id(usage->function, more->function), usage->flags | more->flags};
}

/* ---- The graph */

uint32_t kinds_in_reach(const Shader *s, Id type)
{
    if (!is_pointer_type(s->pool, type))
        return 0;
    switch (storage_of(s->pool, type)) {
    case SpvStorageClassPrivate: return 1 << OBJECT_PRIVATE;
    case SpvStorageClassWorkgroup: return 1 << OBJECT_WORKGROUP | 1 << OBJECT_LOCAL_ARGUMENT;
    case SpvStorageClassFunction: /* C and Rust keep everything in address space 0 */
        return ALL_KINDS ^ 1 << OBJECT_HANDLE ^ 1 << OBJECT_DEVICE_MEMORY;
    case SpvStorageClassGeneric: return ALL_KINDS ^ 1 << OBJECT_HANDLE;
    default:
        return 1 << OBJECT_CONSTANT | 1 << OBJECT_BUFFER | 1 << OBJECT_BLOCK |
               1 << OBJECT_DEVICE_MEMORY;
    }
}

/* The pointers of a type that are in memory. */
static uint32_t memory_node(Shader *s, Id type)
{
    uint32_t node = map_get(&s->tracer->memory_nodes, type);

    s->function->depends_on_kernel = true;
    if (node)
        return node;
    map_put(s->arena, &s->tracer->memory_nodes, type, node = new_node(s));
    flow(s, NOWHERE, node);
    flow(s, node, s->escaped);
    flow_of(s, s->escaped, node, kinds_in_reach(s, type));
    return node;
}

static uint32_t node_of_constant(Shader *s, Id id)
{
    const Word *constant = definition_of(s->pool, id);
    uint32_t offset = 0;

    switch (opcode_of(constant)) {
    case SpvOpUndef: return 0;
    case SpvOpConstantSampler:
        return object_of_resource(s, literal_sampler(s, id), OBJECT_HANDLE)->node;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: {
        uint32_t node = new_node(s);
        for (uint32_t i = 3; i < length_of(constant); i++)
            if (s->types[flat_type_of(s, constant[i])].holds_pointer)
                flow(s, node_of_constant(s, constant[i]), node);
        return node;
    }
    case SpvOpConstantNull: return NOWHERE;
    default: return object_of_variable(s, id, &offset)->node;
    }
}

static uint32_t node_of(Shader *s, Id id)
{
    if (is_local(id))
        return s->function->nodes[id ^ LOCAL];
    return s->types[flat_type_of(s, id)].holds_pointer ? node_of_constant(s, id) : 0;
}

/* For any use but to load or store the one pointer that an alloca holds. */
static uint32_t use(Shader *s, Id id)
{
    uint32_t node = node_of(s, id);

    s->objects.at[s->nodes.at[node].object].is_address_taken = true;
    return node;
}

static void define(Shader *s, Id id, uint32_t node)
{
    s->function->nodes[id ^ LOCAL] = node;
}

static void trace_alloca(Shader *s, const Word *inst)
{
    Object object = {OBJECT_PRIVATE, "", .size = flat_size_of(s, inst[4]),
                     .alignment = s->types[inst[4]].alignment, .owner = s->function->number};

    if (is_pointer_or_handle(s, inst[4])) {
        object.contents = new_node(s);
        object.contents_type = inst[4];
    }
    define(s, inst[2], add_object(s, object)->node);
}

/* Names and decorations may come before what they describe, so they are read last. */
static void describe_alloca(Shader *s, const Word *inst)
{
    if (!is_local(inst[1]) || opcode_of(flat_definition(s, inst[1])) != SpvOpUntypedVariableKHR)
        return;

    Object *object = &s->objects.at[s->nodes.at[node_of(s, inst[1])].object];
    if (opcode_of(inst) == SpvOpName)
        object->name = string_at(inst + 2);
    else if (inst[2] == SpvDecorationAlignment)
        object->alignment = MAX(object->alignment, inst[3]);
}

static void add_arrival(Shader *s, const Word *inst, uint32_t holder)
{
    if (kinds_in_reach(s, inst[1]) >> OBJECT_BUFFER & 1)
        PUSH(s->arena, &s->tracer->arrivals, {s->function, inst[2], holder});
}

static bool is_plain_data(const Shader *s, uint32_t node)
{
    const Word *signature = definition_of(s->pool, s->entry->code->words[4]);
    uint32_t count = length_of(signature) - 3;

    return s->function == s->entry && count &&
           node == s->entry->nodes[parameter_id(count - 1) ^ LOCAL];
}

static void receive_pointer(Shader *s, const Word *inst, uint32_t address)
{
    uint32_t node = new_node(s);

    define(s, inst[2], node);
    /* The kernel's own pointers are never among its arguments. */
    flow(s, is_plain_data(s, address) ? NOWHERE : memory_node(s, inst[1]), node);
    if (s->target->device_addresses && kinds_in_reach(s, inst[1]) >> OBJECT_DEVICE_MEMORY & 1)
        flow(s, DEVICE_MEMORY, node);
    else
        add_arrival(s, inst, 0);
}

static Usage usage_of(const Shader *s, const Access *access)
{
    Usage usage = {MIXED, MIXED, s->function->number, access->flags};
    Id type = access->type;
    Id lane = lane_type_of(s, type);

    if (access->is_atomic && access->alignment == 8)
        usage.flags |= WIDE_ATOMIC;
    if (s->types[access->type].holds_pointer)
        return usage;
    if (s->types[access->type].lowered != access->type || access->alignment < flat_size_of(s, lane))
        return usage;
    usage.lane = lane;
    if (lane_count_of(s, type) != 3 && access->alignment >= flat_size_of(s, type))
        usage.type = type;
    return usage;
}

static void trace_access(Shader *s, const Word *inst, const Access *access)
{
    uint32_t address = node_of(s, access->pointer);
    Object *object = &s->objects.at[s->nodes.at[address].object];
    uint32_t contents = object->contents_type == access->type ? object->contents : 0;
    Usage usage = usage_of(s, access);

    object->is_address_taken |= !contents;
    merge_usage(&s->nodes.at[address].usage, &usage);
    if (!s->types[access->type].holds_pointer)
        return;
    if (access->value) {
        uint32_t value = use(s, access->value);
        flow(s, value, contents ? contents : memory_node(s, access->type));
        PUSH(s->arena, &s->tracer->stores, {address, value, s->line});
    } else if (contents) {
        define(s, inst[2], contents);
        add_arrival(s, inst, object->pack);
    } else {
        receive_pointer(s, inst, address);
    }
}

static void note_semantics(Shader *s, Id semantics)
{
    uint64_t bits = 0;

    if (constant_bits(s->pool, semantics, &bits) && !(bits & SpvMemorySemanticsUniformMemoryMask))
        return;
    s->orders_buffers = s->function->depends_on_kernel = true;
}

static void trace_conversion(Shader *s, const Word *inst)
{
    Id source_type = flat_type_of(s, inst[3]);
    bool from_pointer = s->types[source_type].holds_pointer;
    bool to_pointer = s->types[inst[1]].holds_pointer;

    s->function->depends_on_kernel |= from_pointer && !to_pointer;
    if (from_pointer && to_pointer)
        define(s, inst[2], node_of(s, inst[3]));
    else if (from_pointer)
        flow(s, use(s, inst[3]), s->escaped);
    else if (to_pointer && !is_local(inst[3]) && !s->target->device_addresses)
        define(s, inst[2], NOWHERE);
    else if (to_pointer)
        receive_pointer(s, inst, 0);
}

/* Looks through a few insertions for the member, so that a struct does not mix its pointers. */
static uint32_t node_of_member(Shader *s, const Word *extract)
{
    size_t depth = length_of(extract) - 4;
    Id composite = extract[3];

    for (unsigned steps = 0; steps < 32; steps++) {
        const Word *inst = flat_definition(s, composite);
        if (opcode_of(inst) == SpvOpCompositeConstruct)
            return use(s, inst[3 + extract[4]]);
        if (opcode_of(inst) != SpvOpCompositeInsert || length_of(inst) - 5 > depth)
            break;
        if (memcmp(inst + 5, extract + 4, (length_of(inst) - 5) * sizeof(Word)) == 0)
            return use(s, inst[3]);
        composite = inst[4];
    }
    return use(s, composite);
}

/* The result is any of the operands from `first` on that stand `step` words apart. */
static void merge_operands(Shader *s, const Word *inst, uint32_t first, uint32_t end, uint32_t step)
{
    for (uint32_t i = first; i < end; i += step)
        flow(s, use(s, inst[i]), node_of(s, inst[2]));
}

static void trace_call(Shader *s, const Word *inst)
{
    const Function *callee = function_of(s, inst[3]);

    s->function->depends_on_kernel |= callee->depends_on_kernel;
    for (uint32_t i = 4; i < length_of(inst); i++)
        flow(s, use(s, inst[i]), callee->nodes[parameter_id(i - 4) ^ LOCAL]);
    define(s, inst[2], callee->nodes[0]);
}

/* For an instruction whose result holds a pointer. */
static void trace_result(Shader *s, const Word *inst)
{
    switch ((Word)opcode_of(inst)) {
    case SpvOpUntypedVariableKHR: trace_alloca(s, inst); return;
    case SpvOpUntypedPtrAccessChainKHR: define(s, inst[2], use(s, inst[4])); return;
    case SpvOpGenericCastToPtrExplicit:
        define(s, inst[2], new_node(s));
        flow_of(s, use(s, inst[3]), node_of(s, inst[2]), kinds_in_reach(s, inst[1]));
        flow(s, NOWHERE, node_of(s, inst[2]));
        return;
    case SpvOpCompositeExtract: define(s, inst[2], node_of_member(s, inst)); return;
    case SpvOpProvided:
        define(s, inst[2],
               object_of_resource(s, &s->interface->printf_buffer, OBJECT_BUFFER)->node);
        return;
    default: define(s, inst[2], new_node(s));
    }
    switch (opcode_of(inst)) {
    case SpvOpFunction:
    case SpvOpFunctionParameter: s->function->depends_on_kernel = true; return;
    case SpvOpUndef:
    case SpvOpPhi: return;
    case SpvOpSelect: merge_operands(s, inst, 4, 6, 1); return;
    case SpvOpCompositeInsert: merge_operands(s, inst, 3, 5, 1); return;
    case SpvOpCompositeConstruct: merge_operands(s, inst, 3, length_of(inst), 1); return;
    default:
        fail(here(s), "%s gives a pointer, image or sampler, and Vulkan has no such operation",
             find_instruction(opcode_of(inst))->name);
    }
}

static void trace_image_operand(Shader *s, const Word *inst, Id operand)
{
    SpvOp op = opcode_of(inst);
    uint32_t node = use(s, operand);

    s->nodes.at[node].usage.flags |= op == SpvOpImageWrite ? WRITTEN
                                     : op == SpvOpImageQueryFormat || op == SpvOpImageQueryOrder
                                         ? FORMAT_QUERIED
                                         : READ;
}

static void trace_instruction(Shader *s, const Word *inst)
{
    SpvOp op = opcode_of(inst);
    Access access;

    switch ((Word)op) {
    case SpvOpLine: s->line = inst; return;
    case SpvOpReturnValue: flow(s, use(s, inst[1]), s->function->nodes[0]); return;
    case SpvOpFunctionCall: trace_call(s, inst); return;
    case SpvOpControlBarrier: note_semantics(s, inst[3]); return;
    case SpvOpMemoryBarrier: note_semantics(s, inst[2]); return;
    case SpvOpResourceLength: trace_image_operand(s, inst, inst[3]); return;
    case SpvOpResourceHandle:
    case SpvOpBitcast:
    case SpvOpCopyObject:
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr: trace_conversion(s, inst); return;
    case SpvOpSampledImage: trace_image_operand(s, inst, inst[4]); [[fallthrough]];
    case SpvOpGenericPtrMemSemantics: use(s, inst[3]); return;
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual: use(s, inst[3]), use(s, inst[4]); return;
    case SpvOpProvided: s->function->depends_on_kernel = true; break;
    default: break;
    }
    if (decode_access(s, inst, &access)) {
        trace_access(s, inst, &access);
        if (access.is_atomic)
            note_semantics(s, inst[op == SpvOpAtomicStore ? 3 : 5]);
    } else if (image_position(op)) {
        trace_image_operand(s, inst, inst[image_position(op)]);
    } else if (has_typed_result(s, op) && s->types[inst[1]].holds_pointer) {
        trace_result(s, inst);
    } else if (op == SpvOpCompositeExtract) {
        use(s, inst[3]);
    }
}

static void trace_function(Shader *s, Function *function)
{
    const Code *code = function->code;
    uint32_t first_object = s->objects.count;

    s->function = function;
    s->line = nullptr;
    FOR_EACH_INSTRUCTION (inst, code->words, code->count)
        trace_instruction(s, inst);
    FOR_EACH (phi, &function->phis)
        if (s->types[(*phi)[1]].holds_pointer)
            merge_operands(s, *phi, 3, length_of(*phi), 2);
    FOR_EACH (description, &function->descriptions)
        describe_alloca(s, *description);
    for (uint32_t i = first_object; i < s->objects.count; i++) {
        const Object *object = &s->objects.at[i];
        if (object->contents && object->is_address_taken) {
            flow(s, object->contents, memory_node(s, object->contents_type));
            flow(s, memory_node(s, object->contents_type), object->contents);
        }
    }
}

static ObjectKind kind_of_argument(const Resource *argument)
{
    if (argument->kind == RESOURCE_LOCAL)
        return OBJECT_LOCAL_ARGUMENT;
    return argument->kind == RESOURCE_STORAGE_BUFFER ? OBJECT_BUFFER : OBJECT_HANDLE;
}

static void bind_parameters(Shader *s)
{
    const uint32_t *parameter = s->entry->nodes + (parameter_id(0) ^ LOCAL);

    FOR_EACH (argument, &s->kernel->arguments)
        if (!is_plain(argument))
            flow(s, object_of_resource(s, argument, kind_of_argument(argument))->node,
                 *parameter++);

    Object *plain_data = object_of_resource(s, &s->kernel->plain_data, OBJECT_BLOCK);
    s->plain_data = plain_data->pack;
    flow(s, plain_data->node, *parameter);
}

static uint64_t let_escape(Shader *s, Id variable)
{
    uint32_t offset = 0;
    uint32_t node = object_of_variable(s, variable, &offset)->node;

    flow(s, node, s->escaped);
    return 0;
}

/* Objects are added as this goes, for those that initialisers point to. */
static void trace_initialisers(Shader *s)
{
    for (uint32_t i = 0; i < s->objects.count; i++) {
        if (s->objects.at[i].resource == &s->interface->variables)
            flow(s, s->objects.at[i].node, s->escaped);
        if (s->objects.at[i].source)
            write_initialiser(s, s->objects.at[i].source, let_escape, nullptr, 0);
    }
}

static void begin_tracing(Shader *s)
{
    Tracer *t = s->tracer = s->tracer ? s->tracer : NEW(s->arena, Tracer, 1);

    s->objects.count = s->nodes.count = 0;
    t->edges.count = t->stores.count = t->arrivals.count = t->resources.count = t->sets.count = 0;
    map_clear(&t->memory_nodes);
    map_clear(&s->known_objects);
    s->orders_buffers = false;
    PUSH(s->arena, &t->edges, {});
    add_object(s, (Object){OBJECT_PRIVATE, ""});
    add_object(s, (Object){OBJECT_NOWHERE, ""});
    add_object(s, (Object){OBJECT_DEVICE_MEMORY, ""});
    s->escaped = new_node(s);
}

void trace_pointers(Shader *s, Function *const *callees_first, uint32_t count)
{
    begin_tracing(s);
    for (uint32_t i = 0; i < count; i++)
        trace_function(s, callees_first[i]);
    s->line = nullptr;
    bind_parameters(s);
    trace_initialisers(s);
    solve_graph(s);
}
