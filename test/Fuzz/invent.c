#include "invent.h"

#include <stdlib.h>

#define ONE_OF(v, ...) one_of(v, WORDS(__VA_ARGS__))
#define DECLARE(v, op, ...) add(v, &(v)->globals, SpvOp##op, WORDS(__VA_ARGS__))
#define PLACE(v, op, ...) add(v, here(v), SpvOp##op, WORDS(__VA_ARGS__))

enum { MAX_DEPTH = 4, COMMON_INSTRUCTIONS = 350 };

typedef struct Operands {
    Word at[64];
    size_t count;
} Operands;

Word below(Inventor *v, size_t limit)
{
    return limit ? (Word)((size_t)rand_r(&v->seed) % limit) : 0;
}

static Word one_of(Inventor *v, const Word *choices, size_t count)
{
    return choices[below(v, count)];
}

Word some_number(Inventor *v)
{
    return below(v, 3)   ? below(v, 5)
           : below(v, 2) ? 1U << below(v, below(v, 2) ? 12 : 32)
                         : ONE_OF(v, 6, 12, 24, 255, INT32_MAX, UINT32_MAX);
}

/* Later tokens are mostly vendors'. */
static const Token *some_token(Inventor *v, const Tokens *tokens, size_t common)
{
    return &tokens->at[below(v, below(v, 4) ? MIN(tokens->count, common) : tokens->count)];
}

/* ---- What is in scope */

void bring_into_scope(Inventor *v, const Word *inst)
{
    const Token *token = find_instruction(opcode_of(inst));
    uint32_t result = token ? result_position(token) : 0;

    if (result && result < length_of(inst) && v->defined < MAX_DEFINITIONS)
        v->in_scope[v->defined++] = (Defined){inst, inst[result], result == 2 ? inst[1] : 0,
                                              result == 1 && starts_with(token->name, "OpType")};
}

typedef bool Test(const Defined *defined, Word wanted);

static bool has_id(const Defined *defined, Word id)
{
    return defined->id == id;
}

static bool has_opcode(const Defined *defined, Word op)
{
    return opcode_of(defined->inst) == op;
}

/* Of that type, unless it is 0. */
static bool is_value(const Defined *defined, Word type)
{
    return defined->type && (!type || defined->type == type) && !has_opcode(defined, SpvOpFunction);
}

static bool is_type_other_than(const Defined *defined, Word op)
{
    return defined->is_type && !has_opcode(defined, op);
}

static const Defined *any(Inventor *v, Test *test, Word wanted)
{
    for (size_t i = 0, start = below(v, v->defined); i < v->defined; i++) {
        const Defined *defined = &v->in_scope[(start + i) % v->defined];
        if (defined->inst && test(defined, wanted))
            return defined;
    }
    return v->in_scope;
}

static const Defined *definition(Inventor *v, Id id)
{
    return any(v, has_id, id);
}

static Id any_made_by(Inventor *v, SpvOp op)
{
    return any(v, has_opcode, op)->id;
}

/* Word 0 is the opcode, and any that is missing is 0. */
static Word word_of(Inventor *v, Id id, uint32_t position)
{
    const Word *inst = definition(v, id)->inst;

    if (!inst || position >= length_of(inst))
        return 0;
    return position ? inst[position] : opcode_of(inst);
}

/* ---- Writing */

static Draft *here(Inventor *v)
{
    return v->in_function ? &v->locals : &v->globals;
}

/* Gives the instruction a new id where its result is, and returns that. */
static Id add(Inventor *v, Draft *draft, SpvOp op, const Word *operands, size_t count)
{
    uint32_t result = result_position(find_instruction(op));
    Word *inst = draft->at + draft->count;
    size_t length = 1;

    if (draft->count + count + 2 > MAX_DRAFT_WORDS)
        return 0;
    for (size_t i = 0; i <= count; i++) {
        if (length == result)
            inst[length++] = v->bound++;
        if (i < count)
            inst[length++] = operands[i];
    }
    inst[0] = (Word)length << SpvWordCountShift | op;
    draft->count += length;
    bring_into_scope(v, inst);
    return result ? inst[result] : 0;
}

static void put(Operands *operands, Word word)
{
    if (operands->count < LENGTH(operands->at))
        operands->at[operands->count++] = word;
}

static void put_string(Operands *operands, const char *text)
{
    Word words[16] = {};

    memcpy(words, text, strlen(text));
    for (size_t i = 0; i <= strlen(text) / sizeof(Word); i++)
        put(operands, words[i]);
}

/* ---- Types */

static Id some_type(Inventor *v);
static Id by_grammar(Inventor *v, Draft *draft, const Token *token);

static Id constant(Inventor *v, Word value)
{
    return DECLARE(v, Constant, DECLARE(v, TypeInt, 32, 0), value);
}

static Id new_float(Inventor *v)
{
    return below(v, 8) ? DECLARE(v, TypeFloat, ONE_OF(v, 16, 32, 32, 64))
                       : DECLARE(v, TypeFloat, 16, SpvFPEncodingBFloat16KHR);
}

static Id new_scalar(Inventor *v)
{
    switch (below(v, 6)) {
    case 0: return add(v, &v->globals, SpvOpTypeBool, nullptr, 0);
    case 1: return DECLARE(v, TypeInt, ONE_OF(v, 1, 2, 8, 16, 24, 65, 128, 16384), below(v, 2));
    case 2:
    case 3: return DECLARE(v, TypeInt, ONE_OF(v, 32, 32, 64), 0);
    default: return new_float(v);
    }
}

static Word some_storage(Inventor *v)
{
    return some_token(v, &operand_kinds[KIND_StorageClass].enumerants, 13)->value;
}

static Id new_pointer(Inventor *v, Word storage, Id pointee)
{
    return pointee ? DECLARE(v, TypePointer, storage, pointee)
                   : DECLARE(v, TypeUntypedPointerKHR, storage);
}

static Id new_array(Inventor *v)
{
    Id element = some_type(v);
    Id array = below(v, 4) ? DECLARE(v, TypeArray, element, constant(v, some_number(v)))
                           : DECLARE(v, TypeRuntimeArray, element);

    if (below(v, 2))
        DECLARE(v, Decorate, array, SpvDecorationArrayStride, ONE_OF(v, 4, 12, 16, 64, 1U << 31));
    return array;
}

static Id new_struct(Inventor *v)
{
    Operands members = {};
    Word offset = 0;

    for (Word i = below(v, 4); i--;)
        put(&members, some_type(v));
    Id type = add(v, &v->globals, SpvOpTypeStruct, members.at, members.count);
    for (Word i = 0, laid_out = below(v, 2); laid_out && i < members.count; i++) {
        DECLARE(v, MemberDecorate, type, i, SpvDecorationOffset, offset);
        DECLARE(v, MemberDecorate, type, i, SpvDecorationMatrixStride, ONE_OF(v, 2, 8, 12, 16, 32));
        DECLARE(v, MemberDecorate, type, i,
                ONE_OF(v, SpvDecorationRowMajor, SpvDecorationNonWritable, SpvDecorationCoherent));
        offset += ONE_OF(v, 4, 12, 16, 64, 1024);
    }
    if (!below(v, 4))
        DECLARE(v, Decorate, type, ONE_OF(v, SpvDecorationCPacked, SpvDecorationBufferBlock));
    return type;
}

static const Token *some_instruction_named(Inventor *v, const char *prefix)
{
    const Token *token;

    do
        token = some_token(v, &core_instructions, COMMON_INSTRUCTIONS);
    while (!starts_with(token->name, prefix));
    return token;
}

static Id new_type(Inventor *v)
{
    switch (v->depth < MAX_DEPTH ? below(v, 16) : 15) {
    case 0:
    case 1:
    case 2: return DECLARE(v, TypeVector, new_scalar(v), v->lanes);
    case 3: return DECLARE(v, TypeVector, new_pointer(v, some_storage(v), 0), v->lanes);
    case 4:
        return DECLARE(v, TypeMatrix, DECLARE(v, TypeVector, new_float(v), 2 + below(v, 3)),
                       2 + below(v, 3));
    case 5: return new_array(v);
    case 6:
    case 7: return new_struct(v);
    case 8: return new_pointer(v, some_storage(v), below(v, 4) ? some_type(v) : 0);
    case 9: return by_grammar(v, &v->globals, some_instruction_named(v, "OpType"));
    case 10:
        return DECLARE(v, TypeImage, new_scalar(v), below(v, 6), below(v, 2), below(v, 2),
                       below(v, 2), 0, 0, below(v, 3));
    default: return new_scalar(v);
    }
}

static Id some_type(Inventor *v)
{
    if (v->model && below(v, 2))
        return definition(v, v->model)->type;
    if (!below(v, 3))
        return any(v, is_type_other_than, SpvOpTypeFunction)->id;
    v->depth++;
    Id type = new_type(v);
    v->depth--;
    return type;
}

/* ---- Values */

static Id part_type(Inventor *v, Id composite, Word index)
{
    switch (word_of(v, composite, 0)) {
    case SpvOpTypeStruct: return word_of(v, composite, 2 + index);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeCooperativeMatrixKHR: return word_of(v, composite, 2);
    default: return 0;
    }
}

static Word part_count(Inventor *v, Id composite)
{
    switch (word_of(v, composite, 0)) {
    case SpvOpTypeStruct: return length_of(definition(v, composite)->inst) - 2;
    case SpvOpTypeArray: return word_of(v, word_of(v, composite, 3), 3);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: return word_of(v, composite, 3);
    default: return 1;
    }
}

static Id new_variable(Inventor *v, Word storage, Id type);

static Id new_constant(Inventor *v, Id type)
{
    SpvOp op = word_of(v, type, 0);
    Operands operands = {{type}, 1};

    if (!below(v, 4) || v->depth >= MAX_DEPTH)
        return below(v, 2) ? DECLARE(v, Undef, type) : DECLARE(v, ConstantNull, type);
    if (op == SpvOpTypeInt && !below(v, 4)) {
        Id global = new_variable(v, SpvStorageClassCrossWorkgroup, type);
        return DECLARE(v, SpecConstantOp, type, SpvOpConvertPtrToU, global);
    }
    if ((op == SpvOpTypeInt || op == SpvOpTypeFloat) && word_of(v, type, 2) <= 128) {
        for (Word bits = 0; bits < word_of(v, type, 2); bits += 32)
            put(&operands, some_number(v));
        return add(v, &v->globals, SpvOpConstant, operands.at, operands.count);
    }
    if (!part_type(v, type, 0) || part_count(v, type) > 5)
        return DECLARE(v, Undef, type);
    v->depth++;
    for (Word i = 0; i < part_count(v, type); i++)
        put(&operands, new_constant(v, part_type(v, type, i)));
    v->depth--;
    return add(v, &v->globals, SpvOpConstantComposite, operands.at, operands.count);
}

static Id new_variable(Inventor *v, Word storage, Id type)
{
    Draft *draft = storage == SpvStorageClassFunction ? here(v) : &v->globals;
    bool is_typed = below(v, 6);
    Operands operands = {{new_pointer(v, storage, is_typed ? type : 0), storage, type},
                         3 - is_typed};

    v->depth++;
    if (!below(v, 3))
        put(&operands, new_constant(v, type));
    v->depth--;
    return add(v, draft, is_typed ? SpvOpVariable : SpvOpUntypedVariableKHR, operands.at,
               operands.count);
}

/* LLVM's builder takes one path for a constant and another for the rest. */
static Id value_of_type(Inventor *v, Id type)
{
    Id value = any(v, is_value, type)->id;

    if (value && below(v, 2))
        return value;
    value = new_constant(v, type);
    return v->in_function && below(v, 2) ? PLACE(v, FreezeKHR, type, value) : value;
}

static Id some_value(Inventor *v)
{
    switch (below(v, 10)) {
    case 0: return constant(v, some_number(v));
    case 1: return value_of_type(v, new_pointer(v, some_storage(v), some_type(v)));
    case 2: return any(v, is_value, 0)->id;
    case 3:
    case 4:
    case 5: return value_of_type(v, some_type(v));
    default: return v->model ? v->model : value_of_type(v, some_type(v));
    }
}

/* ---- Any instruction, by the grammar */

Word invent_operand(Inventor *v, SpvOp op, OperandKind kind)
{
    if (kind == KIND_IdResultType)
        return below(v, 16) ? some_type(v) : any_made_by(v, SpvOpTypeVoid);
    if (kind == KIND_IdScope || kind == KIND_IdMemorySemantics)
        return constant(v, kind == KIND_IdScope ? below(v, 7) : some_number(v));
    if (operand_kinds[kind].enumerants.count)
        return some_token(v, &operand_kinds[kind].enumerants, 48)->value;
    if (!is_id_kind(kind))
        return some_number(v);
    if (!below(v, 12))
        return below(v, 2) ? below(v, v->bound)
                           : any_made_by(v, ONE_OF(v, SpvOpFunction, SpvOpLabel, SpvOpString));
    if (starts_with(find_instruction(op)->name, "OpType"))
        return below(v, 3) ? some_type(v) : constant(v, some_number(v));
    return some_value(v);
}

static void put_operands(Inventor *v, Operands *operands, SpvOp op, const Token *token,
                         unsigned first);

static void put_extended(Inventor *v, Operands *operands)
{
    ExtendedSet set = below(v, 8) ? ONE_OF(v, SET_OPENCL, SET_OPENCL, SET_GLSL) : SET_SHADER_DEBUG;
    const Token *token = some_token(v, &extended_sets[set].instructions, SIZE_MAX);
    Operands name = {};

    put_string(&name, extended_sets[set].name);
    put(operands, add(v, &v->globals, SpvOpExtInstImport, name.at, name.count));
    put(operands, token->value);
    put_operands(v, operands, SpvOpExtInst, token, 0);
}

static void put_operand(Inventor *v, Operands *operands, SpvOp op, OperandKind kind)
{
    static const char *const strings[] = {
        "",       "test",    "main",   "llvm.trap",
        "printf", "_Z3sinf", "\"\n\1", "kernel_arg_type.test.a<,>,"};

    if (kind == KIND_LiteralString) {
        put_string(operands, strings[below(v, LENGTH(strings))]);
    } else if (kind == KIND_LiteralSpecConstantOpInteger) {
        const Token *token = some_token(v, &core_instructions, 190);
        put(operands, token->value);
        put_operands(v, operands, op, token, 2);
    } else if (operand_kinds[kind].category == CATEGORY_Composite) {
        put_operand(v, operands, op,
                    kind == KIND_PairLiteralIntegerIdRef ? KIND_LiteralInteger : KIND_IdRef);
        put(operands,
            kind == KIND_PairIdRefLiteralInteger ? some_number(v) : any_made_by(v, SpvOpLabel));
    } else if (kind != KIND_IdResult) {
        Word word = invent_operand(v, op, kind);
        put(operands, word);
        if (operand_kinds[kind].enumerants.count)
            put_operands(v, operands, op, find_enumerant(kind, word), 0);
    }
}

static void put_operands(Inventor *v, Operands *operands, SpvOp op, const Token *token,
                         unsigned first)
{
    for (unsigned i = first; i < token->operand_count; i++) {
        OperandRule rule = token->operands[i];
        Word times = rule.quantity == ONE ? 1 : below(v, rule.quantity == OPTIONAL ? 2 : 4);
        if (!times)
            return;
        while (times--)
            put_operand(v, operands, op, rule.kind);
    }
}

static Id by_grammar(Inventor *v, Draft *draft, const Token *token)
{
    Operands operands = {};

    if (token->value == SpvOpExtInst) {
        put_operand(v, &operands, SpvOpExtInst, KIND_IdResultType);
        put_extended(v, &operands);
    } else {
        put_operands(v, &operands, token->value, token, 0);
    }
    return add(v, draft, token->value, operands.at, operands.count);
}

/* `kind` is that of the operand after the target. */
static void annotate(Inventor *v, SpvOp op, Id target, OperandKind kind)
{
    Operands operands = {{target}, 1};

    put_operand(v, &operands, op, kind);
    add(v, &v->globals, op, operands.at, operands.count);
}

static void decorate(Inventor *v, Id target)
{
    Id group;

    switch (below(v, 8)) {
    case 0: annotate(v, SpvOpName, target, KIND_LiteralString); break;
    case 1:
        group = add(v, &v->globals, SpvOpDecorationGroup, nullptr, 0);
        annotate(v, SpvOpDecorate, group, KIND_Decoration);
        if (below(v, 2))
            DECLARE(v, GroupDecorate, group, target);
        else
            DECLARE(v, GroupMemberDecorate, group, target, some_number(v));
        break;
    default: annotate(v, SpvOpDecorate, target, KIND_Decoration);
    }
}

/* ---- What takes several instructions that agree */

/* The reader drops some values that nothing uses, and their faults with them. */
static void use(Inventor *v, Id value)
{
    Id type = definition(v, value)->type;

    if (v->in_function && type && word_of(v, type, 0) != SpvOpTypeVoid &&
        word_of(v, value, 0) != SpvOpFunction && below(v, 4))
        PLACE(v, FreezeKHR, type, value);
}

static void bind_variable(Inventor *v, Id variable, Word storage)
{
    if (storage == SpvStorageClassFunction)
        return;
    DECLARE(v, Decorate, variable, SpvDecorationDescriptorSet, 0);
    DECLARE(v, Decorate, variable, SpvDecorationBinding, 0);
    if (storage == SpvStorageClassInput)
        DECLARE(v, Decorate, variable, SpvDecorationBuiltIn, 24 + below(v, 18));
}

static Id invent_chain(Inventor *v, Id base, Word storage, Id *type)
{
    bool is_typed = word_of(v, base, 0) == SpvOpVariable;
    bool has_element = !below(v, 3);
    Operands operands = {{0, *type}, 2 - is_typed};

    put(&operands, base);
    if (has_element)
        put(&operands, value_of_type(v, DECLARE(v, TypeInt, ONE_OF(v, 1, 32, 64, 128), 0)));
    while (part_type(v, *type, 0) && below(v, 4)) {
        Word index = below(v, part_count(v, *type));
        put(&operands, constant(v, index));
        *type = part_type(v, *type, index);
    }
    operands.at[0] = new_pointer(v, storage, is_typed ? *type : 0);
    SpvOp typed = has_element ? SpvOpPtrAccessChain : SpvOpInBoundsAccessChain;
    SpvOp untyped = has_element ? SpvOpUntypedPtrAccessChainKHR : SpvOpUntypedAccessChainKHR;
    return add(v, here(v), is_typed ? typed : untyped, operands.at, operands.count);
}

static Id invent_access(Inventor *v)
{
    Word storage = some_storage(v);
    Id type = !below(v, 3) ? new_struct(v) : some_type(v);
    Id variable = new_variable(v, storage, type);

    bind_variable(v, variable, storage);
    Id pointer = below(v, 3) ? invent_chain(v, variable, storage, &type) : variable;
    switch (below(v, 8)) {
    case 0: PLACE(v, Store, pointer, value_of_type(v, type)); break;
    case 1: PLACE(v, CopyMemory, new_variable(v, SpvStorageClassFunction, type), pointer); break;
    case 2: PLACE(v, ArrayLength, DECLARE(v, TypeInt, 32, 0), pointer, below(v, 2)); break;
    case 3:
        PLACE(v, AtomicExchange, type, pointer, constant(v, below(v, 5)),
              constant(v, some_number(v)), value_of_type(v, type));
        break;
    default: use(v, PLACE(v, Load, type, pointer));
    }
    return variable;
}

static Id invent_composite(Inventor *v)
{
    Id type = some_type(v);
    Word index = below(v, part_count(v, type));
    Id whole = value_of_type(v, type);
    Id part = PLACE(v, CompositeExtract, part_type(v, type, index), whole, index);

    return PLACE(v, CompositeInsert, type, part, whole, index);
}

/* Either a kernel, or a function and a call of it. */
static Id invent_function(Inventor *v)
{
    bool is_kernel = below(v, 2);
    Operands types = {{is_kernel ? add(v, &v->globals, SpvOpTypeVoid, nullptr, 0) : some_type(v)},
                      1};
    Operands call = {{types.at[0]}, 2};

    for (Word i = below(v, 4); i--;) {
        put(&types, below(v, 2) ? some_type(v) : new_pointer(v, some_storage(v), some_type(v)));
        put(&call, value_of_type(v, types.at[types.count - 1]));
    }
    Id type = add(v, &v->globals, SpvOpTypeFunction, types.at, types.count);
    size_t in_scope = v->defined;
    Id function = add(v, &v->functions, SpvOpFunction, WORDS(types.at[0], below(v, 4), type));
    for (size_t i = 1; i < types.count; i++) {
        Id parameter = add(v, &v->functions, SpvOpFunctionParameter, WORDS(types.at[i]));
        DECLARE(v, Decorate, parameter, SpvDecorationFuncParamAttr, below(v, 8));
        DECLARE(v, Decorate, parameter, SpvDecorationFuncParamAttr, below(v, 8));
        DECLARE(v, Decorate, parameter, SpvDecorationAlignment, some_number(v));
    }
    add(v, &v->functions, SpvOpLabel, nullptr, 0);
    add(v, &v->functions, SpvOpUnreachable, nullptr, 0);
    add(v, &v->functions, SpvOpFunctionEnd, nullptr, 0);
    v->defined = in_scope;

    if (is_kernel) {
        DECLARE(v, EntryPoint, SpvExecutionModelKernel, function, 'a' + below(v, 26));
        annotate(v, SpvOpExecutionMode, function, KIND_ExecutionMode);
    } else {
        call.at[1] = function;
        add(v, here(v), SpvOpFunctionCall, call.at, call.count);
    }
    return function;
}

/* A switch round one block or into it, and a phi where they meet. */
static Id invent_branches(Inventor *v)
{
    Id type = some_type(v);
    Id values[] = {value_of_type(v, type), value_of_type(v, type)};
    Id selector = constant(v, 0);
    Id head = v->bound;
    Id side = head + 1;
    Id join = head + 2;

    PLACE(v, Branch, head);
    add(v, &v->locals, SpvOpLabel, nullptr, 0);
    PLACE(v, Switch, selector, join, 1, side, below(v, 8), ONE_OF(v, head, side, join));
    add(v, &v->locals, SpvOpLabel, nullptr, 0);
    PLACE(v, Branch, join);
    add(v, &v->locals, SpvOpLabel, nullptr, 0);
    return PLACE(v, Phi, type, values[0], head, values[1], side);
}

static Id invent_global(Inventor *v)
{
    switch (below(v, 5)) {
    case 0: return new_variable(v, some_storage(v), some_type(v));
    case 1: return v->in_scope[below(v, v->defined)].id;
    case 2: return by_grammar(v, &v->globals, some_instruction_named(v, "OpConstant"));
    default: return by_grammar(v, &v->globals, find_instruction(SpvOpSpecConstantOp));
    }
}

static Id invent_local(Inventor *v)
{
    switch (below(v, 18)) {
    case 0:
    case 1: return invent_access(v);
    case 2: return invent_function(v);
    case 3: return invent_composite(v);
    case 4: return invent_branches(v);
    case 5:
    case 6:
    case 7:
    case 8: return by_grammar(v, &v->locals, find_instruction(SpvOpExtInst));
    default: return by_grammar(v, &v->locals, some_instruction_named(v, "Op"));
    }
}

void invent(Inventor *v)
{
    v->model = below(v, 2) ? value_of_type(v, new_type(v)) : some_value(v);
    Id result = v->in_function ? invent_local(v) : invent_global(v);
    use(v, result);
    while (result && !below(v, v->in_function ? 6 : 2))
        decorate(v, result);
}
