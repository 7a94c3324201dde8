#include "isel/builtins/friendly.h"

#include "isel/annotations.h"
#include "isel/builtins/instruction.h"
#include "isel/legalise/access.h"

static const char prefix[] = "__spirv_";

const Builtin *row_that_becomes(uint32_t native)
{
    for (BuiltinId id = 0; id < BUILTIN_COUNT; id++)
        if (builtin_row(id)->native[OPENCL] == native)
            return builtin_row(id);
    return nullptr;
}

Value apply_row(Isel *s, const Builtin *row, const Op *op, uint32_t count)
{
    return row->select(
        s, &(Op){op->type, op->args, count, code_of(s, row), row, op->callee, op->call});
}

static const Builtin *new_row(Isel *s, const Callee *callee, Handler *select, uint32_t native)
{
    const char *name = arena_string(s->arena, callee->mangled.name, callee->mangled.name_length);
    return arena_copy(s->arena, &(Builtin){name, "", select, expand_none, {native, native}},
                      sizeof(Builtin));
}

/* ---- Builtin variables: X, or BuiltInX */

static const Builtin *row_of_variable(const char *name, size_t length)
{
    size_t skipped = starts_with(name, "BuiltIn") ? strlen("BuiltIn") : 0;
    const Token *token =
        find_named_token(&operand_kinds[KIND_BuiltIn].enumerants, name + skipped, length - skipped);

    for (BuiltinId id = 0; token && id < BUILTIN_COUNT; id++) {
        const Builtin *row = builtin_row(id);
        if (row->native[OPENCL] == ARG(token->value) && starts_with(row->name, "get_") &&
            !strchr(row->shape, 'h'))
            return row;
    }
    return nullptr;
}

static bool has_dimensions(const Builtin *row)
{
    return row->shape[2];
}

const Builtin *friendly_variable(LLVMValueRef variable)
{
    const char *name = name_of(variable);

    if (!starts_with(name, "__spirv_BuiltIn") || !LLVMIsDeclaration(variable))
        return nullptr;
    name += strlen(prefix);
    return row_of_variable(name, strcspn(name, "."));
}

Value read_variable(Isel *s, const Builtin *row, const Type *type)
{
    uint32_t count = has_dimensions(row) ? 3 : row->select == select_lane_mask ? 4 : 1;
    Value lanes[3];

    if (type->kind != INTEGER || type->lanes != count)
        REFUSE(s, "the variable for %s cannot have type %s", row->name, type_name(s, type));
    if (!has_dimensions(row))
        return apply_row(s, row, &(Op){type}, 0);
    for (int i = 0; i < 3; i++)
        lanes[i] = apply_row(s, row, &(Op){type->scalar, VALUES(integer(s, s->i32, i))}, 1);
    return from_lanes(s, type, lanes);
}

/* The dimension is an argument, or else a suffix: _x, _y or _z. */
static Value select_friendly_variable(Isel *s, const Op *op)
{
    const Builtin *row = builtin_row(op->code);
    const char *suffix = op->callee->suffix;
    bool is_named = strlen(suffix) == 2 && strchr("xyz", suffix[1]);

    if (!op->count && !*suffix)
        return read_variable(s, row, op->type);
    if (!has_dimensions(row) || op->type->kind != INTEGER || op->type->is_vector ||
        (*suffix ? !is_named || op->count : op->count != 1 || op->args[0].type != s->i32))
        return import_instead(s, op);
    Value dimension = is_named ? integer(s, s->i32, suffix[1] - 'x') : op->args[0];
    return apply_row(s, row, &(Op){op->type, &dimension}, 1);
}

/* ---- OpenCL.std: ocl_X */

/* A load's number of lanes and a store's rounding mode are literals after OpenCL C's arguments. */
static Value select_friendly_vector_access(Isel *s, const Op *op)
{
    Callee callee = *op->callee;
    Op call = *op;

    if (op->type->kind == VOID)
        callee.suffix = suffix_for_rounding(literal_of(s, op->args[op->count - 1]));
    call.callee = &callee;
    return apply_row(s, builtin_row(op->code), &call, op->count - 1);
}

/* Each vector access has one row, which is that of the form for vectors without a rounding mode. */
static const char *plain_vector_access(Isel *s, const char *name)
{
    size_t length = strlen(name) - (strstr(name, "_r") ? strlen("_r") : 0);
    return arena_format(&s->scratch, "%.*sn", (int)(length - (name[length - 1] == 'n')), name);
}

static void find_extended(Isel *s, LLVMValueRef declaration, Callee *callee, const char *name)
{
    const Tokens *set = &extended_sets[SET_OPENCL].instructions;
    const char *result = strstr(name, "_R");
    size_t length = result ? (size_t)(result - name) - (result[-1] == '_') : strlen(name);
    const Token *token = find_named_token(set, name, length);

    if (!token)
        return;
    OperandKind last = token->operands[token->operand_count - 1].kind;
    bool has_literal = !is_id_kind(last);
    if (*name == 'v') {
        const char *plain = plain_vector_access(s, token->name);
        token = find_named_token(set, plain, strlen(plain));
    }

    const Builtin *row = row_that_becomes(IS_OPENCL | token->value);
    if (!row)
        return;
    /* The instruction says whether its integers are signed, whatever the mangling does. */
    Callee fitted = *callee;
    fitted.mangled.count = 1;
    fitted.mangled.parameters[0].base = row->class == SIGNED ? MANGLED_SIGNED : MANGLED_UNSIGNED;
    if (!LLVMCountParams(declaration) ||
        !fits_row(s, row, declaration, LLVMCountParams(declaration) - has_literal, &fitted))
        return;
    callee->suffix = "";
    callee->row = has_literal ? new_row(s, callee, select_friendly_vector_access,
                                        ARG((uint32_t)(row - builtin_row(0))))
                              : row;
}

/* ---- Specialisation constants: SpecConstant(id, default) */

static Value select_spec_constant(Isel *s, const Op *op)
{
    const Type *type = op->type;
    Pool *pool = s->pool;
    uint64_t id;
    uint64_t bits;

    if (op->count != 2 || (type->kind != INTEGER && type->kind != FLOAT) || type->is_vector)
        return import_instead(s, op);
    if (!is_constant(s, op->args[0], &id) || op->args[1].type->is_vector ||
        op->args[1].type->kind != type->kind || op->args[1].type->bits > 64 ||
        !constant_bits(s->pool, op->args[1].id, &bits))
        REFUSE(s, "a specialisation constant's id and default must be constants");
    if (type->form == SOFT && type->part->form == LEGAL)
        type = type->part;
    if (type->form != LEGAL)
        REFUSE(s, "the target has no specialisation constants of type %s", type_name(s, type));

    uint32_t start = pool->draft.count;
    if (is_bool(type))
        DRAFT(pool, bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, type->id, SELF);
    else
        append_instruction(
            pool->arena, &pool->draft, SpvOpSpecConstant,
            (Word[]){type->id, SELF, (Word)(bits & low_bits(type->bits)), (Word)(bits >> 32)},
            type->bits > 32 ? 4 : 3);
    DRAFT(pool, SpvOpDecorate, SELF, SpvDecorationSpecId, (Word)id);
    return legal(op->type, intern_draft(pool, start));
}

/* ---- Instructions */

/* SYCL wraps half and bfloat16 in classes. */
static const Type *unwrapped(const Type *type)
{
    while (type->kind == STRUCT && type->count == 1)
        type = type->members[0];
    return type;
}

/* A struct comes and goes through memory, by byval and sret. */
static Value select_friendly_instruction(Isel *s, const Op *op)
{
    LLVMValueRef function = LLVMIsAFunction(LLVMGetCalledValue(op->call));
    const Type *returned = function ? attribute_type(s, function, 1, ATTRIBUTE_SRET) : nullptr;
    uint32_t first = returned != nullptr;
    Value *args = SCRATCH(s, Value, op->count);
    Op call = *op;

    for (uint32_t i = first; i < op->count; i++) {
        const Type *copied =
            function ? attribute_type(s, function, i + 1, ATTRIBUTE_BYVAL) : nullptr;
        args[i] = copied ? load(s, unwrapped(copied), op->args[i], (Access){1}) : op->args[i];
    }
    call.type = returned ? unwrapped(returned) : op->type;

    Value result = select_as(s, &call, op->code, args + first, op->count - first);
    if (!returned || result.type != call.type)
        return result;
    store(s, op->args[0], result, (Access){MAX(stated_alignment(s, function, 1), 1)});
    return nothing(s);
}

void find_friendly(Isel *s, LLVMValueRef declaration, Callee *callee)
{
    const char *whole = arena_string(s->arena, callee->mangled.name, callee->mangled.name_length);

    if (starts_with(whole, "__builtin_spirv_Convert")) {
        callee->row = new_row(s, callee, select_float8_conversion, CORE(FConvert));
        return;
    }
    if (!starts_with(whole, prefix))
        return;

    const char *name = whole + strlen(prefix);
    size_t length = strcspn(name, "_.");
    if (starts_with(name, "ocl_")) {
        find_extended(s, declaration, callee, name + strlen("ocl_"));
        return;
    }
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(declaration)))
        return;

    const char *opname = arena_format(&s->scratch, "Op%.*s", (int)length, name);
    const Token *token = find_named_token(&core_instructions, opname, strlen(opname));
    const Builtin *variable = token ? nullptr : row_of_variable(name, length);
    callee->suffix = name + length;
    if (token && token->value == SpvOpSpecConstant)
        callee->row = new_row(s, callee, select_spec_constant, CORE(SpecConstant));
    else if (token && has_signature(token->value))
        callee->row = new_row(s, callee, select_friendly_instruction, IS_CORE | token->value);
    else if (variable)
        callee->row = new_row(s, callee, select_friendly_variable,
                              ARG((uint32_t)(variable - builtin_row(0))));
}
