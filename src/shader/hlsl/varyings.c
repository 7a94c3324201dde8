/* An input or output must be numbers, or an array of them. One that has structures, bools or
 * vectors of one lane is split into such variables, at consecutive locations. The shader works on a
 * copy of the whole, which it fills when it starts, or writes out when it returns. */
#include "shader/hlsl/prepare.h"

#include "isel/annotations.h"
#include "isel/globals/symbols.h"

#define DECORATIONS "spirv.Decorations"

typedef Vec(LLVMValueRef) Places;

typedef struct Splitter {
    Arena *arena;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMValueRef whole, copy;
    bool is_input;
    Places places; /* the instructions before which values are moved */
    uint32_t location;
} Splitter;

static bool has_kind(LLVMTypeRef type, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(type) == kind;
}

static bool is_boolean(LLVMTypeRef type)
{
    type = has_kind(type, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type;
    return has_kind(type, LLVMIntegerTypeKind) && LLVMGetIntTypeWidth(type) == 1;
}

static bool has_one_lane(LLVMTypeRef type)
{
    return has_kind(type, LLVMVectorTypeKind) && LLVMGetVectorSize(type) == 1;
}

static bool must_split(LLVMTypeRef type)
{
    while (has_kind(type, LLVMArrayTypeKind))
        type = LLVMGetElementType(type);
    return (has_kind(type, LLVMStructTypeKind) && LLVMTypeIsSized(type)) || is_boolean(type) ||
           has_one_lane(type);
}

/* MAX_LOCATIONS unless that is the variable's only decoration. */
static uint32_t location_of(LLVMContextRef context, LLVMValueRef variable)
{
    LLVMValueRef list = attached_node(context, variable, DECORATIONS);
    LLVMValueRef first = metadata_operand(list, 0);

    if (metadata_integer(first, 0) != SpvDecorationLocation || metadata_operand(list, 1))
        return MAX_LOCATIONS;
    return (uint32_t)MIN(metadata_integer(first, 1), MAX_LOCATIONS);
}

static LLVMValueRef add_part(Splitter *p, LLVMTypeRef type)
{
    LLVMContextRef context = LLVMGetModuleContext(p->module);
    LLVMTypeRef word = LLVMInt32TypeInContext(context);
    LLVMMetadataRef numbers[] = {
        LLVMValueAsMetadata(LLVMConstInt(word, SpvDecorationLocation, false)),
        LLVMValueAsMetadata(LLVMConstInt(word, p->location, false))};
    LLVMMetadataRef decoration = LLVMMDNodeInContext2(context, numbers, LENGTH(numbers));
    LLVMValueRef part = LLVMAddGlobalInAddressSpace(
        p->module, type, arena_format(p->arena, "%s.%u", name_of(p->whole), p->location),
        p->is_input ? SPACE_INPUT : SPACE_OUTPUT);

    LLVMGlobalSetMetadata(part, LLVMGetMDKindIDInContext(context, DECORATIONS, strlen(DECORATIONS)),
                          LLVMMDNodeInContext2(context, &decoration, 1));
    p->location +=
        LLVMABISizeOfType(LLVMGetModuleDataLayout(p->module), type) > LOCATION_SIZE ? 2 : 1;
    return part;
}

static void connect_part(Splitter *p, LLVMTypeRef type, uint64_t offset)
{
    LLVMContextRef context = LLVMGetModuleContext(p->module);
    LLVMTypeRef word = LLVMInt32TypeInContext(context);
    LLVMTypeRef passed = !is_boolean(type) ? type
                         : has_kind(type, LLVMVectorTypeKind)
                             ? LLVMVectorType(word, LLVMGetVectorSize(type))
                             : word;
    LLVMValueRef index = LLVMConstInt(word, offset, false);
    LLVMValueRef member = LLVMConstGEP2(LLVMInt8TypeInContext(context), p->copy, &index, 1);
    LLVMValueRef part = add_part(p, passed);

    FOR_EACH (place, &p->places) {
        LLVMPositionBuilderBefore(p->builder, *place);
        LLVMValueRef value = LLVMBuildLoad2(p->builder, p->is_input ? passed : type,
                                            p->is_input ? part : member, "");
        if (passed != type)
            value = p->is_input ? LLVMBuildIsNotNull(p->builder, value, "")
                                : LLVMBuildZExt(p->builder, value, passed, "");
        LLVMBuildStore(p->builder, value, p->is_input ? member : part);
    }
}

/* A part at MAX_LOCATIONS is refused later, so this may stop there. */
static void connect_parts(Splitter *p, LLVMTypeRef type, uint64_t offset, unsigned depth)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(p->module);
    bool is_struct = has_kind(type, LLVMStructTypeKind);

    if (!LLVMABISizeOfType(layout, type))
        return;
    if ((!is_struct && !has_kind(type, LLVMArrayTypeKind)) || depth > MAX_NESTING) {
        connect_part(p, has_one_lane(type) ? LLVMGetElementType(type) : type, offset);
        return;
    }

    uint64_t count = is_struct ? LLVMCountStructElementTypes(type) : LLVMGetArrayLength2(type);
    for (unsigned i = 0; i < count && p->location <= MAX_LOCATIONS + 1; i++) {
        LLVMTypeRef member =
            is_struct ? LLVMStructGetTypeAtIndex(type, i) : LLVMGetElementType(type);
        uint64_t skipped = is_struct ? LLVMOffsetOfElement(layout, type, i)
                                     : i * LLVMABISizeOfType(layout, member);
        connect_parts(p, member, offset + skipped, depth + 1);
    }
}

/* The one function with instructions that use an address, or null. */
static LLVMValueRef only_user(LLVMValueRef address, LLVMValueRef known, unsigned depth)
{
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMValueRef function = known;
        if (LLVMIsAInstruction(user))
            function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
        else if (LLVMGetFirstUse(user))
            function = depth < MAX_NESTING ? only_user(user, known, depth + 1) : nullptr;
        if (known && function != known)
            return nullptr;
        known = function;
    }
    return known;
}

static void split(Splitter *p, LLVMValueRef entry)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(p->whole);

    p->is_input = LLVMGetPointerAddressSpace(LLVMTypeOf(p->whole)) == SPACE_INPUT;
    p->copy = LLVMAddGlobalInAddressSpace(p->module, type, "", SPACE_STATIC);
    LLVMSetInitializer(p->copy, LLVMGetUndef(type));
    LLVMReplaceAllUsesWith(p->whole, LLVMConstAddrSpaceCast(p->copy, LLVMTypeOf(p->whole)));
    FOR_EACH_IN_FUNCTION (inst, entry)
        if (p->is_input ? !p->places.count : LLVMIsAReturnInst(inst) != nullptr)
            PUSH(p->arena, &p->places, inst);
    p->builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(p->module));
    connect_parts(p, type, 0, 0);
    LLVMDisposeBuilder(p->builder);
}

void split_varyings(Arena *arena, LLVMModuleRef module)
{
    for (LLVMValueRef v = LLVMGetLastGlobal(module); v; v = LLVMGetPreviousGlobal(v)) {
        unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(v));
        if ((space != SPACE_INPUT && space != SPACE_OUTPUT) ||
            !must_split(LLVMGlobalGetValueType(v)))
            continue;

        Splitter splitter = {arena, module, .whole = v,
                             .location = location_of(LLVMGetModuleContext(module), v)};
        LLVMValueRef entry = only_user(v, nullptr, 0);
        if (entry && is_kernel(entry) && splitter.location < MAX_LOCATIONS)
            split(&splitter, entry);
    }
}
