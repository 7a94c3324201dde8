#include "isel/blocks.h"

#include "isel/annotations.h"
#include "isel/debug/debug.h"
#include "isel/globals/decorations.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"
#include "isel/select.h"

/* With more predecessors than one OpPhi can name, a phi goes through a variable. */
enum { MAX_PHI_PREDECESSORS = (MAX_INSTRUCTION_WORDS - 3) / 2 };

typedef struct Block {
    LLVMBasicBlockRef llvm;
    Id label;              /* 0 while it is not known to be reachable */
    Id exit;               /* the SPIR-V block that holds its terminator */
    Id stepping_stone;     /* the way in from the switch being selected, if that is too large */
    uint32_t position;     /* from 1 */
    uint32_t predecessors; /* distinct and reachable ones */
    uint32_t last_counted; /* the predecessor's position */
    uint32_t last_latch;   /* the position of the last block that branches back to it */
    uint32_t first_merge;  /* the first of its phis */
    uint32_t first_edge;   /* of a chain of the values that it passes to phis; 0 ends a chain */
    struct Block *hinted_latch;
    Word loop_control[2];
    uint32_t continue_position; /* of the word that must name that latch's exit */
} Block;

/* A phi. Its type is that of the first value to arrive, so that a pointer keeps its pointee. */
typedef struct Merge {
    Block *block;
    Id type, variable;
    Phi phi;
} Merge;

/* One incoming value of one phi. */
typedef struct Edge {
    LLVMValueRef llvm;
    uint32_t merge, next;
    Id value, label;
} Edge;

/* Its arrays serve one function after another. */
typedef struct Flow {
    Vec(Block) blocks; /* in the IR's order */
    Vec(Block *) order;
    Vec(Merge) merges;
    Vec(Edge) edges;
    Map index;
    Block *current;
    uint32_t next_merge, repeats_until;
    unsigned loop_kind, hint_kind;
} Flow;

static Block *block_of(const Flow *flow, LLVMBasicBlockRef block)
{
    return &flow->blocks.at[map_get(&flow->index, pointer_key(block))];
}

uint32_t block_position(const Isel *s, LLVMValueRef inst)
{
    return block_of(s->flow, LLVMGetInstructionParent(inst))->position;
}

bool may_repeat(const Isel *s)
{
    return s->flow->current->position <= s->flow->repeats_until;
}

static void read_loop_hints(Isel *s, Block *header, Block *latch, LLVMValueRef loop)
{
    for (unsigned i = 1; i < LLVMGetMDNodeNumOperands(loop); i++) {
        LLVMValueRef hint = metadata_operand(loop, i);
        const char *name = metadata_string(s, hint, 0);
        uint64_t count = strcmp(name, "llvm.loop.unroll.count") ? 0 : metadata_integer(hint, 1);

        if (count == 1 || strcmp(name, "llvm.loop.unroll.disable") == 0)
            header->loop_control[0] = SpvLoopControlDontUnrollMask;
        else if (count && s->target->max_version >= 14)
            memcpy(header->loop_control, (Word[]){SpvLoopControlPartialCountMask, (Word)count},
                   sizeof header->loop_control);
        else if (strcmp(name, "llvm.loop.unroll.enable") == 0 ||
                 strcmp(name, "llvm.loop.unroll.full") == 0)
            header->loop_control[0] = SpvLoopControlUnrollMask;
        else
            continue;
        header->hinted_latch = latch;
    }
}

static void follow_branches(Isel *s, Block *block, const Block *cursor)
{
    Flow *flow = s->flow;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->llvm);

    for (unsigned i = 0, count = LLVMGetNumSuccessors(terminator); i < count; i++) {
        Block *next = block_of(flow, LLVMGetSuccessor(terminator, i));
        next->predecessors += next->last_counted != block->position;
        next->last_counted = block->position;
        if (next->position && next->position <= block->position) {
            LLVMValueRef loop = LLVMGetMetadata(terminator, flow->loop_kind);
            next->last_latch = block->position;
            if (loop)
                read_loop_hints(s, next, block, loop);
        }
        if (next->label)
            continue;
        next->label = new_label(s->b);
        if (next < cursor)
            PUSH(s->arena, &flow->order, next);
    }
}

/* The IR's own order, but a block waits until one of its predecessors has been. Then there is a
 * path to it through earlier blocks alone, and its dominators are on that path. */
static void order_blocks(Isel *s)
{
    Flow *flow = s->flow;
    uint32_t done = 0;

    flow->blocks.at[0].label = s->b->block;
    FOR_EACH (cursor, &flow->blocks) {
        if (cursor->label)
            PUSH(s->arena, &flow->order, cursor);
        while (done < flow->order.count) {
            Block *block = flow->order.at[done];
            block->position = ++done;
            follow_branches(s, block, cursor);
        }
    }
}

static void collect_phis(Isel *s, Block *block)
{
    Flow *flow = s->flow;

    block->first_merge = flow->merges.count;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block->llvm); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        for (unsigned i = 0, count = LLVMCountIncoming(phi); i < count; i++) {
            Block *from = block_of(flow, LLVMGetIncomingBlock(phi, i));
            bool repeated =
                from->first_edge && flow->edges.at[from->first_edge].merge == flow->merges.count;
            if (!from->position || repeated)
                continue;
            PUSH(s->arena, &flow->edges,
                 {LLVMGetIncomingValue(phi, i), flow->merges.count, from->first_edge});
            from->first_edge = flow->edges.count - 1;
        }
        PUSH(s->arena, &flow->merges, {block});
    }
}

/* Gives the successors' phis their values; the terminator comes next. */
static void pass_to_phis(Isel *s)
{
    Flow *flow = s->flow;

    for (uint32_t i = flow->current->first_edge; i; i = flow->edges.at[i].next) {
        Edge *edge = &flow->edges.at[i];
        Merge *merge = &flow->merges.at[edge->merge];
        Value value = value_of(s, edge->llvm);
        bool is_pointer = value.type->kind == POINTER && !value.type->is_vector;

        edge->value = is_pointer ? value.id : pack(s, value);
        if (!merge->type)
            merge->type = type_of_id(s->b, edge->value);
        if (is_pointer)
            edge->value = emit_pointer_cast(s->b, edge->value, merge->type);
        edge->label = merge->block->stepping_stone ? merge->block->stepping_stone : s->b->block;
        if (merge->block->predecessors <= MAX_PHI_PREDECESSORS)
            continue;
        if (!merge->variable)
            merge->variable = emit_variable(s->b, merge->type);
        EMIT_VOID(s->b, SpvOpStore, merge->variable, edge->value);
    }
    flow->current->exit = s->b->block;
}

static void emit_phis(Isel *s, const Block *block)
{
    Flow *flow = s->flow;

    flow->next_merge = block->first_merge;
    for (Merge *m = flow->merges.at + block->first_merge;
         m < flow->merges.at + flow->merges.count && m->block == block; m++) {
        if (m->variable)
            m->phi.id = EMIT(s->b, SpvOpLoad, m->type, m->variable);
        else
            m->phi = emit_phi(s->b, m->type, block->predecessors);
    }
}

void keep_in_loop_of_token(Isel *s, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call);

    /* The operands of bundles stand between the arguments and the callee. */
    for (unsigned i = count; i + 1 < (unsigned)LLVMGetNumOperands(call); i++) {
        LLVMValueRef token = LLVMGetOperand(call, i);
        if (!LLVMIsACallInst(token) ||
            strcmp(name_of(LLVMGetCalledValue(token)), "llvm.experimental.convergence.loop") != 0)
            continue;
        /* A loop that was unrolled leaves its token behind. */
        const Block *header = block_of(s->flow, LLVMGetInstructionParent(token));
        if (header->last_latch)
            EMIT_VOID(s->b, SpvOpInsideLoop, header->label);
    }
}

Value select_phi(Isel *s, LLVMValueRef inst)
{
    return unpack(s, type_of_value(s, inst), s->flow->merges.at[s->flow->next_merge++].phi.id);
}

/* A kernel's loops need no structure, so this is only a place for the hints, and the merge block
 * that it must name is one that nothing reaches. */
static void emit_loop_hints(Isel *s, Block *header)
{
    Builder *b = s->b;
    Id merge = new_label(b);
    Id rest = new_label(b);

    header->continue_position = b->code.count + 2;
    emit_void(b, SpvOpLoopMerge,
              (Word[]){merge, 0, header->loop_control[0], header->loop_control[1]},
              header->loop_control[0] == SpvLoopControlPartialCountMask ? 4 : 3);
    jump(b, rest, merge);
    emit_void(b, SpvOpUnreachable, nullptr, 0);
    begin_block(b, rest);
}

static Id label_of(const Isel *s, LLVMValueRef terminator, unsigned successor)
{
    const Block *block = block_of(s->flow, LLVMGetSuccessor(terminator, successor));
    return block->stepping_stone ? block->stepping_stone : block->label;
}

/* HLSL's [branch] is 1 and [flatten] is 2. The structuriser finds the real merge block. */
static void emit_selection_hint(Isel *s, LLVMValueRef branch, Id merge)
{
    uint64_t hint = metadata_integer(LLVMGetMetadata(branch, s->flow->hint_kind), 1);

    if (hint == 1 || hint == 2)
        EMIT_VOID(s->b, SpvOpSelectionMerge, merge,
                  hint == 1 ? SpvSelectionControlDontFlattenMask : SpvSelectionControlFlattenMask);
}

Value select_branch(Isel *s, LLVMValueRef inst)
{
    Id first = label_of(s, inst, 0);
    Id second = LLVMIsConditional(inst) ? label_of(s, inst, 1) : first;
    Id condition = first != second ? value_of(s, LLVMGetCondition(inst)).id : 0;

    pass_to_phis(s);
    if (condition && s->vulkan)
        emit_selection_hint(s, inst, second);
    if (condition)
        EMIT_VOID(s->b, SpvOpBranchConditional, condition, first, second);
    else
        EMIT_VOID(s->b, SpvOpBranch, first);
    return nothing(s);
}

/* A selector in limbs is replaced by the number of the case that it matches. */
static Value number_of_case(Isel *s, LLVMValueRef inst, Value selector)
{
    Value number = zero(s, s->i32);

    for (unsigned i = 1; i < LLVMGetNumSuccessors(inst); i++) {
        Value matches = ICMP(EQ, selector, value_of(s, LLVMGetSwitchCaseValue(inst, i)));
        number = CHOOSE(matches, INT(number, i), number);
    }
    return number;
}

Value select_switch(Isel *s, LLVMValueRef inst)
{
    Builder *b = s->b;
    unsigned successors = LLVMGetNumSuccessors(inst);
    Value selector = operand(s, inst, 0);
    bool numbered = selector.type->form == LIMBS;
    Word *operands = SCRATCH(s, Word, 2 + 3 * MIN(successors, MAX_SWITCH_CASES));
    Vec(Block *) stones = {};

    selector = numbered ? number_of_case(s, inst, selector) : in_register(s, selector, ZEXT);
    /* Several OpSwitch follow one another, and a successor must still have one way in. */
    for (unsigned i = 0; successors - 1 > MAX_SWITCH_CASES && i < successors; i++) {
        Block *block = block_of(s->flow, LLVMGetSuccessor(inst, i));
        if (!block->stepping_stone) {
            block->stepping_stone = new_label(b);
            PUSH(&s->scratch, &stones, block);
        }
    }
    pass_to_phis(s);

    for (unsigned i = 1, end = 0; end < successors;) {
        size_t count = 2;
        end = MIN(i + MAX_SWITCH_CASES, successors);
        operands[0] = selector.id;
        operands[1] = end < successors ? new_label(b) : label_of(s, inst, 0);
        for (; i < end; i++) {
            uint64_t literal =
                numbered ? i : LLVMConstIntGetZExtValue(LLVMGetSwitchCaseValue(inst, i));
            operands[count++] = (Word)literal;
            if (selector.type->bits == 64)
                operands[count++] = (Word)(literal >> 32);
            operands[count++] = label_of(s, inst, i);
        }
        emit_void(b, selector.type->bits == 64 ? SpvOpSwitch64 : SpvOpSwitch, operands, count);
        if (end < successors)
            begin_block(b, operands[1]);
    }
    FOR_EACH (stone, &stones) {
        begin_block(b, (*stone)->stepping_stone);
        EMIT_VOID(b, SpvOpBranch, (*stone)->label);
        (*stone)->stepping_stone = 0;
    }
    return nothing(s);
}

Value select_return(Isel *s, LLVMValueRef inst)
{
    emit_return(s, s->body.result->kind == VOID ? nothing(s) : operand(s, inst, 0));
    return nothing(s);
}

Value select_unreachable(Isel *s, LLVMValueRef)
{
    emit_void(s->b, SpvOpUnreachable, nullptr, 0);
    return nothing(s);
}

static void select_block(Isel *s, Block *block)
{
    s->flow->current = block;
    s->flow->repeats_until = MAX(s->flow->repeats_until, block->last_latch);
    if (block->position > 1) {
        begin_block(s->b, block->label);
        emit_phis(s, block);
    }
    if (block->hinted_latch)
        emit_loop_hints(s, block);
    for (LLVMValueRef inst = LLVMGetFirstInstruction(block->llvm), next; inst; inst = next) {
        next = LLVMGetNextInstruction(inst);
        map_prefetch(&s->values.index, pointer_key(next));
        s->instruction = inst;
        if (s->body.has_locations)
            emit_location(s, inst);
        Value result = s->has_decorations
                           ? select_decorated(s, inst)
                           : select_operation(s, inst, LLVMGetInstructionOpcode(inst));
        if (result.type->kind != VOID)
            remember(s, &s->values, inst, result);
    }
}

static Flow *empty_flow(Isel *s)
{
    if (!s->flow) {
        s->flow = NEW(s->arena, Flow, 1);
        s->flow->loop_kind = metadata_kind(s->context, "llvm.loop");
        s->flow->hint_kind = s->vulkan ? metadata_kind(s->context, "hlsl.controlflow.hint") : 0;
        RESERVE(s->arena, &s->flow->merges, 1);
    }
    Flow *flow = s->flow;
    flow->blocks.count = flow->order.count = flow->merges.count = flow->edges.count = 0;
    flow->repeats_until = 0;
    map_clear(&flow->index);
    PUSH(s->arena, &flow->edges, {});
    return flow;
}

void select_blocks(Isel *s, LLVMValueRef function)
{
    Flow *flow = empty_flow(s);

    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        map_put(s->arena, &flow->index, pointer_key(block), flow->blocks.count);
        PUSH(s->arena, &flow->blocks, {block});
    }
    order_blocks(s);
    FOR_EACH (block, &flow->order)
        collect_phis(s, *block);
    FOR_EACH (block, &flow->order)
        select_block(s, *block);
    s->instruction = nullptr;

    for (uint32_t i = 1; i < flow->edges.count; i++) {
        const Edge *edge = &flow->edges.at[i];
        if (!flow->merges.at[edge->merge].variable)
            add_incoming(s->b, &flow->merges.at[edge->merge].phi, edge->value, edge->label);
    }
    FOR_EACH (block, &flow->blocks)
        if (block->hinted_latch)
            s->b->code.at[block->continue_position] = block->hinted_latch->exit;
}
