#include "spirv/grammar.h"

#include <stdlib.h>

static int compare_to_token(const void *value, const void *token)
{
    Word wanted = *(const Word *)value;
    Word found = ((const Token *)token)->value;
    return (wanted > found) - (wanted < found);
}

const Token *search_for_token(const Tokens *tokens, Word value)
{
    return tokens->count
               ? bsearch(&value, tokens->at, tokens->count, sizeof(Token), compare_to_token)
               : nullptr;
}

static bool is_named(const char *candidate, const char *name, size_t length)
{
    return candidate && strncmp(candidate, name, length) == 0 && !candidate[length];
}

const Token *find_named_token(const Tokens *tokens, const char *name, size_t length)
{
    FOR_EACH (token, tokens)
        if (is_named(token->name, name, length) || is_named(token->alias, name, length))
            return token;
    return nullptr;
}

ExtendedSet find_extended_set(const char *name)
{
    ExtendedSet set = 0;
    while (set < SET_UNKNOWN && strcmp(extended_sets[set].name, name) != 0)
        set++;
    return set;
}

Extension find_extension(const char *name, size_t length)
{
    Extension extension = 0;
    while (extension < EXTENSION_COUNT && !is_named(extension_names[extension], name, length))
        extension++;
    return extension;
}

void use_extended_set(OperandWalk *walk, const char *name)
{
    walk->set = find_extended_set(name);
    walk->is_opaque = walk->set == SET_UNKNOWN && !starts_with(name, "NonSemantic.");
}

static bool stop(OperandWalk *walk, const char *fault)
{
    walk->fault = fault;
    return false;
}

/* Queues the operands that the word just read brings with it. False if the word is unknown. */
static bool push_consequences(OperandWalk *walk, OperandKind kind, Word word)
{
    const Token *token = nullptr;

    if (kind == KIND_LiteralSpecConstantOpInteger) {
        token = word == SpvOpSpecConstantOp ? nullptr : find_instruction(word);
        if (!token || !has_result_type(token) || word >= FIRST_INTERNAL_OPCODE)
            return false;
        push_rules(walk, token->operands, 2, token->operand_count);
        return true;
    }
    if (kind == KIND_LiteralExtInstInteger && walk->is_opaque) {
        static const OperandRule literals = {KIND_LiteralInteger, REPEATED};
        walk->depth = 0;
        push_rules(walk, &literals, 0, 1);
        return true;
    }
    if (kind == KIND_LiteralExtInstInteger && walk->set != SET_UNKNOWN) {
        token = find_token(&extended_sets[walk->set].instructions, word);
        walk->depth = 0;
    } else if (operand_kinds[kind].category == CATEGORY_ValueEnum) {
        token = find_enumerant(kind, word);
    } else if (operand_kinds[kind].category == CATEGORY_BitEnum) {
        /* The lowest bit's parameters come first, so they go on the stack last. */
        for (Word bit; word; word ^= bit) {
            bit = 1U << (31 - __builtin_clz(word));
            token = find_enumerant(kind, bit);
            if (!token)
                return false;
            push_rules(walk, token->operands, 0, token->operand_count);
        }
        return true;
    } else {
        return true;
    }
    if (token)
        push_rules(walk, token->operands, 0, token->operand_count);
    return token != nullptr;
}

bool next_pending_operand(OperandWalk *walk, Operand *operand)
{
    static const OperandRule id = {KIND_IdRef, ONE};
    static const OperandRule literal = {KIND_LiteralInteger, ONE};
    const Word *words = walk->instruction + walk->position;
    uint32_t left = walk->length - walk->position;

    while (walk->depth && !left) {
        walk->depth--;
        if (walk->pending[walk->depth].next->quantity == ONE)
            return stop(walk, "an operand is missing");
    }
    if (!walk->depth)
        return stop(walk, left ? "it has too many operands" : nullptr);

    OperandRule rule = *walk->pending[walk->depth - 1].next;
    if (rule.quantity != REPEATED &&
        ++walk->pending[walk->depth - 1].next == walk->pending[walk->depth - 1].end)
        walk->depth--;

    *operand = (Operand){rule.kind, walk->position, 1};
    switch (rule.kind) {
    case KIND_IdRef:
    case KIND_IdResult:
    case KIND_IdResultType:
    case KIND_LiteralInteger: break;
    case KIND_LiteralString:
        operand->count = (uint32_t)(strnlen(string_at(words), left * sizeof(Word)) / 4 + 1);
        break;
    case KIND_LiteralContextDependentNumber: operand->count = left; break;
    case KIND_PairLiteralIntegerIdRef:
        *operand = (Operand){KIND_LiteralInteger, walk->position, walk->literal_words};
        push_rules(walk, &id, 0, 1);
        break;
    case KIND_PairIdRefLiteralInteger:
    case KIND_PairIdRefIdRef:
        operand->kind = KIND_IdRef;
        push_rules(walk, rule.kind == KIND_PairIdRefIdRef ? &id : &literal, 0, 1);
        break;
    default:
        if (!push_consequences(walk, rule.kind, words[0]))
            return stop(walk, "an operand has a value that SPIR-V does not define");
    }
    if (operand->count > left)
        return stop(walk, "an operand runs past the end of the instruction");
    walk->position += operand->count;
    return true;
}
