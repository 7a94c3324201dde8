/* Builtins that are formulas of library.def. Each becomes a helper function on scalars. */
#include "isel/builtins/builtins.h"
#include "isel/builtins/formula.h"
#include "isel/legalise/access.h"
#include "isel/legalise/shorthand.h"

/* An Op's `code` holds the formula's number, and above it the precision of the builtin's type. */
enum { PRECISION_SHIFT = 16 };

static const Formula *find_named(const char *name)
{
    return find_formula(name, strlen(name));
}

/* A builtin of reduced accuracy may be the accurate one, and the other way round under afn. */
static const Formula *formula_for(Isel *s, const Op *op)
{
    const char *name = op->row->name;
    bool is_reduced =
        starts_with(name, "native_") || starts_with(name, "half_") || starts_with(name, "fast_");
    bool may_be_native = starts_with(name, "native_") || s->fast_math & LLVMFastMathApproxFunc;
    const char *plain = is_reduced ? strchr(name, '_') + 1 : name;
    const Formula *native = may_be_native && op->args[0].type->bits <= 32
                                ? find_named(arena_format(&s->scratch, "native_%s", plain))
                                : nullptr;

    return native ? native : find_named(plain);
}

static Value run(Isel *s, const Op *op)
{
    return run_formula(s, &formulas[op->code & low_bits(PRECISION_SHIFT)], op->type, op->args,
                       op->count, op->code >> PRECISION_SHIFT);
}

/* Formulas compute in float or double. */
static const Type *working_type(Isel *s, const Type *type)
{
    return type->kind == FLOAT && type->bits < 32 ? shaped_like(s, float_type(s, 32), type) : type;
}

/* `type` is already a working type. */
static Value call_formula(Isel *s, const Op *op, const Type *type, const Value *args,
                          uint32_t count)
{
    unsigned code = (unsigned)(formula_for(s, op) - formulas) | (args[0].type->fraction_bits + 1U)
                                                                    << PRECISION_SHIFT;
    Value working[MAX_FORMULA_VALUES];

    for (uint32_t i = 0; i < count; i++)
        working[i] = resize_float(s, args[i], working_type(s, args[i].type));
    return outlined(s, "formula", run, &(Op){type, working, count, code});
}

Value expand_formula(Isel *s, const Op *op)
{
    if (op->type->is_vector)
        return by_lanes(s, expand_formula, op);
    return resize_float(s, call_formula(s, op, working_type(s, op->type), op->args, op->count),
                        op->type);
}

/* The formula gives two results, and the last argument points to the second. */
Value expand_formula_pair(Isel *s, const Op *op)
{
    uint32_t last = op->count - 1;
    const Type *second = op->row->shape[2 + last] == 'Q' ? int_like(s, 32, op->type) : op->type;
    LLVMTypeRef members[] = {working_type(s, op->type->scalar)->llvm,
                             working_type(s, second->scalar)->llvm};
    const Type *pair = type_of(s, LLVMStructTypeInContext(s->context, members, 2, false));
    Value *firsts = SCRATCH(s, Value, op->type->lanes);
    Value *seconds = SCRATCH(s, Value, op->type->lanes);

    for (uint32_t i = 0; i < op->type->lanes; i++) {
        Value args[MAX_FORMULA_VALUES];
        for (uint32_t j = 0; j < last; j++)
            args[j] = lane(s, op->args[j], i);
        Value both = call_formula(s, op, pair, args, last);
        firsts[i] = resize_float(s, member(s, both, 0), op->type->scalar);
        seconds[i] = resize_float(s, member(s, both, 1), second->scalar);
    }
    store(s, op->args[last], from_lanes(s, second, seconds), (Access){second->bits / 8});
    return from_lanes(s, op->type, firsts);
}

/* The formula takes the four lanes of a vector. */
Value expand_formula_of_vector(Isel *s, const Op *op)
{
    Value vector = op->args[0];
    Value lanes[4];

    for (uint32_t i = 0; i < LENGTH(lanes); i++)
        lanes[i] = i < vector.type->lanes ? lane(s, vector, i) : real(s, vector.type->scalar, 0);
    return resize_float(s, call_formula(s, op, working_type(s, op->type), lanes, LENGTH(lanes)),
                        op->type);
}

Value expand_distance(Isel *s, const Op *op)
{
    return call_builtin(s, BUILTIN_length, op->type, VALUES(FSUB(op->args[0], op->args[1])));
}

Value expand_cross(Isel *s, const Op *op)
{
    Value lanes[4] = {[3] = real(s, op->type->scalar, 0)};

    for (uint32_t i = 0; i < 3; i++) {
        Value products[2];
        for (uint32_t j = 0; j < 2; j++) {
            Value factor = lane(s, op->args[0], (i + 1 + j) % 3);
            products[j] = FMUL(factor, lane(s, op->args[1], (i + 2 - j) % 3));
        }
        lanes[i] = FSUB(products[0], products[1]);
    }
    return from_lanes(s, op->type, lanes);
}

Value expand_sum_of_products(Isel *s, const Op *op)
{
    return combine_lanes(s, LLVMFAdd, FMUL(op->args[0], op->args[1]));
}

/* GLSL's Fma may round twice. */
Value expand_fma(Isel *s, const Op *op)
{
    if (!target_has_instruction(s->target, SpvOpFmaKHR))
        return expand_formula(s, op);
    return legal(op->type, EMIT(s->b, SpvOpFmaKHR, op->type->id, op->args[0].id, op->args[1].id,
                                op->args[2].id));
}
