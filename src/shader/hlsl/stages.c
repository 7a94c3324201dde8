/* What differs between the stages: their inputs and outputs, and what each may do. */
#include "shader/lowering.h"

const char *const stage_names[STAGE_COUNT] = {"compute", "vertex", "pixel"};

enum {
    COMPUTE = 1 << STAGE_COMPUTE,
    VERTEX = 1 << STAGE_VERTEX,
    PIXEL = 1 << STAGE_PIXEL,
    ALL = 7
};

typedef struct BuiltInRow {
    SpvBuiltIn built_in;
    uint8_t readers, writers;
    const char *type; /* clang keeps a bool in a uint */
} BuiltInRow;

static const BuiltInRow built_ins[] = {
    {SpvBuiltInNumWorkgroups, COMPUTE, 0, "uint3"},
    {SpvBuiltInWorkgroupId, COMPUTE, 0, "uint3"},
    {SpvBuiltInLocalInvocationId, COMPUTE, 0, "uint3"},
    {SpvBuiltInGlobalInvocationId, COMPUTE, 0, "uint3"},
    {SpvBuiltInLocalInvocationIndex, COMPUTE, 0, "uint"},
    {SpvBuiltInNumSubgroups, COMPUTE, 0, "uint"},
    {SpvBuiltInSubgroupId, COMPUTE, 0, "uint"},
    {SpvBuiltInSubgroupSize, ALL, 0, "uint"},
    {SpvBuiltInSubgroupLocalInvocationId, ALL, 0, "uint"},
    {SpvBuiltInSubgroupEqMask, ALL, 0, "uint4"},
    {SpvBuiltInSubgroupGeMask, ALL, 0, "uint4"},
    {SpvBuiltInSubgroupGtMask, ALL, 0, "uint4"},
    {SpvBuiltInSubgroupLeMask, ALL, 0, "uint4"},
    {SpvBuiltInSubgroupLtMask, ALL, 0, "uint4"},
    {SpvBuiltInDeviceIndex, ALL, 0, "uint"},
    {SpvBuiltInViewIndex, VERTEX | PIXEL, 0, "uint"},
    {SpvBuiltInVertexIndex, VERTEX, 0, "uint"},
    {SpvBuiltInInstanceIndex, VERTEX, 0, "uint"},
    {SpvBuiltInBaseVertex, VERTEX, 0, "uint"},
    {SpvBuiltInBaseInstance, VERTEX, 0, "uint"},
    {SpvBuiltInDrawIndex, VERTEX, 0, "uint"},
    {SpvBuiltInPosition, 0, VERTEX, "float4"},
    {SpvBuiltInPointSize, 0, VERTEX, "float"},
    {SpvBuiltInFragCoord, PIXEL, 0, "float4"},
    {SpvBuiltInPointCoord, PIXEL, 0, "float2"},
    {SpvBuiltInSamplePosition, PIXEL, 0, "float2"},
    {SpvBuiltInSampleId, PIXEL, 0, "uint"},
    {SpvBuiltInSampleMask, PIXEL, PIXEL, "uint[1]"},
    {SpvBuiltInPrimitiveId, PIXEL, 0, "uint"},
    {SpvBuiltInLayer, PIXEL, 0, "uint"},
    {SpvBuiltInViewportIndex, PIXEL, 0, "uint"},
    {SpvBuiltInFrontFacing, PIXEL, 0, "uint"},
    {SpvBuiltInHelperInvocation, PIXEL, 0, "uint"},
    {SpvBuiltInFragDepth, 0, PIXEL, "float"},
};

/* ---- Inputs and outputs */

/* UINT32_MAX without the decoration. */
static Word decoration_of(const Object *object, SpvDecoration decoration)
{
    const Code *code = &object->source->code;
    const Word *found = find_decoration(code->words, code->count, decoration);

    return found ? found[3] : UINT32_MAX;
}

static bool holds_floats(const Shader *s, const Object *object)
{
    return opcode_of(definition_of(s->pool, lane_type_of(s, object->unit))) == SpvOpTypeFloat;
}

/* As HLSL spells it. */
static const char *type_name_of(Shader *s, const Object *object)
{
    static const char *const names[][3] = {{"uint16_t", "uint", "uint64_t"},
                                           {"half", "float", "double"}};
    uint32_t size = flat_size_of(s, lane_type_of(s, object->unit));
    uint32_t lanes = lane_count_of(s, object->unit);
    const char *name = arena_format(s->arena, "%s%.0u", names[holds_floats(s, object)][size / 4],
                                    lanes > 1 ? lanes : 0);

    return object->is_array ? arena_format(s->arena, "%s[%u]", name, object->unit_count) : name;
}

/* An array of arrays takes the same locations as one long array. */
void lay_out_stage_variable(Shader *s, Object *object)
{
    Word built_in = decoration_of(object, SpvDecorationBuiltIn);

    object->storage = object->source->storage;
    object->unit = object->source->type;
    while (opcode_of(definition_of(s->pool, object->unit)) == SpvOpTypeArray)
        object->unit = definition_of(s->pool, object->unit)[2];
    object->is_array = object->unit != object->source->type;
    object->unit_count = object->size / MAX(flat_size_of(s, object->unit), 1);
    object->is_boolean =
        built_in == SpvBuiltInFrontFacing || built_in == SpvBuiltInHelperInvocation;
}

static bool is_copied(const Shader *s, const Word *inst)
{
    return opcode_of(inst) == SpvOpDecorate
               ? target_allows(s->target, &find_enumerant(KIND_Decoration, inst[2])->needs)
               : opcode_of(inst) == SpvOpCapability;
}

/* A builtin has no name, so that all variables for it become one. */
Id make_stage_variable(Shader *s, const Object *object)
{
    Pool *pool = s->pool;
    const Code *code = &object->source->code;
    uint32_t size = flat_size_of(s, lane_type_of(s, object->unit));
    Word built_in = decoration_of(object, SpvDecorationBuiltIn);
    Id type = object->is_boolean ? s->boolean
              : object->is_array ? array_type_id(pool, object->unit, object->unit_count)
                                 : object->unit;
    uint32_t start = pool->draft.count;

    DRAFT(pool, SpvOpVariable, pointer_type_id(pool, object->storage, type), SELF, object->storage);
    if (built_in == UINT32_MAX)
        append_with_string(s->arena, &pool->draft, SpvOpName, WORDS(SELF), object->name, nullptr,
                           0);
    FOR_EACH_INSTRUCTION (inst, code->words, code->count)
        if (is_copied(s, inst))
            append_words(s->arena, &pool->draft, inst, length_of(inst));
    if (size == 2)
        DRAFT(pool, SpvOpCapability, SpvCapabilityStorageInputOutput16);
    if (built_in == SpvBuiltInHelperInvocation)
        DRAFT(pool, SpvOpDecorate, SELF, SpvDecorationVolatile);
    if (s->kernel->stage == STAGE_PIXEL && object->storage == SpvStorageClassInput &&
        !object->is_boolean && (!holds_floats(s, object) || size == 8) &&
        !find_decoration(code->words, code->count, SpvDecorationFlat))
        DRAFT(pool, SpvOpDecorate, SELF, SpvDecorationFlat);
    return intern_draft(pool, start);
}

static const char *check_built_in(Shader *s, const Object *object, SpvBuiltIn built_in)
{
    const char *name = find_enumerant(KIND_BuiltIn, built_in)->name;
    bool is_input = object->storage == SpvStorageClassInput;

    for (const BuiltInRow *row = built_ins; row < built_ins + LENGTH(built_ins); row++) {
        if (row->built_in != built_in ||
            !((is_input ? row->readers : row->writers) >> s->kernel->stage & 1))
            continue;
        if (strcmp(type_name_of(s, object), row->type) != 0)
            fail(here(s), "the builtin %s is declared as %s; make it a %s", name,
                 type_name_of(s, object), object->is_boolean ? "bool" : row->type);
        return name;
    }
    fail(here(s), "a %s shader has no %s %s; remove its use", stage_names[s->kernel->stage],
         is_input ? "input" : "output", name);
}

static void take_locations(Shader *s, Map *taken, const Object *object, uint32_t first)
{
    uint64_t count =
        (uint64_t)object->unit_count * (flat_size_of(s, object->unit) > LOCATION_SIZE ? 2 : 1);

    if (s->kernel->stage == STAGE_COMPUTE || first + count > MAX_LOCATIONS)
        fail(here(s),
             "'%s' must be a builtin, or have locations below %d in a vertex or pixel shader",
             object->name, MAX_LOCATIONS);
    for (uint32_t i = first;
         i < first + count && decoration_of(object, SpvDecorationComponent) == UINT32_MAX; i++) {
        uint32_t other = map_get(taken, pair_key(object->storage, i));
        if (other)
            fail(here(s), "'%s' and '%s' both take location %u; place them with [[vk::location]]",
                 s->objects.at[other].name, object->name, i);
        map_put(s->arena, taken, pair_key(object->storage, i), object->pack);
    }
}

static void add_stage_variable(Shader *s, Map *taken, const Object *object)
{
    Id lane = lane_type_of(s, object->unit);
    SpvOp op = opcode_of(definition_of(s->pool, lane));
    Word built_in = decoration_of(object, SpvDecorationBuiltIn);
    StageVariable variable = {object->name,
                              .location = decoration_of(object, SpvDecorationLocation)};

    if ((op != SpvOpTypeInt && op != SpvOpTypeFloat) || flat_size_of(s, lane) < 2 ||
        lowered_type(s, lane) != lane)
        fail(here(s),
             "'%s' is an input or output, so it must hold numbers that the target has; return "
             "outputs, and take no `out` parameters",
             object->name);
    variable.type = object->is_boolean ? "bool" : type_name_of(s, object);
    if (built_in != UINT32_MAX)
        variable.built_in = check_built_in(s, object, built_in);
    else
        take_locations(s, taken, object, variable.location);
    s->kernel->writes_depth |= built_in == SpvBuiltInFragDepth;
    PUSH(s->arena, &s->kernel->stage_variables[object->storage == SpvStorageClassOutput], variable);
}

/* ---- What a stage may do */

static void require_stage(Shader *s, unsigned stages, const char *what)
{
    if (!(stages >> s->kernel->stage & 1))
        fail(here(s), "a %s shader cannot use %s; move that to a %s shader",
             stage_names[s->kernel->stage], what, stages & PIXEL ? "pixel" : "compute");
}

static void check_instruction(Shader *s, const Word *inst)
{
    SpvOp op = opcode_of(inst);

    if (op == SpvOpLine) {
        s->line = inst;
    } else if (op == SpvOpKill || op == SpvOpDemoteToHelperInvocation) {
        require_stage(s, PIXEL, "discard or clip");
    } else if (op == SpvOpControlBarrier && inst[1] == u32_id(s->pool, SpvScopeWorkgroup)) {
        require_stage(s, COMPUTE, "a group barrier");
    } else if (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse) {
        require_stage(s, PIXEL | COMPUTE, "a derivative");
        s->kernel->has_derivatives = true;
    }
}

void check_stage(Shader *s, Function *const *functions, uint32_t count)
{
    Map taken = {};
    uint32_t push_constants = 0;

    for (uint32_t i = 0; i < count; i++, s->line = nullptr)
        FOR_EACH_INSTRUCTION (inst, functions[i]->code->words, functions[i]->code->count)
            check_instruction(s, inst);
    FOR_EACH (object, &s->objects) {
        if (object->kind == OBJECT_WORKGROUP)
            require_stage(s, COMPUTE, "groupshared memory");
        if (object->kind == OBJECT_STAGE && object->usage.flags)
            add_stage_variable(s, &taken, object);
        if (!object->source || !object->resource || !object->usage.flags)
            continue;
        PUSH(s->arena, &s->kernel->resources, object->resource);
        if (object->resource->kind == RESOURCE_PUSH_CONSTANTS && push_constants++)
            fail(here(s), "a shader has one block of push constants; merge '%s' with the other",
                 object->name);
    }
}

/* As in HLSL, neighbours are squares of four unless the group is a line. */
static SpvExecutionMode derivative_mode(Shader *s)
{
    const uint32_t *size = s->kernel->workgroup_size;
    bool is_line = size[1] == 1 && size[2] == 1;

    if (is_line ? size[0] % 4 : size[0] % 2 || size[1] % 2)
        fail(here(s), "derivatives need a line of threads that 4 divides, or an even width and "
                      "height; change [numthreads]");
    return is_line ? SpvExecutionModeDerivativeGroupLinearKHR
                   : SpvExecutionModeDerivativeGroupQuadsKHR;
}

void declare_stage_modes(Shader *s)
{
    const Kernel *kernel = s->kernel;

    if (kernel->stage == STAGE_PIXEL)
        EMIT_VOID(s->b, SpvOpExecutionMode, SELF, SpvExecutionModeOriginUpperLeft);
    if (kernel->writes_depth)
        EMIT_VOID(s->b, SpvOpExecutionMode, SELF, SpvExecutionModeDepthReplacing);
    if (kernel->reconverges)
        EMIT_VOID(s->b, SpvOpExecutionMode, SELF, SpvExecutionModeMaximallyReconvergesKHR);
    if (kernel->has_derivatives && kernel->stage == STAGE_COMPUTE)
        EMIT_VOID(s->b, SpvOpExecutionMode, SELF, derivative_mode(s));
}
