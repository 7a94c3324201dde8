#include "emit/layout.h"

#include "emit/entry_points.h"
#include "emit/requirements.h"

/* In the specification's order, after capabilities and extensions. */
typedef enum Section {
    IMPORTS,
    MEMORY_MODEL,
    ENTRY_POINTS,
    MODES,
    STRINGS,
    NAMES,
    ANNOTATIONS,
    GLOBALS,
    DECLARATIONS,
    SECTION_COUNT
} Section;

/* Where an entry went: 0 until it is placed, then its final id, or NODE with a node's index. */
typedef uint32_t Place;
constexpr Word NODE = 0x80000000U;

typedef struct Reference {
    const Pool *pool;
    Id id;
} Reference;

typedef struct QueuedHelper {
    const Code *body;
    Place place;
} QueuedHelper;

/* The code being copied. */
typedef struct Unit {
    const Pool *pool;
    Words *section;
    Id self, local_base;
    uint32_t node;
} Unit;

enum { COMMON_OPCODES = 512, ALL_IDS = UINT16_MAX };

typedef struct Layout {
    Arena *arena;
    const Program *program;
    Requirements requirements;
    EntryPoints entry_points;
    Words sections[SECTION_COUNT];
    Words function; /* the one being renumbered, in place */
    Pieces pieces;
    Id next_id;
    uint32_t variable_count;
    Place **places; /* by pool and id */
    Place *symbol_places;
    Pool merged; /* entries in final ids, to find those that two pools both have */
    Vec(Place) merged_places;
    Vec(Reference) pending;
    Vec(QueuedHelper) helpers;
    Map repeated;
    /* For an opcode whose needs are met and whose operands are ids, then literals: how many ids. */
    uint16_t leading_ids[COMMON_OPCODES];
} Layout;

static void place_entry(Layout *l, const Pool *pool, Id id);

static Id id_at(const Layout *l, Place place)
{
    return place & NODE ? l->entry_points.nodes.at[place ^ NODE].id : place;
}

static Place new_node(Layout *l)
{
    return NODE | add_node(&l->entry_points, l->next_id++);
}

static Id final_pool_id(Layout *l, const Unit *unit, Id id)
{
    if (!id)
        return 0;
    if (!l->places[unit->pool->index][id])
        place_entry(l, unit->pool, id);

    Place place = l->places[unit->pool->index][id];
    if (place & NODE && unit->node)
        add_use(&l->entry_points, unit->node, place ^ NODE);
    return id_at(l, place);
}

static inline Id final_id(Layout *l, const Unit *unit, const Place *places, Id id)
{
    if (is_local(id))
        return id == SELF ? unit->self : unit->local_base + (id ^ LOCAL);
    return (int32_t)places[id] > 0 ? places[id] : final_pool_id(l, unit, id);
}

static Words *destination_of(Layout *l, const Unit *unit, const Word *inst)
{
    switch (opcode_of(inst)) {
    case SpvOpExtInstImport: return &l->sections[IMPORTS];
    case SpvOpMemoryModel: return &l->sections[MEMORY_MODEL];
    case SpvOpEntryPoint: return &l->entry_points.declared;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return inst[1] ? &l->sections[MODES] : &l->entry_points.nodes.at[unit->node].modes;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceExtension: return &l->sections[STRINGS];
    case SpvOpName:
    case SpvOpMemberName: return &l->sections[NAMES];
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString: return &l->sections[ANNOTATIONS];
    default: return unit->section;
    }
}

/* Handles an instruction that only states a need; `user` is the definition that it stands in. */
static bool declare_stated(Layout *l, const Word *inst, const Word *user)
{
    SpvOp op = opcode_of(inst);
    if (op != SpvOpCapability && op != SpvOpExtension && op != SpvOpRequireVersion)
        return false;

    const char *name =
        opcode_of(user) == SpvOpFunction ? "the code" : find_instruction(opcode_of(user))->name;
    const char *text = string_at(inst + 1);
    if (op == SpvOpCapability)
        declare_capability(&l->requirements, inst[1], name);
    else if (op == SpvOpExtension)
        declare_extension(&l->requirements, find_extension(text, strlen(text)), name);
    else
        declare_version(&l->requirements, (Version)inst[1], name);
    return true;
}

static uint16_t count_leading_ids(const Token *token)
{
    uint16_t count = 0;

    for (uint8_t i = 0; i < token->operand_count; i++) {
        OperandKind kind = token->operands[i].kind;
        if (is_id_kind(kind) || kind == KIND_PairIdRefIdRef)
            count = count == i ? count + 1 : 0;
        else if (kind != KIND_LiteralInteger)
            return 0;
    }
    return count == token->operand_count ? ALL_IDS : count;
}

static void copy_by_grammar(Layout *l, const Unit *unit, const Word *inst)
{
    const Place *places = l->places[unit->pool->index];
    SpvOp op = opcode_of(inst);
    OperandWalk walk;
    Operand operand;
    const Token *token = begin_walk(&walk, unit->pool, inst);
    /* The draft is a stack, so the entries that this one brings in do not disturb it. */
    Words *draft = &l->merged.draft;
    uint32_t start = draft->count;

    declare_needs(&l->requirements, token);
    append_words(l->arena, draft, inst, length_of(inst));
    while (next_operand(&walk, &operand)) {
        Word word = inst[operand.position];
        if (is_id_kind(operand.kind))
            word = final_id(l, unit, places, word);
        else
            declare_enumerant(&l->requirements, operand.kind, word);
        draft->at[start + operand.position] = word;
    }
    if (walk.fault)
        fail_internally(l->arena->failure, "a malformed %s: %s", token->name, walk.fault);

    Words *destination = destination_of(l, unit, inst);
    if (op == SpvOpSwitch64)
        draft->at[start] ^= SpvOpSwitch64 ^ SpvOpSwitch;
    if (op != SpvOpKeep)
        append_words(l->arena, destination, draft->at + start, length_of(inst));
    draft->count = start;
    if (op < LENGTH(l->leading_ids) && op != SpvOpLine && destination == &l->function)
        l->leading_ids[op] = count_leading_ids(token);
}

static void copy_definition(Layout *l, const Code *code, Place place)
{
    Unit unit = {code->pool, &l->sections[GLOBALS], id_at(l, place), l->next_id - 1,
                 place & NODE ? place ^ NODE : 0};
    SpvOp op = opcode_of(code->words);

    l->next_id += code->local_count - 1;
    if (op == SpvOpVariable || op == SpvOpUntypedVariableKHR) {
        l->entry_points.nodes.at[unit.node].storage = code->words[3];
        if (++l->variable_count > MAX_GLOBAL_VARIABLES)
            fail(l->arena->failure, "there are more than %d global variables, SPIR-V's limit",
                 MAX_GLOBAL_VARIABLES);
    }
    FOR_EACH_INSTRUCTION (inst, code->words, code->count)
        if (!declare_stated(l, inst, code->words))
            copy_by_grammar(l, &unit, inst);
}

/* What a scan of a definition found. It leaves the words, in final ids, in the merged draft. */
typedef struct Scan {
    bool ready; /* all that it refers to is placed; otherwise those entries are now pending */
    bool leads_to_node;
    uint32_t local_count;
} Scan;

static Scan scan_definition(Layout *l, const Code *code)
{
    Scan scan = {.ready = true, .local_count = 1};
    Words *draft = &l->merged.draft;
    uint32_t first_pending = l->pending.count;

    FOR_EACH_INSTRUCTION (inst, code->words, code->count) {
        uint32_t start = draft->count;
        OperandWalk walk;
        Operand operand;

        /* A type is the same type whatever it was wanted for. */
        if (opcode_of(inst) == SpvOpCapability)
            continue;
        append_words(l->arena, draft, inst, length_of(inst));
        begin_walk(&walk, code->pool, inst);
        while (next_operand(&walk, &operand)) {
            Id id = inst[operand.position];
            if (!is_id_kind(operand.kind) || !id)
                continue;
            if (is_local(id)) {
                scan.local_count = MAX(scan.local_count, (id ^ LOCAL) + 1);
                continue;
            }
            Place place = l->places[code->pool->index][id];
            if (!place)
                PUSH(l->arena, &l->pending, {code->pool, id});
            scan.ready &= place != 0;
            scan.leads_to_node |= place >= NODE;
            draft->at[start + operand.position] = id_at(l, place);
        }
    }
    /* The stack is taken from the top, and the first operand should come first. */
    for (uint32_t i = first_pending, j = l->pending.count; i + 1 < j; i++, j--) {
        Reference first = l->pending.at[i];
        l->pending.at[i] = l->pending.at[j - 1];
        l->pending.at[j - 1] = first;
    }
    return scan;
}

/* This and the next return 0 if something else must be placed first. */
static Place try_to_place_symbol(Layout *l, uint32_t index)
{
    const Code *code = &l->program->symbols[index].code;
    Place *place = &l->symbol_places[index];
    uint32_t start = l->merged.draft.count;

    if (!code->words)
        fail_internally(l->arena->failure, "symbol %u is used but was not compiled", index);
    if (!*place && is_function(code))
        *place = new_node(l);
    if (!*place && scan_definition(l, code).ready)
        copy_definition(l, code, *place = new_node(l));
    l->merged.draft.count = start;
    return *place;
}

static Place try_to_place(Layout *l, const Pool *pool, const Entry *entry)
{
    SpvOp op = opcode_of(entry->words);
    if (op == SpvOpSymbol)
        return try_to_place_symbol(l, entry->words[3]);

    uint32_t start = l->merged.draft.count;
    Code code = {pool, entry->words, entry->count, 0};
    Scan scan = scan_definition(l, &code);
    if (!scan.ready) {
        l->merged.draft.count = start;
        return 0;
    }

    Id merged = intern_draft(&l->merged, start);
    if (merged < l->merged_places.count) {
        FOR_EACH_INSTRUCTION (inst, code.words, code.count)
            declare_stated(l, inst, code.words);
        return l->merged_places.at[merged];
    }

    bool is_node = scan.leads_to_node || op == SpvOpHelper || op == SpvOpVariable ||
                   op == SpvOpUntypedVariableKHR;
    Place place = is_node ? new_node(l) : l->next_id++;
    PUSH(l->arena, &l->merged_places, place);
    code.local_count = scan.local_count;
    if (op == SpvOpHelper)
        PUSH(l->arena, &l->helpers, {entry->body, place});
    else
        copy_definition(l, &code, place);
    return place;
}

/* A chain of variables may be as long as the module, hence the explicit stack. */
static void place_entry(Layout *l, const Pool *pool, Id id)
{
    uint32_t floor = l->pending.count;

    PUSH(l->arena, &l->pending, {pool, id});
    while (l->pending.count > floor) {
        Reference top = l->pending.at[l->pending.count - 1];
        Place *place = &l->places[top.pool->index][top.id];
        if (!*place)
            *place = try_to_place(l, top.pool, &top.pool->entries.at[top.id]);
        if (*place)
            l->pending.count--;
    }
}

static bool has_body(const Code *code)
{
    FOR_EACH_INSTRUCTION (inst, code->words, code->count)
        if (opcode_of(inst) == SpvOpLabel)
            return true;
    return false;
}

/* How many ids an instruction starts with, or 0 if the grammar must be asked. */
static inline uint32_t plain_ids(const Layout *l, const Word *inst)
{
    static const Word literal_access =
        SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask;
    SpvOp op = opcode_of(inst);
    uint32_t operands = length_of(inst) - 1;

    if (op < LENGTH(l->leading_ids) && l->leading_ids[op])
        return MIN(l->leading_ids[op], operands);
    if (op == SpvOpLoad || op == SpvOpStore) {
        uint32_t ids = op == SpvOpLoad ? 3 : 2;
        return operands == ids || inst[1 + ids] <= literal_access ? ids : 0;
    }
    return op == SpvOpVariable && operands == 3 ? 2 : 0;
}

/* Decorations and extended instructions repeat, and the grammar need be asked only the first time.
 * Returns 0 for another instruction, or one that the key does not tell all about. */
static uint64_t key_of_repeatable(const Layout *l, const Unit *unit, const Word *inst)
{
    if (opcode_of(inst) == SpvOpDecorate && length_of(inst) <= 4)
        return pair_key(inst[2] << 16 | SpvOpDecorate, length_of(inst) == 4 ? inst[3] : 0);
    if (opcode_of(inst) == SpvOpExtInst)
        return pair_key(inst[4] << 16 | SpvOpExtInst,
                        inst[3] * l->program->pool_count + unit->pool->index);
    return 0;
}

static bool takes_only_ids(const Pool *pool, const Word *inst)
{
    ExtendedSet set = extended_set_of(pool, inst);

    if (set == SET_UNKNOWN)
        return false;
    return count_leading_ids(find_token(&extended_sets[set].instructions, inst[4])) == ALL_IDS;
}

static void copy_repeatable(Layout *l, const Unit *unit, const Word *inst, uint64_t key)
{
    bool is_decoration = opcode_of(inst) == SpvOpDecorate;
    const Place *places = l->places[unit->pool->index];
    uint32_t length = length_of(inst);
    Word words[16];

    if (length > LENGTH(words) || !map_get(&l->repeated, key)) {
        map_put(l->arena, &l->repeated, key, is_decoration || takes_only_ids(unit->pool, inst));
        copy_by_grammar(l, unit, inst);
        return;
    }
    for (uint32_t i = 1; i < length; i++)
        words[i] = (is_decoration ? i == 1 : i != 4) ? final_id(l, unit, places, inst[i]) : inst[i];
    append_instruction(l->arena, is_decoration ? &l->sections[ANNOTATIONS] : unit->section,
                       opcode_of(inst), words + 1, length - 1);
}

/* A function only shrinks here, so it is rewritten where it lies. `line` follows the source
 * position, for a diagnostic. */
static void renumber_function(Layout *l, const Code *code, Place place, volatile Word *line)
{
    static const Word user[] = {SpvOpFunction};
    Words *out = &l->function;
    const Unit unit = {code->pool, out, id_at(l, place), l->next_id - 1, place ^ NODE};
    const Place *places = l->places[code->pool->index];
    bool is_definition = has_body(code);

    l->next_id += code->local_count - 1;
    *out = (Words){(Word *)code->words, 0, code->count};
    for (uint32_t at = 0, length; at < code->count; at += length) {
        const Word *inst = code->words + at;
        uint32_t ids = plain_ids(l, inst);
        length = length_of(inst);
        if (ids) {
            Word *copy = out->at + out->count;
            out->count += length;
            copy[0] = inst[0];
            for (uint32_t i = 1; i <= ids; i++)
                copy[i] = final_id(l, &unit, places, inst[i]);
            for (uint32_t i = ids + 1; i < length; i++)
                copy[i] = inst[i];
            continue;
        }
        uint64_t key = key_of_repeatable(l, &unit, inst);
        if (key) {
            copy_repeatable(l, &unit, inst, key);
        } else if (opcode_of(inst) == SpvOpLine) {
            for (uint32_t i = 0; i < 3; i++)
                line[i] = inst[1 + i];
            append_instruction(l->arena, out, SpvOpLine,
                               WORDS(final_id(l, &unit, places, line[0]), line[1], line[2]));
        } else if (!declare_stated(l, inst, user)) {
            copy_by_grammar(l, &unit, inst);
        }
    }
    if (is_definition)
        PUSH(l->arena, &l->pieces, {out->at, out->count * sizeof(Word)});
    else
        append_words(l->arena, &l->sections[DECLARATIONS], out->at, out->count);
}

/* Copies a function or variable, and adds its name and source line to any failure. */
static void copy_symbol(Layout *l, uint32_t index)
{
    const Symbol *symbol = &l->program->symbols[index];
    volatile bool is_code = is_function(&symbol->code);
    volatile Word line[3] = {};
    Failure *failure = l->arena->failure;
    jmp_buf outer;

    memcpy(outer, failure->exit, sizeof outer);
    if (setjmp(failure->exit)) {
        set_failure_scope(failure, is_code ? "function" : "variable", symbol->name);
        if (line[0]) {
            const char *file = string_at(definition_of(symbol->code.pool, line[0]) + 2);
            set_failure_location(failure, file, strlen(file), line[1], line[2]);
        }
        longjmp(outer, 1);
    }
    while (!try_to_place_symbol(l, index)) {
        while (l->pending.count) {
            Reference needed = l->pending.at[--l->pending.count];
            place_entry(l, needed.pool, needed.id);
        }
    }
    if (is_code)
        renumber_function(l, &symbol->code, l->symbol_places[index], line);
    memcpy(failure->exit, outer, sizeof outer);
}

/* All that comes before the first function body. */
static SpvllcPiece join_sections(Layout *l)
{
    Words head = {};
    Word version = 0x10000U | (Word)(l->requirements.version - VERSION_FIRST) << 8;

    append_words(l->arena, &head, WORDS(SpvMagicNumber, version, 0, l->next_id, 0));
    append_words(l->arena, &head, l->requirements.capabilities.at,
                 l->requirements.capabilities.count);
    append_words(l->arena, &head, l->requirements.extensions.at, l->requirements.extensions.count);
    for (Section s = 0; s < SECTION_COUNT; s++)
        append_words(l->arena, &head, l->sections[s].at, l->sections[s].count);
    return (SpvllcPiece){head.at, head.count * sizeof(Word)};
}

Pieces lay_out(Arena *arena, const Target *target, const Program *program)
{
    Layout *l = NEW(arena, Layout, 1);
    Word line[3];

    l->arena = l->requirements.arena = arena;
    l->program = program;
    l->requirements.target = target;
    l->requirements.version = target->min_version;
    l->next_id = 1;
    entry_points_init(&l->entry_points, arena);
    pool_init(&l->merged, arena);
    PUSH(arena, &l->merged_places, 0);
    l->symbol_places = NEW(arena, Place, program->symbol_count);
    l->places = NEW(arena, Place *, program->pool_count);
    for (uint32_t i = 0; i < program->pool_count; i++)
        l->places[i] = NEW(arena, Place, program->pools[i]->entries.count);
    PUSH(arena, &l->pieces, {});

    copy_definition(l, &program->preamble, 0);
    for (uint32_t i = 0; i < program->symbol_count; i++)
        if (program->symbols[i].code.words)
            copy_symbol(l, i);
    for (uint32_t i = 0; i < l->helpers.count; i++)
        renumber_function(l, l->helpers.at[i].body, l->helpers.at[i].place, line);

    if (l->next_id > MAX_ID_BOUND)
        fail(arena->failure, "the module needs %u ids, and SPIR-V's limit is %d; split it",
             l->next_id, MAX_ID_BOUND);
    if (!l->entry_points.declared.count && target->flavour == VULKAN)
        fail(arena->failure, "a Vulkan module needs a kernel or a shader, and this one has none");
    if (!l->entry_points.declared.count)
        declare_capability(&l->requirements, SpvCapabilityLinkage, "a module without a kernel");
    finish_entry_points(&l->entry_points, l->requirements.version, &l->sections[ENTRY_POINTS],
                        &l->sections[MODES]);
    l->pieces.at[0] = join_sections(l);
    return l->pieces;
}

Module join_pieces(Arena *arena, Pieces pieces)
{
    size_t size = 0;

    FOR_EACH (piece, &pieces)
        size += piece->size;

    char *bytes = arena_alloc(arena, size);
    char *next = bytes;
    FOR_EACH (piece, &pieces) {
        memcpy(next, piece->data, piece->size);
        next += piece->size;
    }
    return (Module){(const Word *)bytes, size / sizeof(Word)};
}
