/* The rules of variables, access chains, loads, stores and copies. */
#include "lift/load.h"

static const Word *type_named(const Loaded *m, Id id)
{
    if (!find_definition(m, id)->is_type)
        reject(m, "%%%u must be a type", id);
    return defining(m, id);
}

static const Word *type_of(const Loaded *m, Id value)
{
    const Definition *definition = find_definition(m, value);

    if (!definition->type || opcode_of(definition->inst) == SpvOpFunction)
        reject(m, "%%%u must be a value, and is an %s", value,
               find_instruction(opcode_of(definition->inst))->name);
    return defining(m, definition->type);
}

/* 0 for an untyped pointer. */
static Id pointee(const Word *pointer_type)
{
    return opcode_of(pointer_type) == SpvOpTypePointer ? pointer_type[3] : 0;
}

static const Word *pointer_operand(const Loaded *m, Id value)
{
    const Word *type = type_of(m, value);

    if (!is_pointer(type))
        reject(m, "%%%u must be a pointer, and has type %%%u", value, type[1]);
    return type;
}

static const Word *pointer_result(const Loaded *m, const Word *inst)
{
    if (!is_pointer(defining(m, inst[1])))
        reject(m, "the result type %%%u must be a pointer", inst[1]);
    return defining(m, inst[1]);
}

static const char *storage_name(Word storage)
{
    return find_enumerant(KIND_StorageClass, storage)->name;
}

static void check_integer(const Loaded *m, const char *role, Id value)
{
    if (opcode_of(type_of(m, value)) != SpvOpTypeInt)
        reject(m, "the %s %%%u must be a scalar integer", role, value);
}

/* ---- Access chains */

bool decode_chain(const Word *inst, Chain *chain)
{
    enum { TYPED = 0, UNTYPED = 1, ELEMENT = 2, IN_BOUNDS = 4 };
    unsigned form;

    switch (opcode_of(inst)) {
    case SpvOpAccessChain: form = TYPED; break;
    case SpvOpInBoundsAccessChain: form = IN_BOUNDS; break;
    case SpvOpPtrAccessChain: form = ELEMENT; break;
    case SpvOpInBoundsPtrAccessChain: form = ELEMENT | IN_BOUNDS; break;
    case SpvOpUntypedAccessChainKHR: form = UNTYPED; break;
    case SpvOpUntypedInBoundsAccessChainKHR: form = UNTYPED | IN_BOUNDS; break;
    case SpvOpUntypedPtrAccessChainKHR: form = UNTYPED | ELEMENT; break;
    case SpvOpUntypedInBoundsPtrAccessChainKHR: form = UNTYPED | ELEMENT | IN_BOUNDS; break;
    default: return false;
    }
    uint32_t next = 3;
    chain->base_type = form & UNTYPED ? inst[next++] : 0;
    chain->base = inst[next++];
    chain->element = form & ELEMENT ? inst[next++] : 0;
    chain->first_index = next;
    chain->in_bounds = form & IN_BOUNDS;
    return true;
}

static Id struct_member(const Loaded *m, const Word *type, Id index)
{
    const Word *constant = defining(m, index);
    const Word *end = m->module.words + m->module.count;
    uint64_t member = 0;

    if (opcode_of(constant) == SpvOpConstant)
        member = constant[3] | (length_of(constant) > 4 ? (uint64_t)constant[4] << 32 : 0);
    else if (opcode_of(constant) != SpvOpConstantNull)
        reject(m, "the index %%%u into the structure %%%u must be an OpConstant", index, type[1]);

    const Word *part = type;
    uint64_t rest = member;
    for (uint32_t first = 2; rest >= length_of(part) - first; first = 1) {
        rest -= length_of(part) - first;
        bool is_full = length_of(part) > MAX_STRUCT_MEMBERS;
        part += length_of(part);
        /* Every part but the last is full. */
        if (part == end || !is_full || opcode_of(part) != SpvOpTypeStructContinuedINTEL)
            reject(m, "index %llu is out of bounds: the structure %%%u has %llu members",
                   (unsigned long long)member, type[1], (unsigned long long)(member - rest));
    }
    return part[rest + (part == type ? 2 : 1)];
}

static Id indexed_type(const Loaded *m, Id composite, Id index)
{
    const Word *type = type_named(m, composite);

    check_integer(m, "index", index);
    switch (opcode_of(type)) {
    case SpvOpTypeStruct: return struct_member(m, type, index);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeNodePayloadArrayAMDX:
    case SpvOpTypeVector:
    case SpvOpTypeVectorIdEXT:
    case SpvOpTypeMatrix:
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV: return type[2];
    default:
        reject(m, "the index %%%u is one too many: %%%u, an %s, is not a composite", index,
               composite, find_instruction(opcode_of(type))->name);
    }
}

static void check_chain(const Loaded *m, const Word *inst, const Chain *chain)
{
    const Word *result = pointer_result(m, inst);
    const Word *base = pointer_operand(m, chain->base);
    Id type = chain->base_type ? chain->base_type : pointee(base);

    if (!type)
        reject(m, "the base %%%u is untyped, so the chain must be too", chain->base);
    if (result[2] != base[2])
        reject(m, "the result is in %s storage, but the base is in %s", storage_name(result[2]),
               storage_name(base[2]));
    if (chain->element)
        check_integer(m, "element", chain->element);
    for (uint32_t i = chain->first_index; i < length_of(inst); i++)
        type = indexed_type(m, type, inst[i]);
    if (pointee(result) != (chain->base_type ? 0 : type))
        reject(m, "the indices lead to type %%%u, so the result type cannot be %%%u", type,
               inst[1]);
}

/* ---- Loads, stores and copies */

/* Returns the position after the mask and its parameters. */
static uint32_t check_access(const Loaded *m, const Word *inst, uint32_t position, Word forbidden)
{
    if (position >= length_of(inst))
        return position;

    Word mask = inst[position++];
    if (mask & SpvMemoryAccessAlignedMask && __builtin_popcount(inst[position]) != 1)
        reject(m, "the alignment %u must be a power of two", inst[position]);
    if (mask & (SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask) &&
        !(mask & SpvMemoryAccessNonPrivatePointerMask))
        reject(m, "MakePointerAvailable and MakePointerVisible need NonPrivatePointer");
    for (; mask; mask &= mask - 1) {
        const Token *bit = find_enumerant(KIND_MemoryAccess, mask & -mask);
        if (bit->value & forbidden)
            reject(m, "%s cannot be used here", bit->name);
        position += bit->operand_count;
    }
    return position;
}

static void check_accessed_type(const Loaded *m, Id pointer, Id type)
{
    Id expected = pointee(pointer_operand(m, pointer));

    if (expected && expected != type)
        reject(m, "the value has type %%%u, but %%%u points to %%%u", type, pointer, expected);
    if (opcode_of(defining(m, type)) == SpvOpTypeVoid)
        reject(m, "the value must not be void");
}

static void check_writable(const Loaded *m, Id pointer)
{
    Word storage = pointer_operand(m, pointer)[2];

    if (storage == SpvStorageClassUniformConstant || storage == SpvStorageClassInput ||
        storage == SpvStorageClassPushConstant)
        reject(m, "%%%u points to %s storage, which is read-only", pointer, storage_name(storage));
}

static void check_copy(const Loaded *m, const Word *inst)
{
    Id target = pointee(pointer_operand(m, inst[1]));
    Id source = pointee(pointer_operand(m, inst[2]));
    bool sized = opcode_of(inst) == SpvOpCopyMemorySized;

    if (sized)
        check_integer(m, "size", inst[3]);
    else if (!target && !source)
        reject(m, "the target or the source must be a typed pointer");
    else if (target && source && target != source)
        reject(m, "the target points to %%%u and the source to %%%u; the types must be the same",
               target, source);

    uint32_t second = check_access(m, inst, 3 + sized, 0);
    if (second < length_of(inst))
        check_access(m, inst, 3 + sized, SpvMemoryAccessMakePointerVisibleMask);
    check_access(m, inst, second, SpvMemoryAccessMakePointerAvailableMask);
}

/* ---- Variables */

static void check_initializer(const Loaded *m, Id value, Id type)
{
    const Word *inst = defining(m, value);
    const char *name = find_instruction(opcode_of(inst))->name;
    bool is_global = is_variable(inst) && inst[3] != SpvStorageClassFunction;

    if (!is_global && !starts_with(name, "OpConstant") && !starts_with(name, "OpSpecConstant") &&
        opcode_of(inst) != SpvOpUndef && opcode_of(inst) != SpvOpPoisonKHR)
        reject(m, "the initializer %%%u must be a constant or a global variable, and is an %s",
               value, name);
    if (type_of(m, value)[1] != type)
        reject(m, "the initializer has type %%%u, but the variable holds %%%u", inst[1], type);
}

static void check_variable(const Loaded *m, const Word *inst, bool in_function)
{
    const Word *pointer = pointer_result(m, inst);
    bool untyped = opcode_of(inst) == SpvOpUntypedVariableKHR;
    Word storage = inst[3];

    if (untyped == (opcode_of(pointer) == SpvOpTypePointer))
        reject(m, "the result type must be %s pointer", untyped ? "an untyped" : "a typed");
    if (storage == SpvStorageClassGeneric || storage == SpvStorageClassPhysicalStorageBuffer)
        reject(m, "no variable can be in %s storage", storage_name(storage));
    if (storage != pointer[2])
        reject(m, "the variable is in %s storage, but its type points to %s", storage_name(storage),
               storage_name(pointer[2]));
    if (in_function && storage != SpvStorageClassFunction)
        reject(m, "a variable in a function must be in Function storage, not %s",
               storage_name(storage));
    if (!in_function && storage == SpvStorageClassFunction)
        reject(m, "a variable in Function storage must be in a function");
    if (initializer_of(inst))
        check_initializer(m, initializer_of(inst), untyped ? inst[4] : pointee(pointer));
}

static void check_decoration(const Loaded *m, const Word *inst)
{
    const Word *target = defining(m, inst[1]);

    if ((inst[2] == SpvDecorationDescriptorSet || inst[2] == SpvDecorationBinding ||
         inst[2] == SpvDecorationBuiltIn) &&
        is_variable(target) && target[3] == SpvStorageClassFunction)
        reject(m, "%s is for global variables, and %%%u is in Function storage",
               find_enumerant(KIND_Decoration, inst[2])->name, inst[1]);
}

void check_memory_rules(Loaded *m)
{
    bool in_function = false;
    Chain chain;

    FOR_EACH_LOADED (inst, m) {
        m->current = inst;
        switch (opcode_of(inst)) {
        case SpvOpFunction: in_function = true; break;
        case SpvOpFunctionEnd: in_function = false; break;
        case SpvOpDecorate: check_decoration(m, inst); break;
        case SpvOpVariable:
        case SpvOpUntypedVariableKHR: check_variable(m, inst, in_function); break;
        case SpvOpCopyMemory:
        case SpvOpCopyMemorySized: check_copy(m, inst); break;
        case SpvOpLoad:
            check_accessed_type(m, inst[3], inst[1]);
            check_access(m, inst, 4, SpvMemoryAccessMakePointerAvailableMask);
            break;
        case SpvOpStore:
            check_writable(m, inst[1]);
            check_accessed_type(m, inst[1], type_of(m, inst[2])[1]);
            check_access(m, inst, 3, SpvMemoryAccessMakePointerVisibleMask);
            break;
        default:
            if (decode_chain(inst, &chain))
                check_chain(m, inst, &chain);
        }
    }
}
