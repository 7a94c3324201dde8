/* Cooperative matrices, and the floats that only they and conversions have as SPIR-V types. */
#include "isel/builtins/instruction.h"
#include "isel/legalise/access.h"

static const Word *matrix_of(const Isel *s, const Type *type)
{
    return definition_of(s->pool, type->id);
}

static Id as_type(Isel *s, Id value, Id type)
{
    return type_of_id(s->b, value) == type ? value : EMIT(s->b, SpvOpBitcast, type, value);
}

Value fill_matrix(Isel *s, const Op *op)
{
    if (op->count != 1 || op->args[0].type != component_of(s, op->type))
        return import_instead(s, op);

    Id element = as_type(s, op->args[0].id, matrix_of(s, op->type)[MATRIX_COMPONENT]);
    return legal(op->type, EMIT(s->b, SpvOpCompositeConstruct, op->type->id, element));
}

Value convert_matrix(Isel *s, const Op *op)
{
    const Type *to = component_of(s, op->type);
    SpvFPRoundingMode rounding = rounding_in(op->callee->suffix);
    bool is_resize = op->code >= SpvOpUConvert;

    if (is_resize && op->type->id == op->args[0].type->id)
        return op->args[0];

    Id result = EMIT(s->b, op->code, op->type->id, op->args[0].id);
    if (strstr(op->callee->suffix, "_sat") && to->kind == INTEGER)
        DECORATE(s->b, result, SpvDecorationSaturatedConversion);
    if (rounding != SpvFPRoundingModeMax && (!is_resize || to->kind == FLOAT))
        DECORATE(s->b, result, SpvDecorationFPRoundingMode, rounding);
    return legal(op->type, result);
}

/* The stride counts what the pointer points to: the mangled name's type, or else components. */
Value apply_matrix_access(Isel *s, const Op *op)
{
    bool stores = op->code == SpvOpCooperativeMatrixStoreKHR;
    const Type *matrix = stores ? op->args[1].type : op->type;
    const Mangled *mangled = &op->callee->mangled;
    const Type *stated = mangled->count && mangled->parameters[0].pointers == 1
                             ? mangled_number(s, mangled->parameters)
                             : nullptr;
    const Value *rest = op->args + 1 + stores;
    uint32_t count = op->count - 1 - stores;
    uint64_t layout;
    Word operands[6];
    size_t used = 0;

    if (!is_matrix(s, matrix) || !is_constant(s, rest[0], &layout) ||
        (count < 2 && layout <= SpvCooperativeMatrixLayoutColumnMajorKHR) ||
        !is_plain_access(count > 2 ? literal_of(s, rest[2]) : 0,
                         count > 3 ? literal_of(s, rest[3]) : 1))
        return import_instead(s, op);
    operands[used++] =
        pointer_to(s, op->args[0],
                   stated && stated->native ? stated->id : matrix_of(s, matrix)[MATRIX_COMPONENT]);
    if (stores)
        operands[used++] = op->args[1].id;
    operands[used++] = u32_id(s->pool, (Word)layout);
    for (uint32_t i = 1; i < count; i++)
        operands[used++] =
            i == 1 ? resize(s, rest[i], s->size_type, ZEXT).id : literal_of(s, rest[i]);
    if (!stores)
        return legal(matrix, emit_value(s->b, op->code, matrix->id, operands, used));
    emit_void(s->b, op->code, operands, used);
    return nothing(s);
}

Value apply_matrix_product(Isel *s, const Op *op)
{
    Word operands[4];
    const Word *m[3];

    for (uint32_t i = 0; i < 3; i++) {
        if (!is_matrix(s, op->args[i].type))
            return import_instead(s, op);
        m[i] = matrix_of(s, op->args[i].type);
        operands[i] = op->args[i].id;
        if (m[i][MATRIX_USE] != u32_id(s->pool, i) || m[i][MATRIX_SCOPE] != m[0][MATRIX_SCOPE])
            return import_instead(s, op);
    }
    if (m[0][MATRIX_ROWS] != m[2][MATRIX_ROWS] || m[0][MATRIX_COLUMNS] != m[1][MATRIX_ROWS] ||
        m[1][MATRIX_COLUMNS] != m[2][MATRIX_COLUMNS])
        return import_instead(s, op);
    operands[3] = literal_of(s, op->args[op->count - 1]);
    return legal(op->type, emit_value(s->b, op->code, op->type->id, operands, op->count));
}

/* The argument is there for its type. */
Value apply_matrix_length(Isel *s, const Op *op)
{
    if (!is_matrix(s, op->args[0].type))
        return import_instead(s, op);
    return resize(s, legal(s->i32, EMIT(s->b, op->code, s->i32->id, op->args[0].type->id)),
                  op->type, ZEXT);
}

/* Only a pointer that is known to lead to a matrix says of which type that is. */
Value apply_matrix_element(Isel *s, const Op *op)
{
    Id matrix = pointee_of(s->pool, type_of_id(s->b, op->args[0].id));
    const Word *type = definition_of(s->pool, matrix);

    while ((opcode_of(type) == SpvOpTypeStruct && length_of(type) > 2) ||
           opcode_of(type) == SpvOpTypeArray)
        type = definition_of(s->pool, matrix = type[2]);
    if (opcode_of(type) != SpvOpTypeCooperativeMatrixKHR || op->count != 2)
        return import_instead(s, op);

    Id pointer = pointer_to(s, op->args[0], matrix);
    Id result = pointer_type_id(s->pool, op->args[0].type->storage, type[MATRIX_COMPONENT]);
    Id index = in_register(s, op->args[1], SEXT).id;
    return legal(op->type,
                 cast_storage(s, EMIT(s->b, op->code, result, pointer, index), op->type->storage));
}

/* ---- __builtin_spirv_ConvertXToYEXT, where an 8-bit float is held in a byte */

static const struct Format {
    const char *name;
    unsigned bits;
    SpvFPEncoding encoding;
} formats[] = {
    {"E4M3", 8, SpvFPEncodingFloat8E4M3EXT},
    {"E5M2", 8, SpvFPEncodingFloat8E5M2EXT},
    {"BF16", 16, SpvFPEncodingBFloat16KHR},
    {"FP16", 16, SpvFPEncodingMax},
};

static Id matrix_of_components(Isel *s, const Type *like, Id component, const struct Format *format)
{
    const Word *m = matrix_of(s, like);
    uint32_t start = s->pool->draft.count;

    DRAFT(s->pool, SpvOpTypeCooperativeMatrixKHR, SELF, component, m[MATRIX_SCOPE], m[MATRIX_ROWS],
          m[MATRIX_COLUMNS], m[MATRIX_USE]);
    if (format->encoding != SpvFPEncodingMax)
        DRAFT(s->pool, SpvOpCapability,
              format->bits == 8 ? SpvCapabilityFloat8CooperativeMatrixEXT
                                : SpvCapabilityBFloat16CooperativeMatrixKHR);
    return intern_draft(s->pool, start);
}

/* The type that has the holder's bits, in the format that `name` starts with, or 0. */
static Id type_in_format(Isel *s, const char *name, const Type *holder)
{
    const Type *number = component_of(s, holder);

    for (const struct Format *f = formats; f < formats + LENGTH(formats); f++) {
        if (!starts_with(name, f->name) || number->bits != f->bits ||
            (number->kind != INTEGER && number->kind != FLOAT) ||
            int_like(s, f->bits, holder)->form != LEGAL)
            continue;
        Id scalar = f->encoding == SpvFPEncodingMax
                        ? float_type_id(s->pool, f->bits)
                        : INTERN(s->pool, SpvOpTypeFloat, SELF, f->bits, f->encoding);
        return is_matrix(s, holder) ? matrix_of_components(s, holder, scalar, f)
                                    : vector_type_id(s->pool, scalar, holder->lanes);
    }
    return 0;
}

Value select_float8_conversion(Isel *s, const Op *op)
{
    const char *names = op->row->name + strlen("__builtin_spirv_Convert");

    if (strlen(names) != strlen("E4M3ToFP16EXT") || op->count != 1)
        return import_instead(s, op);

    Value source = op->args[0];
    Id from = type_in_format(s, names, source.type);
    Id to = type_in_format(s, names + strlen("E4M3To"), op->type);
    bool has_matrix = is_matrix(s, source.type) || is_matrix(s, op->type);
    if (!from || !to || from == to ||
        (has_matrix ? !are_matrices_alike(s, source.type, op->type)
                    : op->type->lanes != source.type->lanes))
        return import_instead(s, op);

    source = source.type->form == LEGAL ? source : bits_of(s, source);
    Id result = EMIT(s->b, SpvOpFConvert, to, as_type(s, source.id, from));
    if (op->type->form == LEGAL)
        return legal(op->type, as_type(s, result, op->type->id));

    const Type *bits = int_like(s, op->type->bits, op->type);
    return reinterpret(s, legal(bits, as_type(s, result, bits->id)), op->type);
}
