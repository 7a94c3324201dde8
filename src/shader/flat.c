/* Reads the flat dialect: the layout of its types, the bytes of its constants, its definitions. */
#include "shader/lowering.h"

constexpr uint64_t TOO_LARGE = UINT64_C(1) << 31;

Failure *here(const Shader *s)
{
    Failure *failure = s->arena->failure;

    if (s->kernel)
        blame_kernel(s->interface, s->kernel);
    if (s->line) {
        const char *file = string_at(definition_of(s->pool, s->line[1]) + 2);
        set_failure_location(failure, file, strlen(file), s->line[2], s->line[3]);
    }
    return failure;
}

/* ---- Types */

const Word *find_decoration(const Word *words, uint32_t count, SpvDecoration decoration)
{
    FOR_EACH_INSTRUCTION (inst, words, count)
        if (opcode_of(inst) == SpvOpDecorate && inst[1] == SELF && inst[2] == decoration)
            return inst;
    return nullptr;
}

static bool is_packed(const Shader *s, Id type)
{
    const Entry *entry = &s->pool->entries.at[type];
    return find_decoration(entry->words, entry->count, SpvDecorationCPacked) != nullptr;
}

static uint32_t array_length(const Shader *s, Id type)
{
    uint64_t length = 0;

    constant_bits(s->pool, definition_of(s->pool, type)[3], &length);
    return (uint32_t)MIN(length, TOO_LARGE);
}

static FlatType measure_struct(Shader *s, Id id, const Word *type)
{
    FlatType flat = {.alignment = 1};
    uint32_t count = length_of(type) - 2;
    Id *members = NEW(s->arena, Id, count + 1);
    bool packed = is_packed(s, id);

    for (uint32_t i = 0; i < count; i++) {
        const FlatType *member = &s->types[type[2 + i]];
        uint32_t alignment = packed ? 1 : member->alignment;
        flat.size = round_up(flat.size, alignment) + member->size;
        flat.alignment = MAX(flat.alignment, alignment);
        flat.holds_pointer |= member->holds_pointer;
        members[i] = member->lowered;
    }
    flat.size = round_up(flat.size, flat.alignment);
    /* Mesa rejects a function whose last parameter is an empty struct. */
    flat.lowered = count ? struct_type_id(s->pool, members, count, false) : s->u32;
    return flat;
}

static bool lacks_integer(const Shader *s, uint32_t bits)
{
    return bits < 32 && !target_has(s->target, bits == 8 ? SpvCapabilityInt8 : SpvCapabilityInt16);
}

static FlatType measure_type(Shader *s, Id id)
{
    const Word *type = definition_of(s->pool, id);
    uint32_t pointer_size = s->interface->pointer_size;
    FlatType flat = {.size = 4, .alignment = 4, .lowered = id};

    switch ((Word)opcode_of(type)) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        flat.size = flat.alignment = type[2] / 8;
        flat.lowered = opcode_of(type) == SpvOpTypeInt && lacks_integer(s, type[2]) ? s->u32 : id;
        return flat;
    case SpvOpTypeVector:
        flat.size = flat.alignment = s->types[type[2]].alignment * (type[3] == 3 ? 4 : type[3]);
        flat.lowered = vector_type_id(s->pool, s->types[type[2]].lowered, type[3]);
        return flat;
    case SpvOpTypeArray:
        flat = s->types[type[2]];
        flat.size *= array_length(s, id);
        flat.lowered = INTERN(s->pool, SpvOpTypeArray, SELF, flat.lowered, type[3]);
        return flat;
    case SpvOpTypeStruct: return measure_struct(s, id, type);
    case SpvOpTypeUntypedPointerKHR:
    case SpvOpTypeResource:
    case SpvOpTypeImage:
    case SpvOpTypeSampler: return (FlatType){pointer_size, pointer_size, s->u32_pair, true};
    default: return flat;
    }
}

/* An entry comes after those that it refers to. */
void measure_types(Shader *s)
{
    s->type_count = s->pool->entries.count;
    s->types = NEW(s->arena, FlatType, s->type_count);
    for (Id id = 1; id < s->type_count; id++) {
        if (s->pool->entries.at[id].type)
            continue;
        s->types[id] = measure_type(s, id);
        s->types[id].size = MIN(s->types[id].size, TOO_LARGE);
    }
}

bool is_pointer_or_handle(const Shader *s, Id type)
{
    SpvOp op = opcode_of(definition_of(s->pool, type));
    return op == SpvOpTypeUntypedPointerKHR || op == SpvOpTypeImage || op == SpvOpTypeSampler ||
           op == SpvOpTypeResource;
}

Id lowered_type(const Shader *s, Id type)
{
    return type < s->type_count ? s->types[type].lowered : type;
}

Id lane_type_of(const Shader *s, Id type)
{
    const Word *words = definition_of(s->pool, type);
    return opcode_of(words) == SpvOpTypeVector ? words[2] : type;
}

uint32_t lane_count_of(const Shader *s, Id type)
{
    const Word *words = definition_of(s->pool, type);
    return opcode_of(words) == SpvOpTypeVector ? words[3] : 1;
}

uint32_t flat_size_of(const Shader *s, Id type)
{
    const Word *words = definition_of(s->pool, type);

    /* Lowering makes number types of its own, which were never measured. */
    if (opcode_of(words) == SpvOpTypeInt || opcode_of(words) == SpvOpTypeFloat)
        return words[2] / 8;
    if (opcode_of(words) == SpvOpTypeVector)
        return flat_size_of(s, words[2]) * (words[3] == 3 ? 4 : words[3]);
    if (s->types[type].size >= TOO_LARGE)
        fail(here(s), "a variable has 2 GiB or more, which is the limit for Vulkan");
    return (uint32_t)s->types[type].size;
}

/* ---- Constants and variables */

static uint64_t evaluate(Shader *s, Id constant, AddressOf *address_of);

static uint64_t evaluate_operation(Shader *s, const Word *constant, AddressOf *address_of)
{
#define OPERAND(index) evaluate(s, constant[4 + (index)], address_of)
    switch (constant[3]) {
    case SpvOpUntypedPtrAccessChainKHR:
        return OPERAND(1) + (uint64_t)(int32_t)OPERAND(2) * s->types[constant[4]].size;
    case SpvOpBitcast:
    case SpvOpUConvert:
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr: return OPERAND(0);
    case SpvOpCompositeExtract: return OPERAND(0) >> constant[5] % 2 * 32;
    case SpvOpIAdd: return OPERAND(0) + OPERAND(1);
    case SpvOpISub: return OPERAND(0) - OPERAND(1);
    case SpvOpIMul: return OPERAND(0) * OPERAND(1);
    case SpvOpULessThan: return OPERAND(0) < OPERAND(1);
    case SpvOpSelect: return OPERAND(0) ? OPERAND(1) : OPERAND(2);
    case SpvOpBitwiseAnd: return OPERAND(0) & OPERAND(1);
    case SpvOpBitwiseOr: return OPERAND(0) | OPERAND(1);
    case SpvOpBitwiseXor: return OPERAND(0) ^ OPERAND(1);
    case SpvOpShiftLeftLogical: return OPERAND(0) << OPERAND(1) % 64;
    case SpvOpShiftRightLogical: return OPERAND(0) >> OPERAND(1) % 64;
    default:
        fail(here(s), "an initialiser applies %s to an address; compute the value in a kernel",
             find_instruction(constant[3])->name);
    }
#undef OPERAND
}

/* Selection has bounded the depth of constants. */
static uint64_t evaluate(Shader *s, Id constant, AddressOf *address_of)
{
    const Word *words = definition_of(s->pool, constant);
    uint64_t bits = 0;

    switch ((Word)opcode_of(words)) {
    case SpvOpSymbol: return address_of(s, constant);
    case SpvOpSpecConstantOp:
        return evaluate_operation(s, words, address_of) & low_bits(8 * flat_size_of(s, words[1]));
    case SpvOpConstantComposite: /* the two words of an integer */
    case SpvOpSpecConstantComposite:
        return evaluate(s, words[3], address_of) | evaluate(s, words[4], address_of) << 32;
    default: constant_bits(s->pool, constant, &bits); return bits;
    }
}

static void write_bytes(Shader *s, Bytes *bytes, uint32_t position, const void *data, uint32_t size)
{
    if (!size)
        return;
    if (position + size > bytes->count) {
        uint32_t extra = position + size - bytes->count;
        RESERVE(s->arena, bytes, extra);
        memset(bytes->at + bytes->count, 0, extra);
        bytes->count += extra;
    }
    memcpy(bytes->at + position, data, size);
}

static void flatten(Shader *s, Variable *variable, Id constant, uint32_t position)
{
    const Word *words = definition_of(s->pool, constant);
    SpvOp op = opcode_of(words);

    if (op == SpvOpConstantNull || op == SpvOpUndef)
        return;
    if (op == SpvOpConstantComposite || op == SpvOpSpecConstantComposite) {
        bool packed = is_packed(s, words[1]);
        uint32_t offset = 0;
        for (uint32_t i = 3; i < length_of(words); i++) {
            const FlatType *member = &s->types[s->pool->entries.at[words[i]].type];
            offset = (uint32_t)round_up(offset, packed ? 1 : member->alignment);
            flatten(s, variable, words[i], position + offset);
            offset += (uint32_t)member->size;
        }
        return;
    }

    uint64_t bits = 0;
    if (!constant_bits(s->pool, constant, &bits))
        PUSH(s->arena, &variable->relocations, {position, constant});
    else if (bits)
        write_bytes(s, &variable->bytes, position, &bits, flat_size_of(s, words[1]));
}

void write_initialiser(Shader *s, const Variable *variable, AddressOf *address_of, Bytes *bytes,
                       uint32_t position)
{
    if (bytes)
        write_bytes(s, bytes, position, variable->bytes.at, variable->bytes.count);
    FOR_EACH (relocation, &variable->relocations) {
        uint64_t bits = evaluate(s, relocation->constant, address_of);
        uint32_t size = flat_size_of(s, flat_type_of(s, relocation->constant));
        if (bytes)
            write_bytes(s, bytes, position + relocation->position, &bits, MIN(size, sizeof bits));
    }
}

/* Entries that differ only in their type may name the same symbol. */
static uint64_t definition_key(const Shader *s, Id id)
{
    const Word *words = definition_of(s->pool, id);
    return opcode_of(words) == SpvOpSymbol ? pair_key(1, words[3]) : id;
}

static Variable read_variable(Shader *s, Id id)
{
    const Entry *entry = &s->pool->entries.at[id];
    Variable variable = {.name = "", .code = {s->pool, entry->words, entry->count, 1}};

    if (opcode_of(entry->words) == SpvOpSymbol) {
        variable.name = s->program->symbols[entry->words[3]].name;
        variable.code = s->program->symbols[entry->words[3]].code;
        uint32_t position = entry->words[3] / 2 - s->interface->first_declared;
        if (position < s->interface->declared.count) {
            variable.resource = s->interface->declared.at[position];
            variable.name = variable.resource->name;
        }
    }

    const Word *words = variable.code.words;
    const Word *alignment = find_decoration(words, variable.code.count, SpvDecorationAlignment);
    variable.storage = words[3];
    variable.type = words[4];
    if (length_of(words) > 5 && opcode_of(definition_of(s->pool, words[5])) != SpvOpUndef)
        variable.initialiser = words[5];
    variable.size = flat_size_of(s, variable.type);
    variable.alignment = MAX(s->types[variable.type].alignment, alignment ? alignment[3] : 1);
    variable.is_constant = variable.storage == SpvStorageClassUniformConstant ||
                           find_decoration(words, variable.code.count, SpvDecorationConstant);
    variable.is_dynamic =
        variable.storage == SpvStorageClassWorkgroup &&
        find_decoration(words, variable.code.count, SpvDecorationLinkageAttributes);
    if (variable.initialiser)
        flatten(s, &variable, variable.initialiser, 0);
    return variable;
}

Variable *variable_of(Shader *s, Id id)
{
    uint64_t key = definition_key(s, id);

    if (!map_get(&s->definitions, key)) {
        Variable variable = read_variable(s, id);
        PUSH(s->arena, &s->variables, arena_copy(s->arena, &variable, sizeof variable));
        map_put(s->arena, &s->definitions, key, s->variables.count);
    }
    return s->variables.at[map_get(&s->definitions, key) - 1];
}

/* ---- Functions */

Function *function_of(Shader *s, Id id)
{
    const Entry *entry = &s->pool->entries.at[id];
    uint64_t key = definition_key(s, id);
    uint32_t number = map_get(&s->definitions, key);

    if (number)
        return s->functions.at[number - 1];

    Function *function = NEW(s->arena, Function, 1);
    function->name =
        entry->body ? string_at(entry->words + 3) : s->program->symbols[entry->words[3]].name;
    function->code = entry->body ? entry->body : &s->program->symbols[entry->words[3]].code;
    PUSH(s->arena, &s->functions, function);
    function->number = s->functions.count;
    map_put(s->arena, &s->definitions, key, function->number);
    return function;
}

const Word *flat_definition(const Shader *s, Id id)
{
    const Function *function = s->function;
    return is_local(id) ? function->code->words + function->definitions[id ^ LOCAL]
                        : definition_of(s->pool, id);
}

Id flat_type_of(const Shader *s, Id id)
{
    return flat_definition(s, id)[1];
}

static bool decode_atomic(const Shader *s, const Word *inst, Access *access)
{
    SpvOp op = opcode_of(inst);

    if (op == SpvOpAtomicStore)
        *access = (Access){inst[1], flat_type_of(s, inst[4]), inst[4], .flags = WRITTEN};
    else
        *access =
            (Access){inst[3], inst[1], .flags = op == SpvOpAtomicLoad ? READ : READ | WRITTEN};
    access->alignment = flat_size_of(s, access->type);
    access->is_atomic = true;
    return true;
}

bool decode_access(const Shader *s, const Word *inst, Access *access)
{
    SpvOp op = opcode_of(inst);

    if ((op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) || op == SpvOpAtomicFAddEXT ||
        op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT)
        return decode_atomic(s, inst, access);
    if (op == SpvOpLoad)
        *access = (Access){inst[3], inst[1], .flags = READ};
    else if (op == SpvOpStore)
        *access = (Access){inst[1], flat_type_of(s, inst[2]), inst[2], .flags = WRITTEN};
    else
        return false;
    if (opcode_of(definition_of(s->pool, flat_type_of(s, access->pointer))) == SpvOpTypePointer)
        return false;

    uint32_t position = op == SpvOpLoad ? 4 : 3;
    Word operands = position < length_of(inst) ? inst[position] : 0;
    access->alignment = operands & SpvMemoryAccessAlignedMask ? inst[position + 1]
                                                              : s->types[access->type].alignment;
    access->flags |= operands & SpvMemoryAccessVolatileMask ? VOLATILE : 0;
    return true;
}

uint32_t image_position(SpvOp op)
{
    if (op == SpvOpImageWrite)
        return 1;
    return op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageQuerySamples ? 3 : 0;
}
