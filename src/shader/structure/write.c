/* Writes the structured blocks out. A value passes through a variable where its definition no
 * longer dominates a use, and so does a phi whose edges no longer arrive one by one. */
#include "shader/structure/flow.h"

/* A store at the end of a node's instructions. */
typedef struct Store {
    Id variable, value;
    uint32_t next;
} Store;

typedef struct Writer {
    Builder *b;
    const Flow *f;
    Id *labels;      /* by block */
    Id *spills;      /* by local id: the variable that holds the value */
    Id *phi_sources; /* by local id: the variable that a phi is loaded from */
    Id selectors[SELECTOR_COUNT];
    Vec(Store) stores;
    uint32_t *first_store; /* by node */
    Id *label_for;         /* by node: what stands for it in the phi or terminator at hand */
    Words operands;
} Writer;

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes no parentheses. */
#define FOR_EACH_IN_BODY(inst, node)                                                               \
    FOR_EACH_INSTRUCTION (inst, (node)->label + 2, (node)->terminator - (node)->label - 2)
/* NOLINTEND(bugprone-macro-parentheses) */

/* ---- Planning the variables */

/* Whether the word, if it is an id, is out of reach in that node. */
static bool is_stale(const Flow *f, Word word, uint32_t user)
{
    if (!is_local(word) || (word ^ LOCAL) >= f->function->local_count)
        return false;

    const Definition *definition = &f->definitions[word ^ LOCAL];
    if (!definition->type || definition->node == user || definition->node == ENTRY)
        return false;
    uint32_t block = f->nodes.at[definition->node].block;
    return common_ancestor(f->dominators.at, block, f->nodes.at[user].block) != block;
}

/* Lists the positions of the instruction's stale operands in `w->operands`. */
static void find_stale_operands(Writer *w, const Word *inst, uint32_t user)
{
    uint32_t i = 1;
    OperandWalk walk;
    Operand operand;

    w->operands.count = 0;
    if (!w->f->has_routes)
        return;
    while (i < length_of(inst) && !is_stale(w->f, inst[i], user))
        i++;
    if (i == length_of(inst))
        return;
    begin_walk(&walk, w->b->pool, inst);
    while (next_operand(&walk, &operand))
        if (is_id_kind(operand.kind) && is_stale(w->f, inst[operand.position], user))
            PUSH(w->f->arena, &w->operands, operand.position);
}

static Id add_variable(Builder *b, Id type)
{
    SpvOp kind = opcode_of(definition_of(b->pool, type));
    bool is_pointer = is_pointer_type(b->pool, type);

    if ((kind >= SpvOpTypeImage && kind <= SpvOpTypeSampledImage) ||
        (is_pointer && storage_of(b->pool, type) != SpvStorageClassPhysicalStorageBuffer))
        fail_internally(b->arena->failure, "a value of %s is used far from its definition",
                        find_instruction(kind)->name);
    Id variable = emit_variable(b, type);
    if (is_pointer)
        DECORATE(b, variable, SpvDecorationAliasedPointer);
    return variable;
}

static void add_store(Writer *w, uint32_t node, Id variable, Id value)
{
    PUSH(w->f->arena, &w->stores, {variable, value, w->first_store[node]});
    w->first_store[node] = w->stores.count - 1;
}

static void spill(Writer *w, Id value)
{
    const Definition *definition = &w->f->definitions[value ^ LOCAL];
    Id *variable = &w->spills[value ^ LOCAL];

    if (*variable)
        return;
    *variable = add_variable(w->b, definition->type);
    add_store(w, definition->node, *variable, value);
}

static bool can_keep_phis(const Flow *f, const Node *node)
{
    for (uint32_t j = f->blocks.at[node->block].first_incoming; j; j = f->jumps.at[j].next_incoming)
        if (!f->blocks.at[f->jumps.at[j].from].origin)
            return false;
    if (!f->has_routes)
        return true;
    FOR_EACH_IN_BODY (inst, node)
        for (uint32_t i = 3; opcode_of(inst) == SpvOpPhi && i < length_of(inst); i += 2)
            if (is_stale(f, inst[i], node_of(f, inst[i + 1])))
                return false;
    return true;
}

static void replace_phi(Writer *w, const Word *phi)
{
    Id variable = w->phi_sources[phi[2] ^ LOCAL] = add_variable(w->b, phi[1]);

    for (uint32_t i = 3; i < length_of(phi); i += 2) {
        uint32_t source = node_of(w->f, phi[i + 1]);
        if (!w->f->nodes.at[source].reachable)
            continue;
        add_store(w, source, variable, phi[i]);
        if (is_stale(w->f, phi[i], source))
            spill(w, phi[i]);
    }
}

static void spill_operands(Writer *w, const Word *inst, uint32_t user)
{
    find_stale_operands(w, inst, user);
    FOR_EACH (position, &w->operands)
        spill(w, inst[*position]);
}

static void plan_variables(Writer *w, uint32_t index)
{
    const Node *node = &w->f->nodes.at[index];
    bool keeps_phis = can_keep_phis(w->f, node);

    if (keeps_phis && !w->f->has_routes)
        return;
    FOR_EACH_IN_BODY (inst, node) {
        if (opcode_of(inst) == SpvOpPhi && !keeps_phis)
            replace_phi(w, inst);
        else if (opcode_of(inst) != SpvOpPhi && !is_annotation(opcode_of(inst)))
            spill_operands(w, inst, index);
    }
    spill_operands(w, node->terminator, index);
}

/* ---- Instructions */

static Id value_in(Writer *w, Id value, uint32_t user)
{
    if (!is_local(value) || !w->spills[value ^ LOCAL] || !is_stale(w->f, value, user))
        return value;
    return EMIT(w->b, SpvOpLoad, w->f->definitions[value ^ LOCAL].type, w->spills[value ^ LOCAL]);
}

static Word *copy_instruction(Builder *b, const Word *inst)
{
    Word *copy = append_blank(b->arena, &b->code, opcode_of(inst), length_of(inst));
    return memcpy(copy, inst, length_of(inst) * sizeof(Word));
}

static void write_instruction(Writer *w, const Word *inst, uint32_t user)
{
    find_stale_operands(w, inst, user);
    uint32_t count = w->operands.count;
    for (uint32_t i = 0; i < count; i++)
        PUSH(w->f->arena, &w->operands, value_in(w, inst[w->operands.at[i]], user));

    Word *copy = copy_instruction(w->b, inst);
    for (uint32_t i = 0; i < count; i++)
        copy[w->operands.at[i]] = w->operands.at[count + i];
}

static void write_phi(Writer *w, const Word *phi)
{
    Id variable = w->phi_sources[phi[2] ^ LOCAL];

    if (variable) {
        EMIT_VOID(w->b, SpvOpLoad, phi[1], phi[2], variable);
        return;
    }
    w->operands.count = 0;
    append_words(w->f->arena, &w->operands, phi + 1, 2);
    for (uint32_t i = 3; i < length_of(phi); i += 2) {
        Id label = w->label_for[node_of(w->f, phi[i + 1])];
        if (label)
            append_words(w->f->arena, &w->operands, WORDS(phi[i], label));
    }
    emit_void(w->b, SpvOpPhi, w->operands.at, w->operands.count);
}

static void write_body(Writer *w, const Block *block)
{
    const Flow *f = w->f;

    for (uint32_t j = block->first_incoming; j; j = f->jumps.at[j].next_incoming)
        w->label_for[f->blocks.at[f->jumps.at[j].from].origin] = w->labels[f->jumps.at[j].from];
    FOR_EACH_IN_BODY (inst, &f->nodes.at[block->body]) {
        SpvOp op = opcode_of(inst);
        if (op == SpvOpPhi)
            write_phi(w, inst);
        else if (op != SpvOpLoopMerge && op != SpvOpSelectionMerge && op != SpvOpInsideLoop &&
                 !is_annotation(op))
            write_instruction(w, inst, block->body);
    }
    for (uint32_t s = w->first_store[block->body]; s; s = w->stores.at[s].next) {
        Id value = value_in(w, w->stores.at[s].value, block->body);
        EMIT_VOID(w->b, SpvOpStore, w->stores.at[s].variable, value);
    }
}

/* ---- The ends of blocks */

static Id selector_variable(Writer *w, Selector selector)
{
    if (!w->selectors[selector]) {
        w->selectors[selector] = emit_variable(w->b, int_type_id(w->b->pool, 32));
        emit_name(w->b, w->selectors[selector], selector == ROUTE ? "route" : "door");
    }
    return w->selectors[selector];
}

static Id load_selector(Writer *w, Selector selector)
{
    return EMIT(w->b, SpvOpLoad, int_type_id(w->b->pool, 32), selector_variable(w, selector));
}

/* A jump that sets no selector does not read it either, so one store serves the whole block. */
static void write_selectors(Writer *w, const Block *block, Id condition)
{
    const Jump *jumps = &w->f->jumps.at[block->first_jump];
    Pool *pool = w->b->pool;

    if (block->opens_door)
        EMIT_VOID(w->b, SpvOpStore, selector_variable(w, ROUTE), load_selector(w, DOOR));
    for (Selector s = 0; block->jump_count && s < SELECTOR_COUNT; s++) {
        uint32_t first = jumps[0].sets[s];
        uint32_t last = jumps[block->jump_count - 1].sets[s];
        if (!first && !last)
            continue;
        Id value = first && last && first != last
                       ? EMIT(w->b, SpvOpSelect, int_type_id(pool, 32), condition,
                              u32_id(pool, first), u32_id(pool, last))
                       : u32_id(pool, first | last);
        EMIT_VOID(w->b, SpvOpStore, selector_variable(w, s), value);
    }
}

static void write_loop_merge(Writer *w, const Block *block)
{
    static const Word plain[] = {4 << SpvWordCountShift | SpvOpLoopMerge, 0, 0, 0};
    const Word *hint = w->f->loops.at[block->loop].hint;
    Word *merge = copy_instruction(w->b, hint ? hint : plain);

    merge[1] = w->labels[block->merge];
    merge[2] = w->labels[block->continue_target];
}

static void write_selection_merge(Writer *w, const Block *block)
{
    const Word *hint = w->f->nodes.at[block->branches].merge_hint;
    Word control = hint && opcode_of(hint) == SpvOpSelectionMerge ? hint[2] : 0;

    EMIT_VOID(w->b, SpvOpSelectionMerge, w->labels[block->merge], control);
}

static Id jump_label(const Writer *w, const Block *block, uint32_t i)
{
    return w->labels[w->f->jumps.at[block->first_jump + i].to];
}

static void write_retargeted(Writer *w, const Block *block, Id condition)
{
    const Node *node = &w->f->nodes.at[block->branches];
    LabelWords labels = label_words(node->terminator);
    Word *copy = copy_instruction(w->b, node->terminator);

    for (uint32_t i = 0; i < node->edge_count; i++)
        w->label_for[w->f->edges.at[node->first_edge + i].destination] = jump_label(w, block, i);
    copy[1] = condition;
    for (uint32_t i = labels.first; i < labels.end; i += labels.step)
        copy[i] = w->label_for[node_of(w->f, copy[i])];
}

static void write_terminator(Writer *w, const Block *block)
{
    Builder *b = w->b;
    const Word *original = w->f->nodes.at[block->branches].terminator;
    bool forks = block->jump_count > 1 &&
                 (jump_label(w, block, 0) != jump_label(w, block, 1) || block->jump_count > 2);
    Id condition = 0;

    if (block->route_limit)
        condition = EMIT(b, SpvOpULessThanEqual, bool_type_id(b->pool), load_selector(w, ROUTE),
                         u32_id(b->pool, block->route_limit));
    else if (block->jump_count > 1)
        condition = value_in(w, original[1], block->branches);
    write_selectors(w, block, condition);

    if (block->loop)
        write_loop_merge(w, block);
    else if (block->merge && forks)
        write_selection_merge(w, block);

    if (forks && original)
        write_retargeted(w, block, condition);
    else if (forks)
        EMIT_VOID(b, SpvOpBranchConditional, condition, jump_label(w, block, 0),
                  jump_label(w, block, 1));
    else if (block->jump_count)
        EMIT_VOID(b, SpvOpBranch, jump_label(w, block, 0));
    else if (original)
        write_instruction(w, original, block->branches);
    else
        emit_void(b, SpvOpUnreachable, nullptr, 0);
}

/* ---- The function */

static bool describes_dropped_id(const Flow *f, const Word *annotation)
{
    bool has_target = opcode_of(annotation) != SpvOpExtension && is_local(annotation[1]);
    uint32_t node = has_target ? node_of(f, annotation[1]) : 0;

    return node && !f->nodes.at[node].reachable;
}

static void write_annotation(Writer *w, const Word *inst)
{
    if (!is_annotation(opcode_of(inst)) || !describes_dropped_id(w->f, inst))
        copy_instruction(w->b, inst);
}

static void write_prologue(Writer *w)
{
    const Flow *f = w->f;
    Builder *b = w->b;

    begin_code(b);
    RESERVE(b->arena, &b->code, f->function->count);
    while (b->local_types.count < f->function->local_count)
        new_local(b, f->definitions[b->local_types.count].type);
    FOR_EACH_INSTRUCTION (inst, f->function->words, f->nodes.at[ENTRY].label - f->function->words)
        write_annotation(w, inst);
    FOR_EACH (inst, &f->annotations)
        write_annotation(w, *inst);
}

Code write_structured(Builder *b, const Flow *f)
{
    Writer w = {.b = b,
                .f = f,
                .labels = NEW(f->arena, Id, f->blocks.count),
                .spills = NEW(f->arena, Id, f->function->local_count),
                .phi_sources = NEW(f->arena, Id, f->function->local_count),
                .first_store = NEW(f->arena, uint32_t, f->nodes.count),
                .label_for = NEW(f->arena, Id, f->nodes.count)};

    PUSH(f->arena, &w.stores, {});
    write_prologue(&w);
    for (uint32_t i = 1; i < f->blocks.count; i++) {
        uint32_t body = f->blocks.at[i].body;
        w.labels[i] = body ? f->nodes.at[body].label[1] : new_label(b);
        if (body)
            plan_variables(&w, body);
    }
    for (uint32_t i = 1; i < f->blocks.count; i++) {
        begin_block(b, w.labels[i]);
        if (f->blocks.at[i].body)
            write_body(&w, &f->blocks.at[i]);
        write_terminator(&w, &f->blocks.at[i]);
    }
    return end_function(b);
}
