/* Loads a SPIR-V binary from outside. Afterwards every instruction has the operands that the
 * grammar gives it, every id has one definition, and memory is accessed at the right types. */
#pragma once

#include "spirv/grammar.h"
#include "spirv/id_map.h"

typedef struct Definition {
    const Word *inst;
    Id type; /* the result type, or 0 */
    bool is_type;
} Definition;

typedef struct Loaded {
    Arena *arena;
    Module module;
    IdMap ordinals;              /* from an id to its place in `definitions` */
    Vec(Definition) definitions; /* the first stands for no id */
    const Word *memory_model;
    const Word *current; /* the instruction that a diagnostic is about */
} Loaded;

#define FOR_EACH_LOADED(inst, loaded)                                                              \
    FOR_EACH_INSTRUCTION (inst, (loaded)->module.words + HEADER_WORDS,                             \
                          (loaded)->module.count - HEADER_WORDS)

/* Whether the bytes start with SPIR-V's magic number, in either order. */
bool has_magic_number(const void *data, size_t size);

/* The words may stay in `data`. */
void load_module(Loaded *m, Arena *arena, const void *data, size_t size);

/* Fails, naming the current instruction and its word offset. */
[[noreturn, gnu::format(printf, 2, 3)]] void reject(const Loaded *m, const char *format, ...);

static inline const Definition *find_definition(const Loaded *m, Id id)
{
    return &m->definitions.at[id_map_get(&m->ordinals, id)];
}

static inline const Word *defining(const Loaded *m, Id id)
{
    return find_definition(m, id)->inst;
}

static inline bool is_pointer(const Word *inst)
{
    return opcode_of(inst) == SpvOpTypePointer || opcode_of(inst) == SpvOpTypeUntypedPointerKHR;
}

static inline bool is_variable(const Word *inst)
{
    return opcode_of(inst) == SpvOpVariable || opcode_of(inst) == SpvOpUntypedVariableKHR;
}

/* Or 0. */
static inline Id initializer_of(const Word *variable)
{
    uint32_t position = opcode_of(variable) == SpvOpVariable ? 4 : 5;
    return position < length_of(variable) ? variable[position] : 0;
}

/* The string of an OpString or an OpExtInstImport. */
static inline const char *text_of(const Loaded *m, Id id)
{
    return string_at(defining(m, id) + 2);
}

/* Starts a walk that knows an OpExtInst's set and the width of an OpSwitch's cases. */
void walk_operands(const Loaded *m, OperandWalk *walk, const Word *inst, const Token *token);

/* ---- memory_rules.c */

void check_memory_rules(Loaded *m);

/* The four typed and four untyped access chains, seen alike. */
typedef struct Chain {
    Id base_type; /* of an untyped chain */
    Id base;
    Id element; /* of a pointer chain, or 0 */
    uint32_t first_index;
    bool in_bounds;
} Chain;

bool decode_chain(const Word *inst, Chain *chain);
