/* The Khronos grammar as tables, and a walk over an instruction's operands by them. */
#pragma once

#include "spirv/words.h"

#include "grammar_enums.h"

/* Ten times the major version plus the minor: 14 is SPIR-V 1.4. */
typedef uint8_t Version;
enum { VERSION_FIRST = 10, VERSION_LAST = 16, VERSION_NEVER = 255 };

static inline Version version_of(Module module)
{
    return (Version)(VERSION_FIRST + (module.words[HEADER_VERSION] >> 8 & 0xFF));
}

/* A token may be used from `version` on or with one of the extensions, and needs one of the
 * capabilities. For a capability they are instead those that it implies. */
typedef struct Needs {
    const uint16_t *capabilities, *extensions;
    uint8_t capability_count, extension_count;
    Version version, last_version; /* the last is 0 while the token is current */
} Needs;

typedef struct OperandRule {
    uint8_t kind;     /* an OperandKind */
    uint8_t quantity; /* ONE, OPTIONAL or REPEATED */
} OperandRule;
enum { ONE, OPTIONAL, REPEATED };

/* An instruction or an enumerant, with the operands that follow it. */
typedef struct Token {
    const char *name, *alias;
    const OperandRule *operands;
    Needs needs;
    Word value;
    uint8_t operand_count;
    uint8_t fixed_ids; /* how many of them, from the first, are each exactly one id */
} Token;

typedef struct Tokens {
    const Token *at;       /* sorted by value */
    const uint16_t *index; /* by a low value: one more than its token's position, or 0 */
    uint32_t count, index_count;
} Tokens;

typedef struct KindInfo {
    const char *name;
    Tokens enumerants;
    enum {
        CATEGORY_Id,
        CATEGORY_Literal,
        CATEGORY_ValueEnum,
        CATEGORY_BitEnum,
        CATEGORY_Composite
    } category;
} KindInfo;

typedef struct SetInfo {
    const char *name;
    Tokens instructions;
} SetInfo;

extern const Tokens core_instructions;
extern const KindInfo operand_kinds[];      /* by OperandKind */
extern const SetInfo extended_sets[];       /* by ExtendedSet */
extern const char *const extension_names[]; /* by Extension */

/* Each returns null, SET_UNKNOWN or EXTENSION_COUNT for what the grammar lacks. */
const Token *search_for_token(const Tokens *tokens, Word value);
const Token *find_named_token(const Tokens *tokens, const char *name, size_t length);
ExtendedSet find_extended_set(const char *name);
Extension find_extension(const char *name, size_t length);

static inline const Token *find_token(const Tokens *tokens, Word value)
{
    if (value < tokens->index_count && tokens->index[value])
        return &tokens->at[tokens->index[value] - 1];
    return search_for_token(tokens, value);
}

static inline const Token *find_instruction(SpvOp op)
{
    return find_token(&core_instructions, op);
}

static inline const Token *find_enumerant(OperandKind kind, Word value)
{
    return find_token(&operand_kinds[kind].enumerants, value);
}

static inline bool has_result_type(const Token *instruction)
{
    return instruction->operand_count && instruction->operands[0].kind == KIND_IdResultType;
}

/* The word that holds the instruction's result id, or 0. */
static inline uint32_t result_position(const Token *instruction)
{
    if (has_result_type(instruction))
        return 2;
    return instruction->operand_count && instruction->operands[0].kind == KIND_IdResult;
}

static inline bool is_id_kind(OperandKind kind)
{
    return operand_kinds[kind].category == CATEGORY_Id;
}

/* A pair comes as two operands, and an enumerant's parameters follow it as operands too. */
typedef struct Operand {
    OperandKind kind;
    uint32_t position, count; /* in words, from the start of the instruction */
} Operand;

typedef struct OperandWalk {
    const Word *instruction;
    const char *fault; /* why the walk ended early; only a module from outside has one */
    /* What the words alone do not tell. Set them, if needed, before the first step. */
    ExtendedSet set;       /* of an OpExtInst; an unknown set's operands are ids */
    uint8_t literal_words; /* of an OpSwitch's cases; 1 at first */

    bool is_opaque;
    uint8_t depth;
    uint32_t position, length;
    uint32_t fixed_ids; /* these come before any pending rule */
    const OperandRule *rules;
    struct {
        const OperandRule *next, *end;
    } pending[40];
} OperandWalk;

static inline void push_rules(OperandWalk *walk, const OperandRule *rules, size_t first, size_t end)
{
    if (first == end)
        return;
    walk->pending[walk->depth].next = rules + first;
    walk->pending[walk->depth++].end = rules + end;
}

static inline void begin_operands(OperandWalk *walk, const Word *instruction, const Token *token)
{
    walk->instruction = instruction;
    walk->fault = nullptr;
    walk->set = SET_UNKNOWN;
    walk->literal_words = opcode_of(instruction) == SpvOpSwitch64 ? 2 : 1;
    walk->is_opaque = false;
    walk->depth = 0;
    walk->position = 1;
    walk->length = length_of(instruction);
    walk->fixed_ids = MIN(token->fixed_ids, walk->length - 1);
    walk->rules = token->operands;
    push_rules(walk, token->operands, walk->fixed_ids, token->operand_count);
}

/* For an OpExtInst. Of a set that the grammar lacks, only a non-semantic one has ids for certain:
 * any other's operands come as KIND_LiteralInteger. */
void use_extended_set(OperandWalk *walk, const char *name);
bool next_pending_operand(OperandWalk *walk, Operand *operand);

static inline bool next_operand(OperandWalk *walk, Operand *operand)
{
    if (walk->position > walk->fixed_ids)
        return (walk->depth || walk->position < walk->length) &&
               next_pending_operand(walk, operand);
    *operand = (Operand){walk->rules[walk->position - 1].kind, walk->position, 1};
    walk->position++;
    return true;
}
