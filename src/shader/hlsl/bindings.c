/* Finds the resources, and gives each its binding and a variable to stand for it. */
#include "shader/hlsl/prepare.h"

#include "isel/annotations.h"
#include "isel/globals/symbols.h"
#include "isel/handles.h"

#include <stdlib.h>

/* The operands of the calls that make handles. An implicit binding has its order and then its set
 * for the first two, and a counter has those two after its buffer's handle. */
enum { SET, BINDING, COUNT, INDEX, NAME, HANDLE_OPERANDS };

typedef struct Declaration {
    Resource *resource;
    LLVMTypeRef type;
    LLVMValueRef variable;
    bool is_implicit; /* the resource's binding is its order for now */
    uint32_t alias;   /* another with the same numbers; one more than the position */
} Declaration;

typedef struct Binder {
    Interface *interface;
    Arena *arena;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    Vec(Declaration) declarations;
    Map by_numbers[2]; /* explicit and implicit; one more than the position */
    Map by_variable;
    Vec(LLVMValueRef) indexing_calls;
} Binder;

static uint32_t number_at(LLVMValueRef call, unsigned index)
{
    return (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(call, index));
}

static bool has_constants(LLVMValueRef call, unsigned first, unsigned count)
{
    for (unsigned i = first; i < first + count; i++)
        if (!LLVMIsAConstantInt(LLVMGetOperand(call, i)))
            return false;
    return true;
}

static const char *text_of(Binder *b, LLVMValueRef pointer)
{
    LLVMValueRef variable = LLVMIsAGlobalVariable(strip_casts(pointer));
    LLVMValueRef value = variable ? LLVMGetInitializer(variable) : nullptr;
    size_t length = 0;
    const char *text = LLVMIsAConstantDataArray(value) && LLVMIsConstantString(value)
                           ? LLVMGetAsString(value, &length)
                           : "";

    return arena_string(b->arena, text, length);
}

static uint32_t checked_size(Binder *b, const Resource *resource, uint64_t size)
{
    if (size > INT32_MAX)
        fail(b->arena->failure, "the type of '%s' has 2 GiB or more, the limit for Vulkan",
             resource->name);
    return (uint32_t)size;
}

/* ---- What a resource holds */

static bool is_padding(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind &&
           strcmp(LLVMGetTargetExtTypeName(type), "spirv.Padding") == 0;
}

static void list_members(Binder *b, Resource *resource, LLVMTypeRef type)
{
    for (unsigned i = 0;
         LLVMGetTypeKind(type) == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++)
        if (!is_padding(LLVMStructGetTypeAtIndex(type, i)))
            PUSH(b->arena, &resource->members,
                 {nullptr, (uint32_t)LLVMOffsetOfElement(b->layout, type, i)});
}

static void describe_block(Binder *b, Resource *resource, LLVMTypeRef type, uint32_t step)
{
    resource->size =
        checked_size(b, resource, round_up(MAX(LLVMABISizeOfType(b->layout, type), 1), step));
    list_members(b, resource, type);
}

static void describe_buffer(Binder *b, Resource *resource, LLVMTypeRef handle)
{
    LLVMTypeRef contents = LLVMGetTargetExtTypeTypeParam(handle, 0);

    if (LLVMGetTargetExtTypeIntParam(handle, BUFFER_STORAGE) == SpvStorageClassUniform) {
        resource->kind = RESOURCE_UNIFORM_BUFFER;
        describe_block(b, resource, contents, 16);
        return;
    }
    resource->kind = RESOURCE_STORAGE_BUFFER;
    resource->stride = checked_size(b, resource, element_size_of(b->layout, handle));
    list_members(b, resource,
                 LLVMGetTypeKind(contents) == LLVMArrayTypeKind ? LLVMGetElementType(contents)
                                                                : contents);
}

/* As in Direct3D, a double takes two unsigned channels. */
static void describe_texels(Binder *b, Resource *resource, LLVMTypeRef handle)
{
    LLVMTypeRef channel = LLVMGetTargetExtTypeTypeParam(handle, 0);
    LLVMTypeKind kind = LLVMGetTypeKind(channel);
    Texel *texel = &resource->texel;

    resource->kind = LLVMGetTargetExtTypeIntParam(handle, TEXELS_SAMPLED) == 1
                         ? RESOURCE_UNIFORM_TEXEL_BUFFER
                         : RESOURCE_STORAGE_TEXEL_BUFFER;
    texel->bits =
        kind == LLVMDoubleTypeKind ? 32 : (uint32_t)LLVMSizeOfTypeInBits(b->layout, channel);
    texel->is_float = kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind;
    texel->is_signed = kind == LLVMIntegerTypeKind &&
                       strcmp(LLVMGetTargetExtTypeName(handle), "spirv.SignedImage") == 0;
    texel->format =
        find_enumerant(KIND_ImageFormat, LLVMGetTargetExtTypeIntParam(handle, TEXELS_FORMAT));
    if (!texel->format || (texel->bits != 16 && texel->bits != 32 && texel->bits != 64) ||
        !(texel->is_float || kind == LLVMDoubleTypeKind || kind == LLVMIntegerTypeKind))
        fail(b->arena->failure, "Vulkan has no typed buffer like '%s'; use a structured buffer",
             resource->name);
}

/* ---- Declarations */

static LLVMValueRef add_variable(Binder *b, Resource *resource, AddressSpace space)
{
    LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetModuleContext(b->module));
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(b->module, word, "", space);

    LLVMSetInitializer(variable, LLVMGetUndef(word));
    PUSH(b->arena, &b->interface->declared, resource);
    map_put(b->arena, &b->by_variable, pointer_key(variable), b->interface->declared.count);
    return variable;
}

/* Its position. Resources that share a binding are told apart by name and type. */
static uint32_t declare(Binder *b, Resource wanted, LLVMTypeRef type, bool is_implicit)
{
    Map *map = &b->by_numbers[is_implicit];
    uint64_t key = pair_key(wanted.set, wanted.binding);

    for (uint32_t i = map_get(map, key); i; i = b->declarations.at[i - 1].alias) {
        const Declaration *known = &b->declarations.at[i - 1];
        if (known->type == type && known->resource->count == wanted.count &&
            strcmp(known->resource->name, wanted.name) == 0)
            return i - 1;
    }

    Resource *resource = arena_copy(b->arena, &wanted, sizeof wanted);
    (is_buffer_handle(type) ? describe_buffer : describe_texels)(b, resource, type);
    PUSH(b->arena, &b->declarations,
         {resource, type, add_variable(b, resource, SPACE_STORAGE_BUFFER), is_implicit,
          map_get(map, key)});
    map_put(b->arena, map, key, b->declarations.count);
    return b->declarations.count - 1;
}

/* The resource of a call that has been bound, or null. */
static Resource *resource_of(const Binder *b, LLVMValueRef call)
{
    uint32_t position =
        calls(call, MAKES_HANDLE)
            ? map_get(&b->by_variable, pointer_key(strip_casts(LLVMGetOperand(call, NAME))))
            : 0;
    return position ? b->interface->declared.at[position - 1] : nullptr;
}

static void bind_call(Binder *b, LLVMValueRef call, Resource wanted, bool is_implicit)
{
    uint32_t position = declare(b, wanted, LLVMTypeOf(call), is_implicit);

    if (wanted.count && !LLVMIsAConstant(LLVMGetOperand(call, INDEX)))
        PUSH(b->arena, &b->indexing_calls, call);
    LLVMSetOperand(call, NAME,
                   LLVMConstAddrSpaceCast(b->declarations.at[position].variable,
                                          LLVMTypeOf(LLVMGetOperand(call, NAME))));
}

static void bind_handle(Binder *b, LLVMValueRef call)
{
    bool is_implicit = calls(call, MAKES_HANDLE "implicit");

    if (!has_constants(call, SET, 3))
        return;

    uint32_t count = number_at(call, COUNT);
    bind_call(b, call,
              (Resource){text_of(b, LLVMGetOperand(call, NAME)),
                         .set = number_at(call, is_implicit),
                         .binding = number_at(call, !is_implicit),
                         .count = count == 1 ? 0
                                  : count    ? count
                                             : UNBOUNDED},
              is_implicit);
}

/* A counter becomes a buffer like any other, with its buffer's index into an array. */
static void bind_counter(Binder *b, LLVMValueRef call)
{
    bool is_implicit = calls(call, MAKES_COUNTER "implicit");
    LLVMValueRef owner = LLVMGetOperand(call, 0);
    const Resource *buffer = resource_of(b, owner);
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef operands[HANDLE_OPERANDS];

    if (!buffer || !has_constants(call, 1, 2))
        return;
    for (unsigned i = 0; i < HANDLE_OPERANDS; i++)
        operands[i] = LLVMGetOperand(owner, i);

    LLVMValueRef maker = LLVMGetIntrinsicDeclaration(
        b->module, LLVMGetIntrinsicID(LLVMGetCalledValue(owner)), &type, 1);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(b->module));
    LLVMPositionBuilderBefore(builder, call);
    LLVMValueRef handle = LLVMBuildCall2(builder, LLVMGlobalGetValueType(maker), maker, operands,
                                         HANDLE_OPERANDS, "");
    LLVMDisposeBuilder(builder);

    bind_call(b, handle,
              (Resource){arena_format(b->arena, "%s.counter", buffer->name),
                         .set = number_at(call, 1 + is_implicit),
                         .binding = number_at(call, 1 + !is_implicit), .count = buffer->count,
                         .is_restrict = true},
              is_implicit);
    LLVMReplaceAllUsesWith(call, handle);
    LLVMInstructionEraseFromParent(call);
}

/* What is left unbound is refused if it is selected. */
static void bind_calls(Binder *b)
{
    Vec(LLVMValueRef) counters = {};

    FOR_EACH_IN_MODULE (inst, b->module) {

        if (!LLVMIsAIntrinsicInst(inst) ||
            !(is_buffer_handle(LLVMTypeOf(inst)) || is_texel_handle(LLVMTypeOf(inst))))
            continue;
        if (calls(inst, MAKES_HANDLE))
            bind_handle(b, inst);
        else if (calls(inst, MAKES_COUNTER))
            PUSH(b->arena, &counters, inst);
    }
    FOR_EACH (counter, &counters)
        bind_counter(b, *counter);
}

static void mark_non_uniform_arrays(Binder *b)
{
    Map differing = {};

    if (b->indexing_calls.count)
        find_non_uniform_values(b->arena, b->module, &differing);
    FOR_EACH (call, &b->indexing_calls)
        if (map_get(&differing, pointer_key(LLVMGetOperand(*call, INDEX))))
            resource_of(b, *call)->is_non_uniform = true;
}

static int by_order(const void *left, const void *right)
{
    uint32_t first = ((const Declaration *)left)->resource->binding;
    uint32_t second = ((const Declaration *)right)->resource->binding;

    return (first > second) - (first < second);
}

/* In order of declaration, each takes the lowest free binding of its set, as in llc. */
static void assign_implicit_bindings(Binder *b)
{
    Map next_free = {};

    if (b->declarations.count)
        qsort(b->declarations.at, b->declarations.count, sizeof(Declaration), by_order);
    FOR_EACH (declaration, &b->declarations) {
        Resource *resource = declaration->resource;
        if (!declaration->is_implicit)
            continue;
        resource->binding = map_get(&next_free, resource->set);
        while (map_get(&b->by_numbers[0], pair_key(resource->set, resource->binding)))
            resource->binding++;
        map_put(b->arena, &next_free, resource->set, resource->binding + 1);
    }
}

/* ---- Constant buffers and push constants */

/* Nothing reads a cbuffer's handle, so the stores go. Returns the call that made it, or null. */
static LLVMValueRef take_handle(Binder *b, LLVMValueRef holder)
{
    Vec(LLVMValueRef) stores = {};
    LLVMValueRef call = nullptr;
    bool is_read = false;

    for (LLVMUseRef use = LLVMGetFirstUse(holder); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) && resource_of(b, LLVMGetOperand(user, 0)))
            PUSH(b->arena, &stores, user);
        else
            is_read = true;
    }
    FOR_EACH (store, &stores) {
        call = LLVMGetOperand(*store, 0);
        if (!is_read)
            LLVMInstructionEraseFromParent(*store);
    }
    return call;
}

/* The padding that clang puts between members follows HLSL's rules, in which three lanes take the
 * room of three. No address arithmetic leads from one member to another, so those can be kept. */
static void place_members(Binder *b, Resource *resource, LLVMTypeRef layout)
{
    Member *member = resource->members.at;
    uint64_t end = 0;

    for (unsigned i = 0; i < LLVMCountStructElementTypes(layout); i++) {
        LLVMTypeRef type = LLVMStructGetTypeAtIndex(layout, i);
        if (!is_padding(type))
            member++->offset = (uint32_t)end;
        end += LLVMStoreSizeOfType(b->layout, type);
    }
    resource->size = (uint32_t)round_up(MAX(end, 1), 16);
}

/* The node lists the variable that holds the handle, and then one for each member. */
static void bind_cbuffer(Binder *b, LLVMValueRef node)
{
    LLVMValueRef holder = LLVMIsAGlobalVariable(metadata_operand(node, 0));
    LLVMValueRef call = holder ? take_handle(b, holder) : nullptr;
    Resource *resource = call ? resource_of(b, call) : nullptr;

    if (!resource || resource->kind != RESOURCE_UNIFORM_BUFFER || !resource->members.count)
        return;
    place_members(b, resource, LLVMGetTargetExtTypeTypeParam(LLVMTypeOf(call), 0));
    for (uint32_t i = 0; i < resource->members.count; i++) {
        LLVMValueRef variable = LLVMIsAGlobalVariable(metadata_operand(node, i + 1));
        if (!variable || map_get(&b->by_variable, pointer_key(variable)))
            continue;

        LLVMContextRef context = LLVMGetModuleContext(b->module);
        LLVMValueRef offset =
            LLVMConstInt(LLVMInt32TypeInContext(context), resource->members.at[i].offset, false);
        LLVMValueRef start =
            LLVMConstPointerCast(strip_casts(LLVMGetOperand(call, NAME)), LLVMTypeOf(variable));
        resource->members.at[i].name = copy_name(b->arena, variable);
        LLVMReplaceAllUsesWith(variable,
                               LLVMConstGEP2(LLVMInt8TypeInContext(context), start, &offset, 1));
    }
}

static void bind_cbuffers(Binder *b)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(b->module, "hlsl.cbs");
    LLVMValueRef *nodes = NEW(b->arena, LLVMValueRef, count + 1);

    LLVMGetNamedMetadataOperands(b->module, "hlsl.cbs", nodes);
    for (unsigned i = 0; i < count; i++)
        bind_cbuffer(b, nodes[i]);
}

static void bind_push_constants(Binder *b, LLVMValueRef variable)
{
    Resource *resource = NEW(b->arena, Resource, 1);

    *resource = (Resource){copy_name(b->arena, variable), RESOURCE_PUSH_CONSTANTS};
    describe_block(b, resource, LLVMGlobalGetValueType(variable), sizeof(Word));
    LLVMReplaceAllUsesWith(variable, add_variable(b, resource, SPACE_PUSH_CONSTANT));
}

void bind_resources(Interface *interface, LLVMModuleRef module)
{
    Binder b = {interface, interface->arena, module, LLVMGetModuleDataLayout(module)};
    LLVMValueRef variable = LLVMGetFirstGlobal(module);

    for (LLVMValueRef v = variable; v; v = LLVMGetNextGlobal(v))
        interface->first_declared++;
    for (uint32_t i = 0; i < interface->first_declared; i++, variable = LLVMGetNextGlobal(variable))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == SPACE_PUSH_CONSTANT &&
            LLVMTypeIsSized(LLVMGlobalGetValueType(variable)))
            bind_push_constants(&b, variable);
    bind_calls(&b);
    mark_non_uniform_arrays(&b);
    bind_cbuffers(&b);
    assign_implicit_bindings(&b);
}
