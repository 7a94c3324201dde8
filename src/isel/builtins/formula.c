/* Parses a formula and emits it in one pass. The text is our own, so a fault in it is internal. */
#include "isel/builtins/formula.h"

#include "isel/builtins/builtins.h"
#include "isel/legalise/flow.h"
#include "isel/legalise/shorthand.h"
#include "isel/legalise/soft_float.h"

#include <math.h>
#include <stdlib.h>

const Formula formulas[] = {
#define FORMULA(name, parameters, ...) {#name, #parameters, #__VA_ARGS__},
#include "isel/builtins/library.def"
    {}};

typedef struct Name {
    const char *text;
    size_t length;
} Name;

/* A literal has no type until it meets a value. */
typedef struct Term {
    Value value;
    double literal;
    bool is_whole;
} Term;

/* The arguments of a call, or what it returns. */
typedef struct Terms {
    Term at[32];
    uint32_t count;
} Terms;

typedef struct Variable {
    Name name;
    Term term;
} Variable;

typedef struct Frame {
    Isel *s;
    const Type *real;
    unsigned precision;
    const char *next;
    Vec(Variable) variables;
} Frame;

static void parse_list(Frame *f, Terms *terms);
static Term parse_expression(Frame *f);
static void parse_statements(Frame *f);

/* ---- Text */

static bool accept(Frame *f, const char *token)
{
    f->next += *f->next == ' ';
    if (*f->next != *token || !starts_with(f->next, token))
        return false;
    f->next += strlen(token);
    return true;
}

static void expect(Frame *f, const char *token)
{
    if (!accept(f, token))
        fail_internally(f->s->failure, "a formula lacks '%s' before '%.20s'", token, f->next);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static Name parse_name(Frame *f)
{
    Name name = {f->next += *f->next == ' '};

    while (is_digit(*f->next) || *f->next == '_' || (unsigned)(*f->next | ' ') - 'a' < 26)
        f->next++;
    name.length = (size_t)(f->next - name.text);
    return name;
}

static bool is_named(Name name, const char *text)
{
    return *text == *name.text && strncmp(text, name.text, name.length) == 0 && !text[name.length];
}

const Formula *find_formula(const char *name, size_t length)
{
    for (const Formula *formula = formulas; formula->name; formula++)
        if (is_named((Name){name, length}, formula->name))
            return formula;
    return nullptr;
}

/* LLVM reads the digits, since strtod would heed the host program's locale. */
static Term parse_number(Frame *f)
{
    const char *start = f->next;
    char *end;
    long whole = strtol(start, &end, 10);
    LLVMBool inexact;

    f->next = end;
    if (*end != '.' && *end != 'x' && *end != 'e')
        return (Term){.literal = (double)whole, .is_whole = true};
    f->next += strcspn(end, " ,;)");
    LLVMValueRef number = LLVMConstRealOfStringAndSize(LLVMDoubleTypeInContext(f->s->context),
                                                       start, (unsigned)(f->next - start));
    return (Term){.literal = LLVMConstRealGetDouble(number, &inexact)};
}

/* ---- Types */

static const Type *type_of_term(const Frame *f, Term term)
{
    return term.value.type ? term.value.type : term.is_whole ? f->s->i32 : f->real;
}

static Value as_type(Frame *f, Term term, const Type *type)
{
    Isel *s = f->s;
    Value value = term.value;

    if (!value.type)
        return type->kind == FLOAT ? real(s, type, term.literal)
                                   : integer(s, type, (int64_t)term.literal);
    if (value.type->kind == FLOAT)
        return convert(s, LLVMFPToSI, value, type);
    if (type->kind == FLOAT)
        return convert(s, is_bool(value.type) ? LLVMUIToFP : LLVMSIToFP, value, type);
    return resize(s, value, type, is_bool(value.type) ? ZEXT : SEXT);
}

static Value as_value(Frame *f, Term term)
{
    return as_type(f, term, type_of_term(f, term));
}

/* The float if there is one, and otherwise the widest. */
static const Type *common_type(const Frame *f, const Term *terms, size_t count)
{
    const Type *type = f->s->i1;

    for (size_t i = 0; i < count && type->kind != FLOAT; i++) {
        const Type *next = type_of_term(f, terms[i]);
        type = next->kind == FLOAT || next->bits > type->bits ? next : type;
    }
    return type;
}

/* ---- Primitives */

static Value multiply_add(Isel *s, Value a, Value b, Value c)
{
    Value result = CALL(mad, a, b, c);

    DECORATE(s->b, result.id, SpvDecorationNoContraction);
    return result;
}

/* The arguments are x, how many coefficients a float needs, and all that a double needs. */
static Value sum_series(Frame *f, const Terms *args, bool is_chebyshev)
{
    Isel *s = f->s;
    Value x = as_value(f, args->at[0]);
    uint32_t i = f->real->bits == 64 ? args->count - 1 : 1 + (uint32_t)args->at[1].literal;
    Value sum = as_type(f, args->at[i], f->real);
    Value previous = REAL(x, 0);
    Value factor = is_chebyshev ? FADD(x, x) : x;

    while (--i > 1) {
        Value term = as_type(f, args->at[i], f->real);
        if (is_chebyshev)
            term = FSUB(term, previous);
        previous = sum;
        sum = multiply_add(s, sum, i > 2 ? factor : x, term);
    }
    return sum;
}

/* A word of the binary fraction 2/pi, counted from 1. */
static Value two_over_pi(Isel *s, Value index, const Type *word)
{
    static const uint64_t bits[] = {
        0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041, 0xFE5163ABDEBBC561,
        0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E, 0xE88235F52EBB4484,
        0xE99C7026B45F7E41, 0x3991D639835339F4, 0x9C845F8BBDF9283B, 0x1FF897FFDE05980F,
        0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D, 0x7527BAC7EBE5F17B,
        0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB};
    enum { WORDS_FOR_FLOAT = 7 };
    bool is_wide = word->bits == 64;
    Value result = zero(s, word);

    for (uint32_t i = 0; i < (is_wide ? LENGTH(bits) : WORDS_FOR_FLOAT); i++) {
        uint64_t next = is_wide ? bits[i] : bits[i / 2] >> (i % 2 ? 0 : 32);
        result = CHOOSE(ICMP(EQ, index, INT(index, i + 1)), INT(result, next), result);
    }
    return result;
}

static Value call_row(Frame *f, Name name, const Value *x, uint32_t count)
{
    static const struct {
        const char *name;
        BuiltinId id;
    } rows[] = {
#define ROW(id) {#id, BUILTIN_##id}
        ROW(fabs),        ROW(copysign),    ROW(floor),   ROW(trunc),    ROW(rint),
        ROW(fmin),        ROW(fmax),        ROW(sqrt),    ROW(rsqrt),    ROW(clz),
        ROW(s_min),       ROW(s_max),       ROW(s_clamp), ROW(u_mul_hi), ROW(native_exp2),
        ROW(native_log2), ROW(native_powr),
#undef ROW
    };

    for (size_t i = 0; i < LENGTH(rows); i++)
        if (is_named(name, rows[i].name))
            return call_alike(f->s, rows[i].id, x, count);
    fail_internally(f->s->failure, "a formula calls '%.*s'", (int)name.length, name.text);
}

static Value call_primitive(Frame *f, Name name, const Terms *args)
{
    Isel *s = f->s;
    const Type *word = int_type(s, f->real->bits);
    Value x[3] = {};

    if (is_named(name, "series") || is_named(name, "chebyshev"))
        return sum_series(f, args, *name.text == 'c');
    if (is_named(name, "int") || is_named(name, "word") || is_named(name, "real"))
        return as_type(f, args->at[0],
                       *name.text == 'i'   ? s->i32
                       : *name.text == 'w' ? word
                                           : f->real);
    for (uint32_t i = 0; i < args->count && i < LENGTH(x); i++)
        x[i] = as_type(f, args->at[i], common_type(f, args->at, args->count));
    if (is_named(name, "bits") || is_named(name, "from_bits"))
        return reinterpret(s, x[0], *name.text == 'b' ? word : f->real);
    if (is_named(name, "isnan"))
        return is_nan(s, x[0]);
    if (is_named(name, "unsigned_less"))
        return ICMP(ULT, x[0], x[1]);
    if (is_named(name, "mad"))
        return multiply_add(s, x[0], x[1], x[2]);
    if (is_named(name, "two_over_pi"))
        return two_over_pi(s, x[0], word);
    return call_row(f, name, x, args->count);
}

/* ---- Expressions */

static Variable *find_variable(const Frame *f, Name name)
{
    FOR_EACH (variable, &f->variables)
        if (*variable->name.text == *name.text && variable->name.length == name.length &&
            memcmp(variable->name.text, name.text, name.length) == 0)
            return variable;
    return nullptr;
}

static void assign(Frame *f, Name name, Term term)
{
    Variable *variable = find_variable(f, name);

    if (variable)
        variable->term = term;
    else
        PUSH(&f->s->scratch, &f->variables, {name, term});
}

/* The results take the place of the arguments. */
static void call_formula(const Frame *caller, const Formula *formula, Terms *terms)
{
    Frame f = {caller->s, caller->real, caller->precision, formula->parameters};

    for (uint32_t i = 0; i < terms->count; i++) {
        expect(&f, i ? "," : "(");
        assign(&f, parse_name(&f), terms->at[i]);
    }
    f.next = formula->body;
    parse_statements(&f);
    parse_list(&f, terms);
    expect(&f, ";");
}

/* A call may leave further results in `more`. */
static Term parse_named(Frame *f, Terms *more)
{
    const struct {
        const char *name;
        double value;
        bool is_whole;
    } constants[] = {{"BITS", f->real->bits, true},
                     {"FRACTION", f->real->fraction_bits, true},
                     {"BIAS", exponent_bias(f->real), true},
                     {"WIDE", f->real->bits == 64, true},
                     {"PRECISION", f->precision, true},
                     {"INF", INFINITY},
                     {"NAN", NAN},
                     {"PI", M_PI},
                     {"LN2", M_LN2},
                     {"LOG2E", M_LOG2E}};
    Name name = parse_name(f);

    if (*f->next == '(') {
        const Formula *formula = find_formula(name.text, name.length);
        expect(f, "(");
        parse_list(f, more);
        expect(f, ")");
        if (formula)
            call_formula(f, formula, more);
        else
            more->at[0] = (Term){call_primitive(f, name, more)};
        return more->at[0];
    }
    const Variable *variable = find_variable(f, name);
    if (variable)
        return variable->term;
    for (size_t i = 0; i < LENGTH(constants); i++)
        if (is_named(name, constants[i].name))
            return (Term){.literal = constants[i].value, .is_whole = constants[i].is_whole};
    fail_internally(f->s->failure, "a formula has no value for '%.20s'", name.text);
}

static Term parse_operand(Frame *f)
{
    Term term;
    Terms unused;

    if (accept(f, "(")) {
        term = parse_expression(f);
        expect(f, ")");
    } else if (accept(f, "-")) {
        term = parse_operand(f);
        term.literal = -term.literal;
        term.value = term.value.type ? negate(f->s, term.value) : term.value;
    } else if (accept(f, "!")) {
        term = (Term){invert(f->s, as_value(f, parse_operand(f)))};
    } else {
        term = is_digit(*f->next) ? parse_number(f) : parse_named(f, &unused);
    }
    return term;
}

typedef struct Operator {
    const char *token;
    unsigned precedence, on_integers, on_floats;
} Operator;

/* Of two that begin alike, the longer comes first. */
enum { EQUALITY = 6, ORDERING = 7, SUM = 9 };
static const Operator operators[] = {
    {"*", SUM + 1, LLVMMul, LLVMFMul},
    {"/", SUM + 1, LLVMSDiv, LLVMFDiv},
    {"+", SUM, LLVMAdd, LLVMFAdd},
    {"-", SUM, LLVMSub, LLVMFSub},
    {"<<", 8, LLVMShl},
    {">>", 8, LLVMLShr},
    {"<=", ORDERING, LLVMIntSLE, LLVMRealOLE},
    {">=", ORDERING, LLVMIntSGE, LLVMRealOGE},
    {"<", ORDERING, LLVMIntSLT, LLVMRealOLT},
    {">", ORDERING, LLVMIntSGT, LLVMRealOGT},
    {"==", EQUALITY, LLVMIntEQ, LLVMRealOEQ},
    {"!=", EQUALITY, LLVMIntNE, LLVMRealUNE},
    {"&&", 2, LLVMAnd},
    {"||", 1, LLVMOr},
    {"&", 5, LLVMAnd},
    {"^", 4, LLVMXor},
    {"|", 3, LLVMOr},
};

static Term fold_literals(char operator, Term left, Term right)
{
    double a = left.literal;
    double b = right.literal;
    double result = operator == '+'   ? a + b
                    : operator == '-' ? a - b
                    : operator == '*' ? a * b
                                      : a / b;
    bool is_whole = left.is_whole && right.is_whole;

    return (Term){.literal = is_whole ? trunc(result) : result, .is_whole = is_whole};
}

static Term apply_operator(Frame *f, const Operator *operator, Term left, Term right)
{
    if (!left.value.type && !right.value.type && operator->precedence >= SUM)
        return fold_literals(*operator->token, left, right);

    const Type *type = common_type(f, (Term[]){left, right}, 2);
    unsigned code = type->kind == FLOAT ? operator->on_floats : operator->on_integers;
    Value a = as_type(f, left, type);
    Value b = as_type(f, right, type);
    bool compares = operator->precedence == EQUALITY || operator->precedence == ORDERING;
    return (Term){compares ? compare(f->s, code, a, b) : binary(f->s, code, a, b)};
}

/* The operator that comes next, if it binds more tightly than `floor`. */
static const Operator *accept_operator(Frame *f, unsigned floor)
{
    const char *start = f->next;

    for (const Operator *o = operators; *start == ' ' && o < operators + LENGTH(operators); o++) {
        if (*o->token != start[1] || !accept(f, o->token))
            continue;
        if (o->precedence > floor)
            return o;
        break;
    }
    f->next = start;
    return nullptr;
}

static Term parse_operations(Frame *f, unsigned floor)
{
    Term left = parse_operand(f);

    for (const Operator *o; (o = accept_operator(f, floor));)
        left = apply_operator(f, o, left, parse_operations(f, o->precedence));
    return left;
}

static Term parse_expression(Frame *f)
{
    Term condition = parse_operations(f, 0);
    Term choices[2];

    if (!accept(f, "?"))
        return condition;
    choices[0] = parse_expression(f);
    expect(f, ":");
    choices[1] = parse_expression(f);
    if (!condition.value.type)
        return choices[condition.literal == 0];

    const Type *type = common_type(f, choices, 2);
    Value if_true = as_type(f, choices[0], type);
    return (Term){choose(f->s, condition.value, if_true, as_type(f, choices[1], type))};
}

static void parse_list(Frame *f, Terms *terms)
{
    terms->count = 0;
    do
        terms->at[terms->count++] = parse_expression(f);
    while (accept(f, ","));
}

/* ---- Statements */

/* The variables from before a block that the block assigns to. */
typedef struct Carried {
    uint32_t indices[MAX_FORMULA_VALUES], count;
    Value values[MAX_FORMULA_VALUES];
} Carried;

static Carried find_carried(Frame *f)
{
    const char *end = strchr(f->next, '}');
    Carried carried = {};

    for (uint32_t i = 0; i < f->variables.count; i++) {
        Name name = f->variables.at[i].name;
        const char *found =
            strstr(f->next, arena_format(&f->s->scratch, " %.*s = ", (int)name.length, name.text));
        if (found && found < end) {
            carried.indices[carried.count] = i;
            carried.values[carried.count++] = as_value(f, f->variables.at[i].term);
        }
    }
    return carried;
}

static void set_carried(Frame *f, const Carried *carried, const Value *values)
{
    for (uint32_t i = 0; i < carried->count; i++)
        f->variables.at[carried->indices[i]].term = (Term){values[i]};
}

/* Leaves the variables' new values in `carried`. */
static void parse_block(Frame *f, Carried *carried)
{
    uint32_t outer = f->variables.count;

    expect(f, "{");
    parse_statements(f);
    f->variables.count = outer;
    for (uint32_t i = 0; i < carried->count; i++)
        carried->values[i] =
            as_type(f, f->variables.at[carried->indices[i]].term, carried->values[i].type);
}

static void parse_if(Frame *f)
{
    Carried carried = find_carried(f);
    Carried before = carried;
    If branching = begin_if(f->s, parse_operand(f).value);

    parse_block(f, &carried);
    end_if_with(f->s, branching, carried.values, before.values, carried.count);
    set_carried(f, &carried, carried.values);
}

static void parse_while(Frame *f)
{
    Carried carried = find_carried(f);
    Loop loop = begin_loop(f->s, carried.values, carried.count);

    set_carried(f, &carried, loop.state);
    continue_while(f->s, &loop, parse_operand(f).value);
    parse_block(f, &carried);
    end_loop(f->s, &loop, carried.values, carried.count);
    set_carried(f, &carried, loop.state);
}

static void parse_assignment(Frame *f)
{
    Name names[MAX_FORMULA_VALUES];
    uint32_t count = 0;
    Terms terms;

    do
        names[count++] = parse_name(f);
    while (accept(f, ","));
    expect(f, "=");
    terms.at[0] = count > 1 ? parse_named(f, &terms) : parse_expression(f);
    expect(f, ";");
    for (uint32_t i = 0; i < count; i++)
        assign(f, names[i], terms.at[i]);
}

static void parse_statements(Frame *f)
{
    while (!accept(f, "}") && !accept(f, "return ")) {
        if (accept(f, "if "))
            parse_if(f);
        else if (accept(f, "while "))
            parse_while(f);
        else
            parse_assignment(f);
    }
}

Value run_formula(Isel *s, const Formula *formula, const Type *type, const Value *args,
                  uint32_t count, unsigned precision)
{
    Frame f = {s, args[0].type, precision};
    Terms terms = {.count = count};
    Value results[MAX_FORMULA_VALUES];

    for (uint32_t i = 0; i < count; i++)
        terms.at[i].value = args[i];
    call_formula(&f, formula, &terms);
    for (uint32_t i = 0; i < (type->kind == STRUCT ? type->count : type->lanes); i++)
        results[i] =
            as_type(&f, terms.at[i], type->kind == STRUCT ? type->members[i] : type->scalar);
    return type->kind == STRUCT ? from_members(s, type, results) : from_lanes(s, type, results);
}
