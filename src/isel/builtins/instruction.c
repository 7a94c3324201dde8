#include "isel/builtins/instruction.h"

#include "isel/functions/calls.h"
#include "isel/legalise/access.h"
#include "isel/legalise/shorthand.h"

typedef struct Signature {
    SpvOp first, last;
    Class class;
    const char *shape;
    Handler *apply;
} Signature;

static const Signature signatures[] = {
#define SIGNATURE(first, last, class, shape, form)                                                 \
    {SpvOp##first, SpvOp##last, class, shape, apply_##form},
#include "isel/builtins/signatures.def"
};

static const Signature *signature_of_opcode(SpvOp opcode)
{
    for (const Signature *row = signatures; row < signatures + LENGTH(signatures); row++)
        if (row->first <= opcode && opcode <= row->last)
            return row;
    return nullptr;
}

bool has_signature(SpvOp opcode)
{
    return signature_of_opcode(opcode) != nullptr;
}

/* Letters for the operands that the grammar does describe. */
enum { SCOPE = '@', SEMANTICS = '%', LITERAL = '#' };

/* A call with a letter for each argument. */
typedef struct Spelling {
    const Signature *signature;
    const Type *generic;
    char *letters; /* null if there are too few or too many, or a literal is wrong */
} Spelling;

static bool is_scalar_integer(const Type *type)
{
    return type->kind == INTEGER && !type->is_vector;
}

Word literal_of(const Isel *s, Value constant)
{
    uint64_t bits = 0;

    is_constant(s, constant, &bits);
    return (Word)bits;
}

static bool is_literal(const Isel *s, Value value)
{
    uint64_t bits;
    return is_scalar_integer(value.type) && is_constant(s, value, &bits) && bits <= UINT32_MAX;
}

/* Walks the grammar's rules over the arguments, as if they were an instruction's words. */
static char *spell_operands(Isel *s, const Op *op, const char *shape)
{
    const Token *token = find_instruction(op->code);
    uint32_t first = 1 + result_position(token);
    Word *words = SCRATCH(s, Word, first + op->count);
    char *letters = SCRATCH(s, char, op->count);
    OperandWalk walk;
    Operand operand;

    if (first + op->count > MAX_INSTRUCTION_WORDS)
        return nullptr;
    words[0] = (first + op->count) << SpvWordCountShift | op->code;
    for (uint32_t i = 1; i < first + op->count; i++)
        words[i] = i < first ? 0 : literal_of(s, op->args[i - first]);
    begin_operands(&walk, words, token);
    while (next_operand(&walk, &operand)) {
        if (operand.position < first)
            continue;
        char *letter = &letters[operand.position - first];
        if (operand.kind == KIND_IdRef) {
            *letter = *shape;
            shape += shape[1] != 0;
        } else if (is_id_kind(operand.kind)) {
            *letter = operand.kind == KIND_IdScope ? SCOPE : SEMANTICS;
        } else {
            *letter = LITERAL;
        }
    }
    return walk.fault ? nullptr : letters;
}

static Spelling spell(Isel *s, const Op *op)
{
    const Signature *signature = signature_of_opcode(op->code);
    Spelling spelling = {signature, op->type, spell_operands(s, op, signature->shape + 2)};

    for (uint32_t i = op->count; spelling.letters && i--;)
        if (strchr("TM", spelling.letters[i]) && !strchr("TM", *signature->shape))
            spelling.generic = op->args[i].type;
    return spelling;
}

static bool is_pipe(const Isel *s, const Type *type, SpvAccessQualifier access)
{
    return is_declared_by(s, type, SpvOpTypePipe) && definition_of(s->pool, type->id)[2] == access;
}

static bool is_number(const Type *type)
{
    return type->kind == FLOAT || (type->kind == INTEGER && !is_bool(type));
}

static bool is_integers(const Type *type, uint32_t bits, uint32_t lanes)
{
    return type->kind == INTEGER && type->bits == bits && type->lanes == lanes;
}

static bool fits_letter(Isel *s, char letter, const Type *type, const Type *generic)
{
    switch (letter) {
    case 'T': return type == generic && !is_matrix(s, type);
    case 'M': return type == generic;
    case 's': return type == component_of(s, generic);
    case '2':
        return type->kind == STRUCT && type->count == 2 && type->members[0] == generic &&
               type->members[1] == generic;
    case 'U': return is_number(type) && type->kind == INTEGER && type->lanes == generic->lanes;
    case 'N':
        return is_matrix(s, generic) ? are_matrices_alike(s, type, generic)
                                     : is_number(type) && type->lanes == generic->lanes;
    case 'B': return type->kind == INTEGER && type->lanes == generic->lanes;
    case 'x': return is_number(type) && type->kind == INTEGER && type->lanes <= 3;
    case 'm': return is_integers(type, 32, 4);
    case 't': return is_integers(type, 64, 1) || is_integers(type, 32, 2);
    case 'y': return is_integers(type, 32, 2);
    case 'r': return is_pipe(s, type, SpvAccessQualifierReadOnly);
    case 'w': return is_pipe(s, type, SpvAccessQualifierWriteOnly);
    case 'q': return fits_letter(s, 'r', type, generic) || fits_letter(s, 'w', type, generic);
    case 'R': return is_declared_by(s, type, SpvOpTypeReserveId);
    case 'Q': return is_declared_by(s, type, SpvOpTypeQueue);
    case 'E': return is_declared_by(s, type, SpvOpTypeDeviceEvent);
    case 'V': return is_declared_by(s, type, SpvOpTypeEvent);
    case 'I': return is_declared_by(s, type, SpvOpTypeImage);
    case 'S': return is_declared_by(s, type, SpvOpTypeSampler);
    case 'J': return is_declared_by(s, type, SpvOpTypeSampledImage);
    case 'v': return type->kind == VOID;
    case '?': return type->kind != VOID;
    default:
        return strchr("pegGLW", letter) ? type->kind == POINTER && !type->is_vector
                                        : is_scalar_integer(type);
    }
}

/* A group instruction's scope says who executes it; a barrier's first one does too. */
static bool is_valid_scope(const Isel *s, const Op *op, uint32_t index)
{
    Word scope = literal_of(s, op->args[index]);
    bool executes = index == 0 && op->code != SpvOpMemoryBarrier && op->code != SpvOpReadClockKHR;

    if (!is_literal(s, op->args[index]))
        return !s->vulkan || !executes;
    if (op->code == SpvOpReadClockKHR)
        return scope >= SpvScopeDevice && scope <= SpvScopeSubgroup &&
               (!s->vulkan || scope != SpvScopeWorkgroup);
    if (executes && s->vulkan && op->code != SpvOpControlBarrier &&
        !is_uniform_collective(op->code))
        return scope == SpvScopeSubgroup;
    if (executes && strstr(find_instruction(op->code)->name, "NonUniform"))
        return scope == SpvScopeSubgroup;
    if (executes)
        return scope == SpvScopeWorkgroup || scope == SpvScopeSubgroup;
    return scope <= SpvScopeInvocation;
}

static bool fits_argument(Isel *s, const Op *op, const Spelling *spelling, uint32_t index)
{
    char letter = spelling->letters[index];
    Word literal = literal_of(s, op->args[index]);

    if (!fits_letter(s, letter, op->args[index].type, spelling->generic))
        return false;
    if (letter == SCOPE)
        return is_valid_scope(s, op, index);
    if (letter == 'c' && (!literal || literal & (literal - 1)))
        return false;
    return (letter != LITERAL && letter != 'c') || is_literal(s, op->args[index]);
}

static bool fits(Isel *s, const Op *op, const Spelling *spelling)
{
    Class class = spelling->signature->class;
    const Type *component = component_of(s, spelling->generic);

    if (!spelling->letters ||
        !fits_letter(s, *spelling->signature->shape, op->type, spelling->generic))
        return false;
    for (uint32_t i = 0; i < op->count; i++)
        if (!fits_argument(s, op, spelling, i))
            return false;
    return class == ANY_TYPE ||
           (is_number(component) && class != (component->kind == FLOAT ? INTEGERS : FLOATS));
}

Value import_instead(Isel *s, const Op *op)
{
    /* A sampled image is not made until an instruction needs it. */
    bool lacks_operand = op->count && is_declared_by(s, op->args[0].type, SpvOpTypeSampledImage) &&
                         !is_local(op->args[0].id);

    if (lacks_operand || !op->call || !LLVMIsAFunction(LLVMGetCalledValue(op->call)) ||
        s->target->whole_program)
        REFUSE(s, "'%s' does not take these operands", op->row->name);
    return call_as_import(s, op->call);
}

Value select_instruction(Isel *s, const Op *op)
{
    if (!op->row->native[s->target->flavour])
        return op->row->expand(s, op);

    Spelling spelling = spell(s, op);
    if (!fits(s, op, &spelling))
        return import_instead(s, op);
    return s->vulkan && is_uniform_collective(op->code) ? apply_uniform_collective(s, op)
                                                        : spelling.signature->apply(s, op);
}

Value select_as(Isel *s, const Op *op, SpvOp opcode, const Value *args, size_t count)
{
    return select_instruction(
        s, &(Op){op->type, args, (uint32_t)count, opcode, op->row, op->callee, op->call});
}

/* ---- Emitting the instruction itself */

Value truth_of(Isel *s, Value integer)
{
    return is_bool(integer.type) ? integer : is_nonzero(s, integer);
}

Id pointer_in(Isel *s, Value pointer, SpvStorageClass storage, Id pointee)
{
    return emit_pointer_cast(s->b, cast_storage(s, pointer.id, storage),
                             INTERN(s->pool, SpvOpTypePointer, SELF, storage, pointee));
}

static Id operand_for(Isel *s, char letter, Value value, const Type *generic)
{
    const SpvStorageClass anywhere = SpvStorageClassGeneric;

    switch (letter) {
    case SCOPE: return scope_operand(s, value);
    case SEMANTICS: return semantics_operand(s, value, 0);
    case LITERAL: return literal_of(s, value);
    case 'c': return u32_id(s->pool, literal_of(s, value));
    case 'b':
    case 'B': return truth_of(s, value).id;
    case 'i': return resize(s, value, s->i32, ZEXT).id;
    case 'z': return resize(s, value, s->size_type, ZEXT).id;
    case 'e': return pointer_to(s, value, generic->scalar->id);
    case 'g': return pointer_in(s, value, anywhere, s->byte_id);
    case 'G': return pointer_in(s, value, SpvStorageClassCrossWorkgroup, s->byte_id);
    case 'L': return pointer_in(s, value, anywhere, INTERN(s->pool, SpvOpTypeDeviceEvent, SELF));
    case 'W':
        return pointer_in(s, value, value.type->storage, INTERN(s->pool, SpvOpTypeEvent, SELF));
    default: return value.id;
    }
}

Value apply_as_is(Isel *s, const Op *op)
{
    if (involves_soft_floats(op))
        return through_float(s, apply_as_is, op);

    Spelling spelling = spell(s, op);
    if (involves(op, PIECES) && op->type->is_vector && !strpbrk(spelling.signature->shape, "eI"))
        return by_pieces(s, apply_as_is, op);

    char result = *spelling.signature->shape;
    const Type *type = result == 'i'          ? s->i32
                       : strchr("bB", result) ? int_like(s, 1, op->type)
                                              : op->type;
    Word *operands = SCRATCH(s, Word, op->count);

    if (type->form != LEGAL || component_of(s, type)->form != LEGAL)
        return expand_none(s, op);
    for (uint32_t i = 0; i < op->count; i++) {
        if (op->args[i].type->form != LEGAL && !strchr("bBiz#@%", spelling.letters[i]))
            return expand_none(s, op);
        operands[i] = operand_for(s, spelling.letters[i], op->args[i], spelling.generic);
    }
    /* The first was retired in 1.6, and the second is the same. */
    SpvOp opcode = op->code == SpvOpLessOrGreater ? SpvOpFOrdNotEqual : op->code;
    if (type->kind == VOID) {
        emit_void(s->b, opcode, operands, op->count);
        return nothing(s);
    }
    Value value = legal(type, emit_value(s->b, opcode, type->id, operands, op->count));
    return type == op->type ? value : resize(s, value, op->type, type->is_vector ? SEXT : ZEXT);
}
