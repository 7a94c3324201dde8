/* Tells the pointers that the host wrote from the kernel's own. The graph of trace.c cannot: it
 * follows no integers, and does not know one place in memory from another.
 *
 * This runs the kernel on origins in place of values, heedless of branches, until none grows: first
 * to learn where the kernel's own pointers go, and then where the host's bits do. Only a kernel
 * that reads the host's memory and also takes pointers from memory or integers pays for it. */
#include "shader/trace.h"

/* These keep the time linear. Past them, less is known of where things lie. */
enum { MAX_ROUNDS = 64, MAX_WRITES = 256, MAX_FRAME_GROWTH = 16 };

enum {
    INTO_HOST = 1, /* an own pointer to memory that the host fills */
    FOREIGN = 2,   /* bits that the host wrote, with no own pointer added */
    RELATIVE = 4,  /* a difference of own pointers */
};

/* `size` bytes at `offset` plus any multiple of `stride`. */
typedef struct Span {
    uint32_t offset, stride, size;
} Span;

/* What a value may be. */
typedef struct Origin {
    uint32_t flags;
    uint32_t region; /* that it may point into, or 0 */
    uint32_t offset, stride;
} Origin;

typedef enum Written { POINTER, NUMBER, HOST_BYTES } Written;

typedef struct Write {
    Span span;
    Written kind;
    Origin origin;
} Write;

/* Variables that meet in a pointer are united. */
typedef struct Region {
    uint32_t parent;
    Vec(Write) writes;
} Region;

/* The variables that may start with pointers, which are all taken to point among them. */
enum { LINKED_VARIABLES = 1 };

/* A function as one call runs it, so that an accessor does not mix up all its callers. */
typedef struct Frame {
    Function *function;
    uint32_t previous; /* of the same function; frames count from 1 */
    Origin *origins;   /* by local id; that of SELF is for the result */
} Frame;

struct Origins {
    Shader *s;
    Vec(Frame) frames;
    Vec(Region) regions;
    Map last_frames, called_frames, variable_regions;
    int64_t words_left;  /* for further frames of functions that have one */
    uint32_t late_flags; /* none until the own pointers are known */
    bool has_grown;

    uint32_t frame;
    Origin *locals;
    bool is_copying; /* the next store only does what OpCopyMemorySized has said */
    /* The host's memory that was stored to last, if nothing else can have run since. */
    Id slot, slot_type;
    Origin in_slot;
};

/* ---- Origins */

static bool has_own(Origin origin)
{
    return origin.region || origin.flags & INTO_HOST;
}

static uint32_t new_region(Origins *o)
{
    PUSH(o->s->arena, &o->regions, {o->regions.count});
    return o->regions.count - 1;
}

static Region *region_at(const Origins *o, uint32_t index)
{
    Region *regions = o->regions.at;

    while (regions[index].parent != index)
        index = regions[index].parent = regions[regions[index].parent].parent;
    return &regions[index];
}

static uint32_t distance(uint32_t a, uint32_t b)
{
    return MIN(a - b, b - a);
}

/* A region that joins another leaves its writes behind, and the next round makes them again. */
static Origin either(Origins *o, Origin one, Origin other)
{
    one.flags = other.flags |= one.flags;
    if (!one.region || !other.region)
        return one.region ? one : other;

    Region *first = region_at(o, one.region);
    Region *second = region_at(o, other.region);
    o->has_grown |= first != second;
    first->parent = second->parent = MIN(first->parent, second->parent);
    one.stride = common_divisor(common_divisor(one.stride, other.stride),
                                distance(one.offset, other.offset));
    return one;
}

static void widen(Origins *o, Origin *origin, Origin more)
{
    Origin both = either(o, *origin, more);

    o->has_grown |= memcmp(origin, &both, sizeof both) != 0;
    *origin = both;
}

static Origin from_host(const Origins *o)
{
    return (Origin){FOREIGN & o->late_flags};
}

/* ---- Memory */

static uint32_t remainder_of(uint32_t offset, uint32_t stride)
{
    return (uint32_t)(((int64_t)(int32_t)offset % stride + stride) % stride);
}

static bool may_overlap(Span a, Span b)
{
    uint32_t stride = common_divisor(a.stride, b.stride);
    uint32_t ahead = stride ? remainder_of(b.offset - a.offset, stride) : b.offset - a.offset;

    return ahead < a.size || stride - ahead < b.size;
}

static Write *find_write(const Region *region, Span span, Written kind)
{
    FOR_EACH (write, &region->writes)
        if (write->kind == kind && memcmp(&write->span, &span, sizeof span) == 0)
            return write;
    return nullptr;
}

static void add_write(Origins *o, uint32_t index, Write write)
{
    Region *region = region_at(o, index);

    if (!index || !(write.origin.region || write.origin.flags))
        return;
    if (write.span.stride)
        write.span.offset = remainder_of(write.span.offset, write.span.stride);

    Write *known = find_write(region, write.span, write.kind);
    if (!known && region->writes.count >= MAX_WRITES)
        known = find_write(region, write.span = (Span){0, 1, 1}, write.kind);
    if (!known) {
        PUSH(o->s->arena, &region->writes, {write.span, write.kind});
        known = &region->writes.at[region->writes.count - 1];
    }
    widen(o, &known->origin, write.origin);
}

/* An index has no known bounds, so an array of numbers seems to cover the pointers beside it. */
static bool is_doubtful(const Origins *o, const Write *write, Span read)
{
    uint32_t stride = common_divisor(write->span.stride, read.stride);
    return write->kind == NUMBER
               ? stride
               : write->kind == HOST_BYTES && stride % o->s->interface->pointer_size;
}

/* Where the kernel keeps pointers of its own, the host's bits count only if they surely land. */
static Origin read_region(Origins *o, uint32_t index, Span span)
{
    Origin certain = {};
    Origin doubtful = {};

    FOR_EACH (write, &region_at(o, index)->writes) {
        if (!may_overlap(span, write->span))
            continue;
        Origin *origin = is_doubtful(o, write, span) ? &doubtful : &certain;
        *origin = either(o, *origin, write->origin);
    }
    if (has_own(certain) && !o->s->target->device_addresses)
        doubtful.flags &= INTO_HOST;
    return either(o, certain, doubtful);
}

/* Another kernel may have copied numbers from the host to a program-scope variable. */
static Origin variable_address(Origins *o, Id id)
{
    Shader *s = o->s;
    const Variable *variable = variable_of(s, id);
    Span whole = {variable->buffer_offset, 0, variable->size};
    uint32_t region = map_get(&o->variable_regions, pointer_key(variable));

    if (variable->resource)
        return (Origin){INTO_HOST};
    if (variable->relocations.count ||
        (variable->in_buffer && s->types[variable->type].holds_pointer)) {
        add_write(o, LINKED_VARIABLES, (Write){whole, POINTER, {0, LINKED_VARIABLES, 0, 1}});
        return (Origin){0, LINKED_VARIABLES, whole.offset};
    }
    if (!region)
        map_put(s->arena, &o->variable_regions, pointer_key(variable), region = new_region(o));
    if (variable->in_buffer && s->interface->kernels.count > 1)
        add_write(o, region, (Write){whole, NUMBER, from_host(o)});
    return (Origin){0, region, whole.offset};
}

static Origin origin_of(Origins *o, Id id)
{
    const Word *constant = is_local(id) ? nullptr : definition_of(o->s->pool, id);
    Origin origin = {};

    if (!constant)
        return o->locals[id ^ LOCAL];
    if (!o->s->types[o->s->pool->entries.at[id].type].holds_pointer)
        return origin;
    switch ((Word)opcode_of(constant)) {
    case SpvOpSymbol:
    case SpvOpUntypedVariableKHR: return variable_address(o, id);
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        for (uint32_t i = 3; i < length_of(constant); i++)
            origin = either(o, origin, origin_of(o, constant[i]));
        return origin;
    default: return origin;
    }
}

static bool reaches_host(Origin address)
{
    return address.flags & (INTO_HOST | FOREIGN);
}

static Origin run_access(Origins *o, const Word *inst, const Access *access)
{
    Origin address = origin_of(o, access->pointer);
    Span span = {address.offset, address.stride, flat_size_of(o->s, access->type)};
    bool is_slot = access->pointer == o->slot && access->type == o->slot_type;
    Origin old = access->value ? (Origin){} : read_region(o, address.region, span);

    if (reaches_host(address))
        old = either(o, old, is_slot ? o->in_slot : from_host(o));
    if (!(access->flags & WRITTEN))
        return old;

    /* An atomic that changes memory has its operand last, or before the value to compare with. */
    uint32_t position = length_of(inst) - 1 - (opcode_of(inst) == SpvOpAtomicCompareExchange);
    Origin value = origin_of(o, access->value ? access->value : inst[position]);
    Written kind = o->s->types[access->type].holds_pointer ? POINTER : NUMBER;
    if (!o->is_copying)
        add_write(o, address.region, (Write){span, kind, value});
    o->is_copying = false;
    if (reaches_host(address)) {
        o->slot = access->pointer;
        o->slot_type = access->type;
        o->in_slot = access->value ? value : either(o, old, value);
    }
    return old;
}

/* Where the part of `span` that lies in `from` is copied to. */
static Span copy_of(Span span, Span from, Span to)
{
    int64_t start = (int32_t)(span.offset - from.offset);
    int64_t end = start + span.size;

    if (span.stride || from.stride)
        return (Span){to.offset + (uint32_t)start,
                      common_divisor(common_divisor(span.stride, from.stride), to.stride),
                      span.size};
    start = MAX(start, 0);
    return (Span){to.offset + (uint32_t)start, to.stride, (uint32_t)(MIN(end, to.size) - start)};
}

static void run_copy(Origins *o, const Word *inst)
{
    Origin target = origin_of(o, inst[1]);
    Origin source = origin_of(o, inst[2]);
    const Region *region = region_at(o, source.region);
    uint64_t size = 1;

    if (!constant_bits(o->s->pool, inst[3], &size))
        target.stride = source.stride = 1;
    Span to = {target.offset, target.stride, (uint32_t)size};
    Span from = {source.offset, source.stride, (uint32_t)size};
    if (reaches_host(source))
        add_write(o, target.region, (Write){to, HOST_BYTES, from_host(o)});
    /* Otherwise each round would move the writes one step further. */
    if (region == region_at(o, target.region))
        from.stride = common_divisor(from.stride, distance(from.offset, to.offset));
    for (uint32_t i = region->writes.count; i--;) {
        Write write = region->writes.at[i];
        if (may_overlap(from, write.span))
            add_write(o, target.region,
                      (Write){copy_of(write.span, from, to), write.kind, write.origin});
    }
    o->is_copying = true;
}

/* ---- Instructions */

static uint32_t frame_for(Origins *o, Function *function)
{
    Arena *arena = o->s->arena;
    uint32_t last = map_get(&o->last_frames, function->number);
    int64_t words = function->code->count;

    if (last && words > o->words_left)
        return last;
    o->words_left += last ? -words : MAX_FRAME_GROWTH * words;
    PUSH(arena, &o->frames, {function, last, NEW(arena, Origin, function->code->local_count + 1)});
    map_put(arena, &o->last_frames, function->number, o->frames.count);
    o->has_grown = true;
    return o->frames.count;
}

static Origin run_call(Origins *o, const Word *inst)
{
    uint64_t call = pair_key(o->frame, inst[2]);

    if (!map_get(&o->called_frames, call))
        map_put(o->s->arena, &o->called_frames, call, frame_for(o, function_of(o->s, inst[3])));

    Origin *callee = o->frames.at[map_get(&o->called_frames, call) - 1].origins;
    for (uint32_t i = 4; i < length_of(inst); i++)
        widen(o, &callee[parameter_id(i - 4) ^ LOCAL], origin_of(o, inst[i]));
    o->slot = 0;
    return callee[0];
}

static Origin run_offset(Origins *o, const Word *inst)
{
    Origin origin = origin_of(o, inst[4]);
    uint32_t scale = (uint32_t)o->s->types[inst[3]].size;
    uint64_t count = 0;

    if (constant_bits(o->s->pool, inst[5], &count))
        origin.offset += (uint32_t)count * scale;
    else
        origin.stride = common_divisor(origin.stride, scale);
    /* LLVM writes an integer as an offset from null. */
    if (!is_local(inst[4]) && !has_own(origin))
        return origin_of(o, inst[5]);
    return origin.region ? origin : (Origin){origin.flags};
}

/* A structure that has pointers stands for those alone. */
static Origin any_operand(Origins *o, const Word *inst, uint32_t first, uint32_t end, uint32_t step)
{
    const Shader *s = o->s;
    Origin origin = {};

    for (uint32_t i = first; i < end; i += step) {
        if (s->types[flat_type_of(s, inst[i])].holds_pointer == s->types[inst[1]].holds_pointer)
            origin = either(o, origin, origin_of(o, inst[i]));
        else if (opcode_of(inst) == SpvOpCompositeExtract)
            origin = from_host(o);
    }
    return origin;
}

static bool keeps_low_bits(const Origins *o, const Word *inst)
{
    uint64_t mask = 0;

    return opcode_of(inst) == SpvOpUMod ||
           (opcode_of(inst) == SpvOpBitwiseAnd && constant_bits(o->s->pool, inst[4], &mask) &&
            mask < ROOM_BEFORE_OBJECT);
}

/* With an own pointer among the operands, the rest are offsets from it. */
static Origin run_arithmetic(Origins *o, const Word *inst)
{
    SpvOp op = opcode_of(inst);
    Origin origin = {};
    bool has_base = false;
    OperandWalk walk;
    Operand operand;

    if (keeps_low_bits(o, inst))
        return (Origin){origin_of(o, inst[3]).flags & FOREIGN};
    begin_walk(&walk, o->s->pool, inst);
    while (next_operand(&walk, &operand)) {
        if (operand.position < 3 || !is_id_kind(operand.kind))
            continue;
        Origin more = origin_of(o, inst[operand.position]);
        has_base |= has_own(more) && !(more.flags & (FOREIGN | RELATIVE));
        origin = either(o, origin, more);
    }
    origin.flags &= has_base ? INTO_HOST : UINT32_MAX;
    origin.stride = origin.region != 0;
    if ((op == SpvOpISub || op == SpvOpISubBorrow) && has_own(origin_of(o, inst[4])))
        origin.flags |= RELATIVE & o->late_flags;
    return origin;
}

static Origin result_of(Origins *o, const Word *inst)
{
    Origin known = o->locals[inst[2] ^ LOCAL];

    switch ((Word)opcode_of(inst)) {
    case SpvOpFunction:
    case SpvOpFunctionParameter: return known;
    case SpvOpUntypedVariableKHR: return known.region ? known : (Origin){0, new_region(o)};
    case SpvOpUntypedPtrAccessChainKHR: return run_offset(o, inst);
    case SpvOpFunctionCall: return run_call(o, inst);
    case SpvOpPhi: return any_operand(o, inst, 3, length_of(inst), 2);
    case SpvOpSelect: return any_operand(o, inst, 4, 6, 1);
    case SpvOpCompositeExtract: return any_operand(o, inst, 3, 4, 1);
    case SpvOpVectorShuffle:
    case SpvOpCompositeInsert: return any_operand(o, inst, 3, 5, 1);
    case SpvOpCompositeConstruct: return any_operand(o, inst, 3, length_of(inst), 1);
    case SpvOpBitcast:
    case SpvOpCopyObject:
    case SpvOpUConvert:
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
    case SpvOpGenericCastToPtrExplicit:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr: return origin_of(o, inst[3]);
    default: break;
    }
    if (lane_type_of(o->s, inst[1]) == o->s->boolean)
        return known;
    return image_position(opcode_of(inst)) ? from_host(o) : run_arithmetic(o, inst);
}

static void run_instruction(Origins *o, const Word *inst)
{
    SpvOp op = opcode_of(inst);
    Access access;

    if (op == SpvOpLabel || op == SpvOpControlBarrier) {
        o->slot = 0;
    } else if (op == SpvOpReturnValue) {
        widen(o, &o->locals[0], origin_of(o, inst[1]));
    } else if (op == SpvOpCopyMemorySized) {
        run_copy(o, inst);
    } else if (decode_access(o->s, inst, &access)) {
        Origin old = run_access(o, inst, &access);
        if (!access.value)
            widen(o, &o->locals[inst[2] ^ LOCAL], old);
    } else if (has_typed_result(o->s, op)) {
        widen(o, &o->locals[inst[2] ^ LOCAL], result_of(o, inst));
    }
}

/* Arguments go down the list of frames and results up, so rounds take turns in direction. */
static bool settle(Origins *o)
{
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        o->has_grown = false;
        for (uint32_t i = 0; i < o->frames.count; i++) {
            o->frame = round % 2 ? o->frames.count - 1 - i : i;
            Frame frame = o->frames.at[o->frame];
            o->s->function = frame.function;
            o->locals = frame.origins;
            FOR_EACH_INSTRUCTION (inst, frame.function->code->words, frame.function->code->count)
                run_instruction(o, inst);
        }
        if (!o->has_grown)
            return true;
    }
    return false;
}

Origins *find_origins(Shader *s)
{
    Origins *o = NEW(s->arena, Origins, 1);
    const Word *signature = definition_of(s->pool, s->entry->code->words[4]);

    o->s = s;
    while (o->regions.count <= LINKED_VARIABLES)
        new_region(o);

    frame_for(o, s->entry);
    Origin *parameter = o->frames.at->origins + (parameter_id(0) ^ LOCAL);
    for (const Word *type = signature + 3; type < signature + length_of(signature); type++)
        *parameter++ = kinds_in_reach(s, *type) >> OBJECT_BUFFER & 1 ? (Origin){INTO_HOST}
                                                                     : (Origin){0, new_region(o)};
    if (!settle(o))
        return nullptr;
    o->late_flags = FOREIGN | RELATIVE;
    return settle(o) ? o : nullptr;
}

bool may_be_from_host(const Origins *o, const Function *function, Id value)
{
    if (!o)
        return true;
    for (uint32_t i = map_get(&o->last_frames, function->number); i;
         i = o->frames.at[i - 1].previous)
        if (o->frames.at[i - 1].origins[value ^ LOCAL].flags & FOREIGN)
            return true;
    return false;
}
