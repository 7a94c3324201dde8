/* Variables, and where their values are. A value that cannot be told is said to be undefined. */
#include "input/walk.h"
#include "isel/debug/describe.h"

#include <stdlib.h>

/* Operands of a variable. */
enum { SCOPE, NAME, FILE_OF, TYPE, LINKAGE_NAME };
enum { MAX_OPERATIONS = 32, MAX_USES_SEARCHED = 32 };

/* The first six operands of a local or global variable. */
static void put_variable(Debug *d, Word *operands, Node variable)
{
    operands[0] = name_id(d, variable, NAME);
    operands[1] = describe_type(d, metadata_operand(variable, TYPE));
    operands[2] = source_id(d, metadata_operand(variable, FILE_OF));
    operands[3] = literal(d, LLVMDIVariableGetLine(metadata_of(variable)));
    operands[4] = literal(d, 0);
    operands[5] = describe_scope(d, metadata_operand(variable, SCOPE));
}

static Id describe_local(Debug *d, Node variable)
{
    Id id = map_get(&d->locals, pointer_key(variable));
    if (id)
        return id;

    Word argument = number_of(print_node(d, variable), "arg");
    Word operands[8] = {[6] = literal(d, DEBUG(FlagIsLocal)), literal(d, argument)};
    put_variable(d, operands, variable);
    id = describe_with(d, DEBUG(DebugLocalVariable), operands, argument ? 8 : 7);
    map_put(d->s->arena, &d->locals, pointer_key(variable), id);
    return id;
}

/* Moves past one operation and its arguments. Returns 0 for one that the sets lack. */
static Id describe_operation(Debug *d, const char **text)
{
    static const char *const names[] = {
        [DEBUG(Deref)] = "DW_OP_deref",        [DEBUG(Plus)] = "DW_OP_plus",
        [DEBUG(Minus)] = "DW_OP_minus",        [DEBUG(PlusUconst)] = "DW_OP_plus_uconst",
        [DEBUG(BitPiece)] = "DW_OP_bit_piece", [DEBUG(Swap)] = "DW_OP_swap",
        [DEBUG(Xderef)] = "DW_OP_xderef",      [DEBUG(StackValue)] = "DW_OP_stack_value",
        [DEBUG(Constu)] = "DW_OP_constu",      [DEBUG(Fragment)] = "DW_OP_LLVM_fragment",
    };
    size_t length = strcspn(*text, ",)");
    Word operands[3] = {};
    size_t count = 1;

    while (strlen(names[*operands]) != length || !starts_with(*text, names[*operands]))
        if (++*operands == LENGTH(names))
            return 0;
    *operands = literal(d, *operands);
    for (*text += length; **text == ',' && (*text)[2] != 'D' && count < LENGTH(operands);) {
        char *end;
        unsigned long long argument = strtoull(*text + 1, &end, 10);
        if (argument > UINT32_MAX)
            return 0;
        operands[count++] = literal(d, (Word)argument);
        *text = end;
    }
    return describe_with(d, DEBUG(DebugOperation), operands, count);
}

/* Returns 0 for an expression that cannot be told. */
static Id describe_expression(Debug *d, LLVMMetadataRef expression, bool is_indirect)
{
    uint64_t key = pointer_key(expression) | is_indirect;
    Id id = map_get(&d->locals, key);
    if (id)
        return id;

    const char *text = strchr(print_node(d, node_of(d, expression)), '(') + 1;
    Word operations[MAX_OPERATIONS];
    size_t count = 0;

    if (is_indirect)
        operations[count++] = DESCRIBE(d, Operation, literal(d, DEBUG(Deref)));
    for (; *text != ')'; text += strspn(text, ", ")) {
        if (count == MAX_OPERATIONS || !(operations[count++] = describe_operation(d, &text)))
            return 0;
        /* clang's "constu N, swap, xderef" only names the address space, which an id has. */
        if (count >= 3 && starts_with(text - strlen("swap, DW_OP_xderef"), "swap, DW_OP_xderef"))
            count -= 3;
    }
    id = describe_with(d, DEBUG(DebugExpression), operations, count);
    map_put(d->s->arena, &d->locals, key, id);
    return id;
}

/* LLVM lets a record name a value that does not dominate it. */
static bool is_known_to_dominate(LLVMValueRef value, LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef home = LLVMGetInstructionParent(value);
    LLVMUseRef use = LLVMGetFirstUse(value);

    if (home == block || !LLVMGetPreviousBasicBlock(home))
        return true;
    for (unsigned i = 0; use && i < MAX_USES_SEARCHED; i++, use = LLVMGetNextUse(use))
        if (!LLVMIsAPHINode(LLVMGetUser(use)) &&
            LLVMGetInstructionParent(LLVMGetUser(use)) == block)
            return true;
    return false;
}

/* Only of types that ask for no capability beyond the code's own. */
static Id constant_value(Debug *d, LLVMValueRef value)
{
    Isel *s = d->s;
    LLVMTypeRef type = LLVMTypeOf(value);

    if (LLVMIsAConstantFP(value) && LLVMGetTypeKind(type) == LLVMFloatTypeKind)
        return constant_id(s->pool, float_type_id(s->pool, 32),
                           LLVMConstIntGetZExtValue(LLVMConstBitCast(value, s->i32->llvm)));
    if (!LLVMIsAConstantInt(value) || LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return 0;
    if (LLVMGetIntTypeWidth(type) <= 32)
        return u32_id(s->pool, (Word)LLVMConstIntGetZExtValue(value));
    if (type == s->size_type->llvm && !s->vulkan)
        return constant_id(s->pool, s->size_type->id, LLVMConstIntGetZExtValue(value));
    return 0;
}

/* The id that holds the value at `inst`, or 0. A shader's pointers and handles have none. */
static Id value_at(Debug *d, LLVMValueRef value, LLVMValueRef inst)
{
    const Value *found = value ? find_value(&d->s->values, value) : nullptr;

    if (!found)
        return value ? constant_value(d, value) : 0;
    if (found->type->form != LEGAL || found->type->kind == VOID ||
        (d->s->vulkan && found->type->kind != INTEGER && found->type->kind != FLOAT) ||
        (LLVMIsAInstruction(value) && !is_known_to_dominate(value, LLVMGetInstructionParent(inst))))
        return 0;
    return found->id;
}

static bool is_variable(Debug *d, Id id)
{
    const Words *variables = &d->s->b->variables;

    FOR_EACH_INSTRUCTION (inst, variables->at + d->variables_seen,
                          variables->count - d->variables_seen)
        map_put(d->s->arena, &d->variables, inst[2], opcode_of(inst) == SpvOpVariable);
    d->variables_seen = variables->count;
    return map_get(&d->variables, id);
}

static void emit_record(Debug *d, LLVMDbgRecordRef record, Id value, bool is_address)
{
    bool declares = is_address && d->s->b->variables.count && is_variable(d, value);
    Id variable = describe_local(d, node_of(d, LLVMDbgVariableRecordGetVariable(record)));
    Id expression =
        describe_expression(d, LLVMDbgVariableRecordGetExpression(record), is_address && !declares);

    enter_scope(d, LLVMDbgRecordGetDebugLoc(record));
    if (!expression || !value)
        ANNOUNCE(d, Value, variable, undef_id(d->s->pool, d->s->i32->id),
                 expression ? expression : describe_with(d, DEBUG(DebugExpression), nullptr, 0));
    else if (declares)
        ANNOUNCE(d, Declare, variable, value, expression);
    else
        ANNOUNCE(d, Value, variable, value, expression);
}

/* A shader's memory is laid out again later, so there a variable is followed by its stores. */
void find_stored_variables(Debug *d, LLVMValueRef function)
{
    map_clear(&d->variables);
    map_clear(&d->stored_records);
    d->variables_seen = d->records.count = 0;
    if (!d->s->vulkan)
        return;
    FOR_EACH_IN_FUNCTION (inst, function) {
        for (LLVMDbgRecordRef r = LLVMGetFirstDbgRecord(inst); r; r = LLVMGetNextDbgRecord(r)) {
            if (LLVMDbgRecordGetKind(r) != LLVMDbgRecordDeclare)
                continue;
            PUSH(d->s->arena, &d->records, r);
            map_put(d->s->arena, &d->stored_records,
                    pointer_key(LLVMDbgVariableRecordGetValue(r, 0)), d->records.count);
        }
    }
}

static void follow_store(Debug *d, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    LLVMValueRef address = LLVMGetOperand(store, 1);
    uint32_t position = map_get(&d->stored_records, pointer_key(address));
    bool is_whole =
        LLVMIsAAllocaInst(address) && LLVMGetAllocatedType(address) == LLVMTypeOf(value);

    if (position)
        emit_record(d, d->records.at[position - 1], is_whole ? value_at(d, value, store) : 0,
                    false);
}

void emit_variable_records(Debug *d, LLVMValueRef inst)
{
    for (LLVMDbgRecordRef r = LLVMGetFirstDbgRecord(inst); r; r = LLVMGetNextDbgRecord(r)) {
        LLVMDbgRecordKind kind = LLVMDbgRecordGetKind(r);
        if (kind == LLVMDbgRecordLabel || (kind == LLVMDbgRecordDeclare && d->s->vulkan))
            continue;
        /* An expression that can be told has one value at most; others may have none. */
        bool has_value = describe_expression(d, LLVMDbgVariableRecordGetExpression(r), false);
        emit_record(d, r, has_value ? value_at(d, LLVMDbgVariableRecordGetValue(r, 0), inst) : 0,
                    kind == LLVMDbgRecordDeclare);
    }
    if (d->records.count && LLVMIsAStoreInst(inst))
        follow_store(d, inst);
}

void describe_global_variable(Isel *s, LLVMValueRef global)
{
    if (s->target->debug_info < DEBUG_OPENCL || s->vulkan)
        return;
    Node attached = find_metadata(s, global, "dbg");
    if (!is_node(attached, LLVMDIGlobalVariableExpressionMetadataKind))
        return;

    Debug *d = debug_of(s);
    Node variable = metadata_operand(attached, 0);
    bool is_internal = starts_with(field_of(print_node(d, variable), "isLocal"), "true");
    Id expression = describe_expression(
        d, LLVMDIGlobalVariableExpressionGetExpression(metadata_of(attached)), false);
    /* The optimiser may have split the variable, or changed what it holds. */
    bool is_whole = expression == describe_with(d, DEBUG(DebugExpression), nullptr, 0);
    Word operands[9];

    put_variable(d, operands, variable);
    operands[6] =
        name_id(d, variable, metadata_operand(variable, LINKAGE_NAME) ? LINKAGE_NAME : NAME);
    operands[7] = is_whole && !s->pool->untyped_pointers ? SELF : describe_nothing(d);
    operands[8] = literal(d, DEBUG(FlagIsDefinition) | (is_internal ? DEBUG(FlagIsLocal) : 0));
    announce(d, DEBUG(DebugGlobalVariable), operands, LENGTH(operands));
}
