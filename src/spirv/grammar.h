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
} Token;

typedef struct Tokens {
    const Token *at; /* sorted by value */
    uint32_t count;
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

/* Each returns NULL, SET_UNKNOWN or EXTENSION_COUNT for what the grammar lacks. */
const Token *find_token(const Tokens *tokens, Word value);
const Token *find_named_token(const Tokens *tokens, const char *name, size_t length);
const Token *find_instruction(SpvOp op);
const Token *find_enumerant(OperandKind kind, Word value);
ExtendedSet find_extended_set(const char *name);
Extension find_extension(const char *name, size_t length);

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
    uint32_t position;
    struct {
        const OperandRule *next, *end;
    } pending[40];
} OperandWalk;

void begin_operands(OperandWalk *walk, const Word *instruction, const Token *token);
/* For an OpExtInst. Of a set that the grammar lacks, only a non-semantic one has ids for certain:
 * any other's operands come as KIND_LiteralInteger. */
void use_extended_set(OperandWalk *walk, const char *name);
bool next_operand(OperandWalk *walk, Operand *operand);
