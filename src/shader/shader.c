/* Lowers each kernel with all that it calls, and replaces the program's symbols by the results. */
#include "shader/lowering.h"
#include "shader/structure.h"
#include "spirv/flat.h"

/* ---- What the host provides */

static Id spec_vector(Shader *s, uint32_t first_id, uint32_t value, bool is_workgroup_size)
{
    Id lanes[3];

    for (uint32_t i = 0; i < 3; i++)
        lanes[i] = host_constant(s, first_id + i, value);

    uint32_t start = s->pool->draft.count;
    DRAFT(s->pool, SpvOpSpecConstantComposite, vector_type_id(s->pool, s->u32, 3), SELF, lanes[0],
          lanes[1], lanes[2]);
    if (is_workgroup_size)
        DRAFT(s->pool, SpvOpDecorate, SELF, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
    return intern_draft(s->pool, start);
}

static Id workgroup_size(Shader *s)
{
    Id lanes[3];

    if (has_chosen_size(s->interface, s->kernel))
        return spec_vector(s, SPEC_WORKGROUP_SIZE, 1, s->interface->shares_workgroup_size);
    for (uint32_t i = 0; i < 3; i++)
        lanes[i] = u32_id(s->pool, s->kernel->workgroup_size[i]);
    return composite_id(s->pool, vector_type_id(s->pool, s->u32, 3), lanes, 3);
}

void declare_entry_point(Shader *s)
{
    static const SpvExecutionModel models[STAGE_COUNT] = {
        SpvExecutionModelGLCompute, SpvExecutionModelVertex, SpvExecutionModelFragment};
    const Word *size = definition_of(s->pool, workgroup_size(s));
    const uint32_t *fixed = s->kernel->workgroup_size;

    append_with_string(s->arena, &s->b->code, SpvOpEntryPoint,
                       WORDS(models[s->kernel->stage], SELF), s->kernel->name, nullptr, 0);
    declare_stage_modes(s);
    if (s->kernel->stage != STAGE_COMPUTE)
        return;
    if (s->interface->shares_workgroup_size)
        EMIT_VOID(s->b, SpvOpKeep, workgroup_size(s));
    else if (*fixed)
        EMIT_VOID(s->b, SpvOpExecutionMode, SELF, SpvExecutionModeLocalSize, fixed[0], fixed[1],
                  fixed[2]);
    else
        EMIT_VOID(s->b, SpvOpExecutionModeId, SELF, SpvExecutionModeLocalSizeId, size[3], size[4],
                  size[5]);
}

Id provided_value(Shader *s, const Word *inst)
{
    switch ((Provided)inst[3]) {
    case PROVIDED_WORKGROUP_SIZE: return workgroup_size(s);
    case PROVIDED_GLOBAL_OFFSET:
        s->interface->uses_global_offset = true;
        return spec_vector(s, SPEC_GLOBAL_OFFSET, 0, false);
    case PROVIDED_WORK_DIMENSIONS:
        s->interface->uses_work_dimensions = true;
        return host_constant(s, SPEC_WORK_DIMENSIONS, 3);
    default: {
        Object *buffer = object_of_resource(s, &s->interface->printf_buffer, OBJECT_BUFFER);
        return EMIT(s->b, SpvOpArrayLength, s->u32, variable_for(s, buffer, s->u32), 0);
    }
    }
}

Id printf_format_number(Shader *s, const Word *inst)
{
    uint32_t number = intern_instruction(&s->formats, SpvOpNop, inst + 3, length_of(inst) - 3) - 1;

    if (number == s->interface->formats.count)
        PUSH(s->arena, &s->interface->formats, inst);
    return u32_id(s->pool, number);
}

Resource *dynamic_local_memory(Shader *s)
{
    Kernel *kernel = s->kernel;

    if (!kernel->dynamic_memory.name) {
        kernel->dynamic_memory = (Resource){"dynamic", RESOURCE_LOCAL, .spec_id = SPEC_FIRST_LOCAL};
        FOR_EACH (argument, &kernel->arguments)
            kernel->dynamic_memory.spec_id += argument->kind == RESOURCE_LOCAL;
    }
    return &kernel->dynamic_memory;
}

/* ---- Choices for the whole module */

static void find_literal_samplers(Shader *s)
{
    FOR_EACH (entry, &s->pool->entries)
        if (opcode_of(entry->words) == SpvOpConstantSampler)
            PUSH(s->arena, &s->interface->samplers, {{"sampler", RESOURCE_SAMPLER}, entry->words});
}

/* Arguments have set 0 and the rest set 1. clvk instead expects a set for each kind that is
 * present, in this order: literal samplers, arguments, variables, printf. */
static void assign_sets(Interface *interface)
{
    bool for_clvk = interface->target->clspv_reflection;
    uint32_t argument_set = for_clvk && interface->samplers.count;
    uint32_t binding = for_clvk ? 0 : 2;

    FOR_EACH (sampler, &interface->samplers) {
        sampler->resource.set = !for_clvk;
        sampler->resource.binding = binding++;
    }
    FOR_EACH (kernel, &interface->kernels) {
        kernel->plain_data.set = argument_set;
        FOR_EACH (argument, &kernel->arguments)
            argument->set = argument_set;
    }
    interface->variables.name = "variables";
    interface->variables.set = argument_set + 1;
    interface->printf_buffer = (Resource){"printf", .set = argument_set + 1, .binding = !for_clvk};
    interface->printf_buffer.set += for_clvk && interface->variables.size;
    interface->variables.is_restrict = interface->printf_buffer.is_restrict = true;
}

/* LocalSizeId lets kernels differ, but needs Vulkan 1.3 and a feature: it is the last resort. */
static void choose_workgroup_sizes(Interface *interface)
{
    uint32_t open = 0;

    FOR_EACH (kernel, &interface->kernels)
        open += !kernel->workgroup_size[0];
    interface->shares_workgroup_size =
        open && (open == interface->kernels.count || interface->target->clspv_reflection ||
                 interface->target->max_version < VERSION_LAST);
}

/* A 32-bit pointer gives up enough bits to tell all of a kernel's objects apart. */
static uint32_t count_offset_bits(const Interface *interface)
{
    enum { OBJECTS_BESIDES_ARGUMENTS = 8 };
    uint32_t most = 0;

    if (interface->pointer_size == 8)
        return 32;
    FOR_EACH (kernel, &interface->kernels) {
        uint32_t count = 0;
        FOR_EACH (argument, &kernel->arguments)
            count += !is_plain(argument);
        most = MAX(most, count);
    }
    return (uint32_t)__builtin_clz(most + OBJECTS_BESIDES_ARGUMENTS - 1);
}

static Code physical_preamble(Shader *s)
{
    const Code *preamble = &s->program->preamble;

    begin_code(s->b);
    EMIT_VOID(s->b, SpvOpMemoryModel, SpvAddressingModelPhysicalStorageBuffer64,
              SpvMemoryModelGLSL450);
    FOR_EACH_INSTRUCTION (inst, preamble->words, preamble->count)
        if (opcode_of(inst) != SpvOpMemoryModel)
            append_words(s->arena, &s->b->code, inst, length_of(inst));
    s->b->local_types.count = 1;
    Code code = end_code(s->b);
    code.local_count = preamble->local_count;
    return code;
}

/* ---- Kernels */

static void index_function(Shader *s, Function *function)
{
    const Code *code = function->code;

    function->definitions = NEW(s->arena, uint32_t, code->local_count);
    function->nodes = NEW(s->arena, uint32_t, code->local_count);
    function->depends_on_kernel = s->target->hlsl; /* on its stage, at least */
    FOR_EACH_INSTRUCTION (inst, code->words, code->count) {
        SpvOp op = opcode_of(inst);
        if (result_word(s, op))
            function->definitions[inst[result_word(s, op)] ^ LOCAL] =
                (uint32_t)(inst - code->words);
        if (op == SpvOpFunctionCall)
            PUSH(s->arena, &function->callees, function_of(s, inst[3]));
        else if (op == SpvOpPhi)
            PUSH(s->arena, &function->phis, inst);
        else if (op == SpvOpName || (op == SpvOpDecorate && inst[2] == SpvDecorationAlignment))
            PUSH(s->arena, &function->descriptions, inst);
    }
}

typedef Vec(Function *) Functions;

static void enter(Shader *s, Functions *path, Function *function)
{
    if (function->is_on_path)
        fail(here(s), "'%s' is recursive, and Vulkan has no call stack; rewrite it as a loop",
             function->name);
    if (function->visit == s->kernel_number || (function->lowered && !function->depends_on_kernel))
        return;
    if (!function->definitions)
        index_function(s, function);
    function->visit = s->kernel_number;
    function->next_callee = 0;
    function->is_on_path = true;
    PUSH(s->arena, path, function);
}

/* What the kernel calls and is yet to be lowered for it, each after its callees. */
static Functions list_functions(Shader *s)
{
    Functions path = {};
    Functions order = {};

    enter(s, &path, s->entry);
    while (path.count) {
        Function *top = path.at[path.count - 1];
        if (top->next_callee < top->callees.count) {
            enter(s, &path, top->callees.at[top->next_callee++]);
            continue;
        }
        top->is_on_path = false;
        path.count--;
        PUSH(s->arena, &order, top);
    }
    return order;
}

/* Kernels often get the same code from a function, and then share it. */
static Id add_function(Shader *s, const Function *function, Code code)
{
    Id type = code.words[4];

    if (function == s->entry)
        return add_symbol(s, function->name, type, structure_control_flow(s->b, &code));

    uint32_t index = intern_words(&s->bodies, code.words, code.count) - 1;
    if (index == s->body_symbols.count)
        PUSH(s->arena, &s->body_symbols,
             add_symbol(s, function->name, type, structure_control_flow(s->b, &code)));
    return s->body_symbols.at[index];
}

static void lower_kernel(Shader *s, Kernel *kernel, uint32_t symbol)
{
    s->kernel = kernel;
    s->kernel_number++;
    s->line = nullptr;
    s->entry =
        function_of(s, symbol_id(s->pool, s->program->symbols[symbol].code.words[4], symbol));
    here(s);

    Functions functions = list_functions(s);
    trace_pointers(s, functions.at, functions.count);
    lay_out_objects(s);
    if (s->target->hlsl)
        check_stage(s, functions.at, functions.count);
    FOR_EACH (function, &functions)
        (*function)->lowered = add_function(s, *function, lower_function(s, *function));
    kernel->symbol = s->symbols.count - 1;
    kernel->prints = map_get(&s->known_objects, pointer_key(&s->interface->printf_buffer));
}

/* Kernels and their symbols are both in the module's order. */
static uint32_t find_kernel(Shader *s, const Kernel *kernel, uint32_t first)
{
    for (uint32_t i = first; i < s->program->symbol_count; i++)
        if (is_function(&s->program->symbols[i].code) &&
            strcmp(s->program->symbols[i].name, kernel->name) == 0)
            return i;
    fail_internally(s->arena->failure, "kernel '%s' was not selected", kernel->name);
}

static Shader *new_shader(Interface *interface, const Program *program)
{
    Arena *arena = interface->arena;
    Shader *s = NEW(arena, Shader, 1);
    Pool *pool = program->pools[0];

    *s = (Shader){arena, interface->target,      interface,
                  pool,  NEW(arena, Builder, 1), .program = program};
    interface->pool = pool;
    pool->untyped_pointers = false;
    builder_init(s->b, pool);
    pool_init(&s->bodies, arena);
    pool_init(&s->formats, arena);
    s->u32 = int_type_id(pool, 32);
    s->u32_pair = vector_type_id(pool, s->u32, 2);
    s->boolean = bool_type_id(pool);
    for (uint32_t i = 0; i < program->symbol_count; i++)
        PUSH(arena, &s->symbols, {""});
    measure_types(s);
    return s;
}

void lower_to_shaders(Interface *interface, Program *program)
{
    Shader *s = new_shader(interface, program);
    uint32_t symbol = 0;

    interface->offset_bits = count_offset_bits(interface);
    choose_workgroup_sizes(interface);
    place_program_variables(s);
    find_literal_samplers(s);
    assign_sets(interface);
    FOR_EACH (kernel, &interface->kernels)
        lower_kernel(s, kernel, symbol = find_kernel(s, kernel, symbol));
    *s->arena->failure->scope = 0;
    if (s->target->clspv_reflection)
        add_clspv_reflection(interface, s->b, s->symbols.at);
    if (s->target->device_addresses)
        program->preamble = physical_preamble(s);
    program->symbols = s->symbols.at;
    program->symbol_count = s->symbols.count;
}
