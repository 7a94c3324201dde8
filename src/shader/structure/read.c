/* Finds a function's blocks, the edges between them, and where each id is defined. */
#include "shader/structure/flow.h"

LabelWords label_words(const Word *terminator)
{
    switch ((Word)opcode_of(terminator)) {
    case SpvOpBranch: return (LabelWords){1, 2, 1};
    case SpvOpBranchConditional: return (LabelWords){2, 4, 1};
    case SpvOpSwitch: return (LabelWords){2, length_of(terminator), 2};
    case SpvOpSwitch64: return (LabelWords){2, length_of(terminator), 3};
    default: return (LabelWords){0, 0, 1};
    }
}

bool is_annotation(SpvOp op)
{
    switch ((Word)op) {
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpCapability:
    case SpvOpExtension:
    case SpvOpRequireVersion:
    case SpvOpKeep: return true;
    default: return false;
    }
}

static bool is_terminator(SpvOp op)
{
    return (op >= SpvOpBranch && op <= SpvOpUnreachable) || op == SpvOpSwitch64 ||
           op == SpvOpTerminateInvocation;
}

static void read_instruction(Flow *f, const Word *inst)
{
    uint32_t index = f->nodes.count - 1;
    Node *node = &f->nodes.at[index];
    SpvOp op = opcode_of(inst);

    if (op == SpvOpLabel) {
        f->definitions[inst[1] ^ LOCAL].node = f->nodes.count;
        PUSH(f->arena, &f->nodes, {.label = inst});
    } else if (!index) {
        return;
    } else if (is_annotation(op) || node->terminator) {
        if (op != SpvOpLine && op != SpvOpNoLine && op != SpvOpFunctionEnd)
            PUSH(f->arena, &f->annotations, inst);
    } else if (is_terminator(op)) {
        node->terminator = inst;
    } else if (op == SpvOpLoopMerge || op == SpvOpSelectionMerge) {
        node->merge_hint = inst;
    } else if (op == SpvOpInsideLoop) {
        /* Tokens nest, so a block's first is that of its innermost loop. */
        node->inside_loop = node->inside_loop ? node->inside_loop : inst[1];
    } else if (length_of(inst) > 2 && is_local(inst[2]) && has_result_type(find_instruction(op))) {
        f->definitions[inst[2] ^ LOCAL] = (Definition){index, inst[1]};
    }
}

static void add_edge(Flow *f, Words *reached, uint32_t source, uint32_t destination)
{
    Node *node = &f->nodes.at[destination];

    PUSH(f->arena, &f->edges, {source, destination, destination, node->first_incoming});
    node->first_incoming = f->edges.count - 1;
    if (!node->reachable)
        PUSH(f->arena, reached, destination);
    node->reachable = true;
}

static void add_edges(Flow *f, Words *reached, uint32_t source)
{
    Node *node = &f->nodes.at[source];
    LabelWords labels = label_words(node->terminator);

    node->first_edge = f->edges.count;
    for (uint32_t i = labels.first; i < labels.end; i += labels.step) {
        uint32_t destination = node_of(f, node->terminator[i]);
        if (f->nodes.at[destination].first_incoming < node->first_edge)
            add_edge(f, reached, source, destination);
    }
    node->edge_count = f->edges.count - node->first_edge;
    if (node->inside_loop) {
        node->tether = f->edges.count;
        add_edge(f, reached, source, node_of(f, node->inside_loop));
    }
}

void read_graph(Flow *f)
{
    Words reached = {};

    f->definitions = NEW(f->arena, Definition, f->function->local_count);
    PUSH(f->arena, &f->nodes, {});
    PUSH(f->arena, &f->edges, {});
    FOR_EACH_INSTRUCTION (inst, f->function->words, f->function->count)
        read_instruction(f, inst);

    f->nodes.at[ENTRY].reachable = true;
    PUSH(f->arena, &reached, ENTRY);
    for (uint32_t i = 0; i < reached.count; i++)
        add_edges(f, &reached, reached.at[i]);
}
