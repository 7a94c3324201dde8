/* Function bodies. Each SPIR-V block becomes one LLVM block, and no other block is made. */
#include "lift/calls.h"

#include <llvm-c/DebugInfo.h>

static LLVMBasicBlockRef block_named(Lifter *l, Id id)
{
    const Lifted *label = lifted(l, id);

    if (opcode_of(defining(l->m, id)) != SpvOpLabel || label->block < l->entry)
        REJECT(l, "%%%u must be a block of this function", id);
    return LLVMValueAsBasicBlock(label->symbol);
}

/* ---- Branches */

static void count_edge(Lifter *l, uint64_t key)
{
    map_put(l->arena, &l->edge_counts, key, map_get(&l->edge_counts, key) + 1);
}

static LLVMBasicBlockRef edge_to(Lifter *l, Id target)
{
    LLVMBasicBlockRef block = block_named(l, target);
    uint32_t to = lifted(l, target)->block;

    if (to == l->entry)
        REJECT(l, "nothing may branch to a function's first block");
    count_edge(l, pair_key(l->block, to));
    count_edge(l, pair_key(0, to));
    PUSH(l->arena, &l->edges, (BlockPair){l->block - l->entry, to - l->entry});
    if (lifted(l, target)->node)
        l->loop_hints = lifted(l, target)->node;
    return block;
}

static LLVMMetadataRef loop_hints(Lifter *l, const Word *control)
{
    LLVMMetadataRef hint[2];
    size_t count = 1;

    if (*control & SpvLoopControlDontUnrollMask) {
        hint[0] = string_node(l, "llvm.loop.unroll.disable");
    } else if (*control & SpvLoopControlPartialCountMask) {
        /* Each bit from DependencyLength up to it has one parameter. */
        Word before = SpvLoopControlPartialCountMask - SpvLoopControlDependencyLengthMask;
        hint[0] = string_node(l, "llvm.loop.unroll.count");
        hint[count++] = number_node(l, control[1 + __builtin_popcount(*control & before)]);
    } else if (*control & SpvLoopControlUnrollMask) {
        hint[0] = string_node(l, "llvm.loop.unroll.enable");
    } else {
        return nullptr;
    }
    LLVMMetadataRef self = LLVMTemporaryMDNode(l->context, nullptr, 0);
    LLVMMetadataRef loop = LLVMMDNodeInContext2(
        l->context, (LLVMMetadataRef[]){self, LLVMMDNodeInContext2(l->context, hint, count)}, 2);
    LLVMMetadataReplaceAllUsesWith(self, loop);
    return loop;
}

static LLVMValueRef lift_switch(Lifter *l, const Word *inst)
{
    const Type *type = value_type(l, inst[1]);
    uint32_t step = (type->inst[2] + 31) / 32 + 1;
    LLVMValueRef selector = value_of(l, inst[1]);
    LLVMValueRef branch =
        LLVMBuildSwitch(l->builder, selector, edge_to(l, inst[2]), (length_of(inst) - 3) / step);

    map_clear(&l->seen);
    for (uint32_t i = 3; i < length_of(inst); i += step) {
        LLVMValueRef number = number_from(l, type, inst + i);
        if (map_get(&l->seen, pointer_key(number)))
            REJECT(l, "two cases have the same value");
        map_put(l->arena, &l->seen, pointer_key(number), true);
        LLVMAddCase(branch, number, edge_to(l, inst[i + step - 1]));
    }
    return branch;
}

static LLVMValueRef lift_terminator(Lifter *l, const Word *inst)
{
    LLVMBuilderRef b = l->builder;
    LLVMTypeRef result = type_named(l, defining(l->m, l->function)[1])->llvm;

    switch (opcode_of(inst)) {
    case SpvOpBranch: return LLVMBuildBr(b, edge_to(l, inst[1]));
    case SpvOpBranchConditional: {
        LLVMValueRef condition = typed_value(l, inst[1], l->i1);
        return LLVMBuildCondBr(b, condition, edge_to(l, inst[2]), edge_to(l, inst[3]));
    }
    case SpvOpSwitch: return lift_switch(l, inst);
    case SpvOpReturn:
        if (result != l->void_type)
            REJECT(l, "the function must return a value");
        return LLVMBuildRetVoid(b);
    case SpvOpReturnValue: return LLVMBuildRet(b, typed_value(l, inst[1], result));
    case SpvOpAbortKHR:
        call_intrinsic(l, "llvm.trap", nullptr, 0, nullptr, 0);
        return LLVMBuildUnreachable(b);
    case SpvOpUnreachable: return LLVMBuildUnreachable(b);
    default: return nullptr;
    }
}

static LLVMValueRef begin_phi(Lifter *l, const Word *inst, const Type *type)
{
    LLVMValueRef before = LLVMGetLastInstruction(LLVMGetInsertBlock(l->builder));

    if (l->block == l->entry || (before && !LLVMIsAPHINode(before)))
        REJECT(l, "it must be at the start of a block, and not of the first");
    PUSH(l->arena, &l->phis, (Phi){inst, l->block});
    return LLVMBuildPhi(l->builder, sized_type(l, type)->llvm, "");
}

/* SPIR-V names each predecessor once, and LLVM once for each edge. */
static void complete_phi(Lifter *l, const Phi *phi)
{
    LLVMValueRef value = lifted(l, phi->inst[2])->value;

    l->m->current = phi->inst;
    map_clear(&l->seen);
    for (uint32_t i = 3; i < length_of(phi->inst); i += 2) {
        Id parent = phi->inst[i + 1];
        LLVMBasicBlockRef from = block_named(l, parent);
        l->block = lifted(l, parent)->block;
        uint32_t edges = map_get(&l->edge_counts, pair_key(l->block, phi->block));
        if (!edges)
            REJECT(l, "%%%u does not branch to this block", parent);
        /* The Khronos translator names a block once for each edge, as LLVM does. */
        Id earlier = map_get(&l->seen, parent);
        if (earlier && earlier != phi->inst[i])
            REJECT(l, "it has two values for %%%u", parent);
        if (earlier)
            continue;
        map_put(l->arena, &l->seen, parent, phi->inst[i]);
        spend(l, edges - 1);
        LLVMPositionBuilderBefore(l->builder, LLVMGetBasicBlockTerminator(from));
        LLVMValueRef incoming = typed_value(l, phi->inst[i], LLVMTypeOf(value));
        while (edges--)
            LLVMAddIncoming(value, &incoming, &from, 1);
    }
    if (LLVMCountIncoming(value) != map_get(&l->edge_counts, pair_key(0, phi->block)))
        REJECT(l, "it must have a value for each block that branches to this one");
}

/* ---- Calls */

static void copy_abi_attributes(LLVMValueRef call, LLVMValueRef callee)
{
    for (unsigned index = 0; index <= LLVMCountParams(callee); index++) {
        LLVMAttributeRef attributes[8];
        unsigned count = LLVMGetAttributeCountAtIndex(callee, index);
        if (!count || count > LENGTH(attributes))
            continue;
        LLVMGetAttributesAtIndex(callee, index, attributes);
        bool passes_memory = false;
        for (unsigned i = 0; i < count; i++)
            passes_memory |= LLVMIsTypeAttribute(attributes[i]);
        for (unsigned i = 0; passes_memory && i < count; i++)
            LLVMAddCallSiteAttribute(call, index, attributes[i]);
    }
}

static LLVMValueRef lift_call(Lifter *l, const Word *inst, const Type *type)
{
    bool is_direct = opcode_of(inst) == SpvOpFunctionCall;
    LLVMValueRef callee = is_direct ? declare_function(l, inst[3]) : pointer_value(l, inst[3]);
    unsigned count = length_of(inst) - 4;
    LLVMValueRef arguments[MAX_PARAMETERS];
    LLVMTypeRef types[MAX_PARAMETERS];

    if (count > MAX_PARAMETERS)
        REJECT(l, "a call may have at most %d arguments", MAX_PARAMETERS);
    if (is_direct && find_note(l, inst[3], NOTE_ENTRY_POINT))
        REJECT(l, "%%%u is an entry point, which nothing may call", inst[3]);
    if (is_direct && count != LLVMCountParams(callee))
        REJECT(l, "%%%u takes %u arguments, not %u", inst[3], LLVMCountParams(callee), count);
    for (unsigned i = 0; i < count; i++) {
        types[i] =
            is_direct ? LLVMTypeOf(LLVMGetParam(callee, i)) : value_type(l, inst[4 + i])->llvm;
        arguments[i] = typed_value(l, inst[4 + i], types[i]);
    }
    if (!is_direct)
        callee =
            LLVMBuildPointerCast(l->builder, callee, LLVMPointerTypeInContext(l->context, 0), "");

    LLVMTypeRef signature = is_direct ? LLVMGlobalGetValueType(callee)
                                      : LLVMFunctionType(type->llvm, types, count, false);
    LLVMValueRef call = LLVMBuildCall2(l->builder, signature, callee, arguments, count, "");
    LLVMSetInstructionCallConv(call,
                               is_direct ? LLVMGetFunctionCallConv(callee) : LLVMSPIRFUNCCallConv);
    if (is_direct)
        copy_abi_attributes(call, callee);
    return call;
}

/* ---- Instructions */

bool has_no_effect(const Lifter *l, const Word *inst)
{
    switch (opcode_of(inst)) {
    case SpvOpNop:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpSelectionMerge:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
    case SpvOpUntypedPrefetchKHR:
    case SpvOpCompositeConstructContinuedINTEL: return true;
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR: {
        const char *set = text_of(l->m, inst[3]);
        return starts_with(set, "NonSemantic.") || starts_with(set, "OpenCL.DebugInfo.") ||
               strcmp(set, "DebugInfo") == 0 || strcmp(set, "SPIRV.debug") == 0;
    }
    default: return false;
    }
}

static LLVMValueRef lift_operation(Lifter *l, const Word *inst, const Type *type)
{
    static Handler *const handlers[] = {lift_arithmetic, lift_memory, lift_composite,
                                        lift_matrix,     lift_atomic, lift_image,
                                        lift_builtin,    lift_direct, lift_enqueue};
    LLVMValueRef value = nullptr;

    switch (opcode_of(inst)) {
    case SpvOpUndef:
    case SpvOpPoisonKHR: return lift_constant(l, inst, type);
    case SpvOpFunctionCall:
    case SpvOpFunctionPointerCallINTEL: return lift_call(l, inst, type);
    case SpvOpPhi: return begin_phi(l, inst, type);
    default: break;
    }
    for (size_t i = 0; !value && i < LENGTH(handlers); i++)
        value = handlers[i](l, inst, type);
    return value ? value : call_friendly(l, inst, type);
}

static void lift_in_block(Lifter *l, const Word *inst)
{
    const Token *token = find_instruction(opcode_of(inst));

    if (has_result_type(token)) {
        const Type *type = sized_or_void(l, inst[1]);
        if (!is_deferred(l, inst))
            define(l, inst[2], type, lift_operation(l, inst, type));
        return;
    }

    LLVMValueRef terminator = lift_terminator(l, inst);
    if (terminator) {
        if (l->loop_hints)
            LLVMSetMetadata(terminator, LLVMGetMDKindIDInContext(l->context, "llvm.loop", 9),
                            LLVMMetadataAsValue(l->context, l->loop_hints));
        l->loop_hints = nullptr;
        l->block = 0;
        forget_line(l);
    } else if (opcode_of(inst) == SpvOpLoopMerge) {
        lifted(l, l->label)->node = loop_hints(l, inst + 3);
    } else if (opcode_of(inst) == SpvOpLoopControlINTEL) {
        l->loop_hints = length_of(inst) == 2 && inst[1] < SpvLoopControlDependencyLengthMask
                            ? loop_hints(l, inst + 1)
                            : nullptr;
    } else if (result_position(token)) {
        REJECT(l, "it cannot be in a block");
    } else {
        lift_operation(l, inst, &(Type){SpvOpTypeVoid, inst, l->void_type});
    }
}

/* Returns the OpFunctionEnd. */
static const Word *make_blocks(Lifter *l, const Word *inst, LLVMValueRef function)
{
    for (; opcode_of(inst) != SpvOpFunctionEnd; inst += length_of(inst)) {
        if (opcode_of(inst) != SpvOpLabel)
            continue;
        lifted(l, inst[1])->block = l->next_entry++;
        lifted(l, inst[1])->symbol = LLVMBasicBlockAsValue(
            LLVMAppendBasicBlockInContext(l->context, function, debug_name(l, inst[1])));
    }
    return inst;
}

static void check_dominance(Lifter *l)
{
    const Domain *domains =
        find_domains(l->arena, l->next_entry - l->entry, l->edges.at, l->edges.count);

    FOR_EACH (use, &l->far_uses) {
        l->m->current = use->inst;
        if (!is_dominated(domains[use->block - l->entry],
                          domains[lifted(l, use->value)->block - l->entry]))
            REJECT(l, "the definition of %%%u does not dominate this use", use->value);
    }
}

static void finish_function(Lifter *l)
{
    FOR_EACH (phi, &l->phis)
        complete_phi(l, phi);
    if (l->far_uses.count)
        check_dominance(l);
    while (l->removable.count) {
        LLVMValueRef inst = l->removable.at[--l->removable.count];
        if (!LLVMGetFirstUse(inst))
            LLVMInstructionEraseFromParent(inst);
    }
    LLVMClearInsertionPosition(l->builder);
    l->phis.count = l->far_uses.count = l->edges.count = 0;
    map_clear(&l->edge_counts);
    l->entry = l->next_entry;
    l->block = 0;
}

const Word *lift_function(Lifter *l, const Word *start, const Word *line)
{
    LLVMValueRef function = declare_function(l, start[2]);
    const Word *last_parameter = start;
    unsigned count = 0;

    l->function = start[2];
    l->block = l->entry;
    const Word *end = make_blocks(l, start, function);
    if (LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMExternalLinkage)
        REJECT(l, "a function with no blocks must be imported");
    for (const Word *inst = start; (inst = next_parameter(inst)); last_parameter = inst)
        define(l, inst[2], type_named(l, inst[1]), LLVMGetParam(function, count++));
    /* A declaration's parameters belong to no block of a later function. */
    l->next_entry += LLVMIsDeclaration(function);
    l->block = 0;
    begin_function_lines(l, start, end, line);

    for (const Word *inst = last_parameter; (inst += length_of(inst)) < end;) {
        l->m->current = inst;
        if (has_no_effect(l, inst)) {
            lift_line(l, inst);
        } else if (l->block) {
            lift_in_block(l, inst);
        } else if (opcode_of(inst) == SpvOpLabel) {
            l->label = inst[1];
            l->block = lifted(l, l->label)->block;
            LLVMPositionBuilderAtEnd(l->builder, block_named(l, l->label));
        } else {
            REJECT(l, "it must be in a block");
        }
    }
    l->m->current = end;
    if (l->block)
        REJECT(l, "the last block has no terminator");
    finish_function(l);
    return end;
}
