/* Unoptimised HLSL passes every binding and handle through a chain of variables. This takes loads
 * to the values that were stored, so that bindings are constants, an access names its one buffer,
 * and the handles that nothing uses are gone. Tracing deals with whatever stays in memory. */
#include "shader/hlsl/prepare.h"

typedef Vec(LLVMValueRef) Instructions;

/* A place in a variable whose address goes nowhere. */
typedef struct Cell {
    Instructions stores;
    uint32_t load_count;
    bool is_local;
    LLVMValueRef latest_store;
    bool is_examined;
    LLVMValueRef only_store; /* if any others store poison or the same constant */
} Cell;

typedef struct Use {
    LLVMValueRef user;
    uint64_t offset;
} Use;

typedef struct Forwarder {
    Arena *arena;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    Vec(Cell) cells;
    Map cell_of_access, cell_at_offset; /* one more than the position */
    Vec(Use) addresses, accesses;       /* of the variable in hand */
    Instructions loads, doomed;
    Map erased;
} Forwarder;

static Cell *cell_of(const Forwarder *f, LLVMValueRef access)
{
    uint32_t position = map_get(&f->cell_of_access, pointer_key(access));
    return position ? &f->cells.at[position - 1] : nullptr;
}

/* ---- Finding cells */

static bool add_use(Forwarder *f, Use address, LLVMValueRef user)
{
    LLVMOpcode opcode = operation_of(user);

    if (opcode == LLVMGetElementPtr) {
        Step step = step_of(f->layout, user);
        PUSH(f->arena, &f->addresses, {user, address.offset + step.offset});
        return !step.strides;
    }
    if (opcode != LLVMLoad && opcode != LLVMStore)
        return calls(user, "llvm.lifetime.");
    PUSH(f->arena, &f->accesses, {user, address.offset});
    return !LLVMGetVolatile(user) &&
           (opcode == LLVMLoad || LLVMGetOperand(user, 0) != address.user);
}

/* False if the address is used for anything else. */
static bool list_accesses(Forwarder *f, LLVMValueRef variable)
{
    f->addresses.count = f->accesses.count = 0;
    PUSH(f->arena, &f->addresses, {variable});
    for (uint32_t i = 0; i < f->addresses.count; i++)
        for (LLVMUseRef use = LLVMGetFirstUse(f->addresses.at[i].user); use;
             use = LLVMGetNextUse(use))
            if (!add_use(f, f->addresses.at[i], LLVMGetUser(use)))
                return false;
    return true;
}

/* Accesses at different offsets must not overlap. */
static bool has_distinct_cells(const Forwarder *f)
{
    bool has_one = true;
    bool has_only_handles = true;

    FOR_EACH (access, &f->accesses) {
        LLVMValueRef user = access->user;
        LLVMTypeRef type = LLVMTypeOf(LLVMIsALoadInst(user) ? user : LLVMGetOperand(user, 0));
        has_one &= !access->offset;
        has_only_handles &= LLVMGetTypeKind(type) == LLVMTargetExtTypeKind &&
                            LLVMABISizeOfType(f->layout, type) == LLVMPointerSize(f->layout) &&
                            access->offset % LLVMPointerSize(f->layout) == 0;
    }
    return has_one || has_only_handles;
}

static void find_cells(Forwarder *f, LLVMValueRef variable)
{
    if (!list_accesses(f, variable) || !has_distinct_cells(f))
        return;
    map_clear(&f->cell_at_offset);
    FOR_EACH (access, &f->accesses) {
        uint32_t position = map_get(&f->cell_at_offset, access->offset);
        if (!position) {
            PUSH(f->arena, &f->cells, {.is_local = LLVMIsAAllocaInst(variable) != nullptr});
            map_put(f->arena, &f->cell_at_offset, access->offset, position = f->cells.count);
        }
        map_put(f->arena, &f->cell_of_access, pointer_key(access->user), position);
        if (LLVMIsALoadInst(access->user))
            f->cells.at[position - 1].load_count++;
        else
            PUSH(f->arena, &f->cells.at[position - 1].stores, access->user);
    }
}

/* ---- Forwarding */

static bool makes_handle(LLVMValueRef value)
{
    return calls(value, MAKES_HANDLE) || calls(value, MAKES_COUNTER);
}

/* A handle that is made from constants is as good as one: it can be made again anywhere. */
static bool are_same_constant(LLVMValueRef one, LLVMValueRef other, bool may_be_counter)
{
    if (LLVMIsAConstant(one))
        return one == other;
    if (!LLVMIsACallInst(other) ||
        !(calls(one, MAKES_HANDLE) || (may_be_counter && calls(one, MAKES_COUNTER))) ||
        LLVMGetCalledValue(one) != LLVMGetCalledValue(other))
        return false;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(one); i++)
        if (!are_same_constant(LLVMGetOperand(one, i), LLVMGetOperand(other, i), false))
            return false;
    return true;
}

static LLVMValueRef make_again(Forwarder *f, LLVMValueRef constant)
{
    if (LLVMIsAConstant(constant))
        return constant;

    LLVMValueRef copy = LLVMInstructionClone(constant);
    LLVMSetOperand(copy, 0, make_again(f, LLVMGetOperand(constant, 0)));
    LLVMInsertIntoBuilder(f->builder, copy);
    return copy;
}

static LLVMValueRef find_only_store(const Cell *cell)
{
    LLVMValueRef only = nullptr;

    FOR_EACH (store, &cell->stores) {
        LLVMValueRef value = LLVMGetOperand(*store, 0);
        if (LLVMIsUndef(value))
            continue;
        if (only && !are_same_constant(LLVMGetOperand(only, 0), value, true))
            return nullptr;
        only = *store;
    }
    return only;
}

static bool is_in_first_block(LLVMValueRef inst)
{
    return !LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(inst));
}

static void replace_load(Forwarder *f, LLVMValueRef load, LLVMValueRef value)
{
    LLVMReplaceAllUsesWith(load, value);
    PUSH(f->arena, &f->doomed, load);
}

static void forward_within_block(Forwarder *f, LLVMValueRef access, Cell *cell)
{
    LLVMValueRef store = cell->latest_store;
    LLVMValueRef value = store ? LLVMGetOperand(store, 0) : nullptr;

    if (LLVMIsAStoreInst(access))
        cell->latest_store = cell->is_local ? access : nullptr;
    else if (store && LLVMGetInstructionParent(store) == LLVMGetInstructionParent(access) &&
             LLVMTypeOf(value) == LLVMTypeOf(access) && value != access)
        replace_load(f, access, value);
    else
        PUSH(f->arena, &f->loads, access);
}

/* Before its one store a cell is undefined, so it may as well hold the value. */
static void forward_only_value(Forwarder *f, LLVMValueRef load)
{
    Cell *cell = cell_of(f, load);

    if (!cell->is_examined)
        cell->only_store = find_only_store(cell);
    cell->is_examined = true;

    LLVMValueRef value = cell->only_store ? LLVMGetOperand(cell->only_store, 0) : nullptr;
    if (!value || LLVMTypeOf(value) != LLVMTypeOf(load))
        return;
    if (are_same_constant(value, value, true)) {
        LLVMPositionBuilderBefore(f->builder, load);
        replace_load(f, load, make_again(f, value));
    } else if (cell->is_local &&
               (LLVMIsAArgument(value) || (is_in_first_block(value) && !is_in_first_block(load)))) {
        replace_load(f, load, value);
    }
}

/* ---- Cleaning up */

static void doom_stores_if_unread(Forwarder *f, const Cell *cell)
{
    if (!cell->load_count)
        FOR_EACH (store, &cell->stores)
            PUSH(f->arena, &f->doomed, *store);
}

static void erase_if_unused(Forwarder *f, LLVMValueRef inst)
{
    if (map_get(&f->erased, pointer_key(inst)) || LLVMGetFirstUse(inst))
        return;

    Cell *cell = cell_of(f, inst);
    if (!cell && !LLVMIsAAllocaInst(inst) && !LLVMIsAGetElementPtrInst(inst) && !makes_handle(inst))
        return;
    if (cell && LLVMIsALoadInst(inst)) {
        cell->load_count--;
        doom_stores_if_unread(f, cell);
    }
    for (int i = 0; i < LLVMGetNumOperands(inst); i++)
        if (LLVMIsAInstruction(LLVMGetOperand(inst, (unsigned)i)))
            PUSH(f->arena, &f->doomed, LLVMGetOperand(inst, (unsigned)i));
    map_put(f->arena, &f->erased, pointer_key(inst), 1);
    LLVMInstructionEraseFromParent(inst);
}

static void forward_once(Forwarder *f, LLVMModuleRef module)
{
    f->cells.count = f->loads.count = 0;
    map_clear(&f->cell_of_access);
    map_clear(&f->erased);
    for (LLVMValueRef v = LLVMGetFirstGlobal(module); v; v = LLVMGetNextGlobal(v))
        if (LLVMGetLinkage(v) == LLVMInternalLinkage && LLVMIsUndef(LLVMGetInitializer(v)))
            find_cells(f, v);
    FOR_EACH_IN_MODULE (inst, module) {
        if (LLVMIsAAllocaInst(inst))
            find_cells(f, inst);
        else if (cell_of(f, inst))
            forward_within_block(f, inst, cell_of(f, inst));
        else if (makes_handle(inst))
            PUSH(f->arena, &f->doomed, inst);
    }
    FOR_EACH (load, &f->loads)
        forward_only_value(f, *load);
    FOR_EACH (cell, &f->cells)
        doom_stores_if_unread(f, cell);
    while (f->doomed.count)
        erase_if_unused(f, f->doomed.at[--f->doomed.count]);
}

void forward_stored_values(Arena *arena, LLVMModuleRef module)
{
    Forwarder f = {arena, LLVMGetModuleDataLayout(module),
                   LLVMCreateBuilderInContext(LLVMGetModuleContext(module))};

    /* First for the variables that hold `this`, and then for the objects that they pointed to. */
    forward_once(&f, module);
    forward_once(&f, module);
    LLVMDisposeBuilder(f.builder);
}
