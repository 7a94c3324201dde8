/* Where each instruction came from. */
#include "isel/debug/describe.h"

static void open_instruction_set(Debug *d)
{
    Isel *s = d->s;
    unsigned count;
    Node *units = named_metadata(s, "llvm.dbg.cu", &count);

    /* Which reference closes a cycle of types depends on the order in which they are met. */
    need_mode(s, WHOLE_MODULE);
    d->is_opencl = s->target->debug_info == DEBUG_OPENCL;
    if (d->is_opencl && s->vulkan)
        REFUSE(s, "Vulkan has no OpenCL.DebugInfo.100; use --debug-info=nonsemantic-shader-100");
    d->first_unit = count ? units[0] : nullptr;
    d->set = extended_set_id(s->pool, d->is_opencl ? SET_OPENCL_DEBUG : SET_SHADER_DEBUG);
    d->void_type = void_type_id(s->pool);
}

Debug *debug_of(Isel *s)
{
    if (!s->debug) {
        s->debug = NEW(s->arena, Debug, 1);
        s->debug->s = s;
        if (s->target->debug_info != DEBUG_LINES)
            open_instruction_set(s->debug);
    }
    s->debug->subprogram = nullptr;
    map_clear(&s->debug->locals);
    return s->debug;
}

void begin_function_debug_info(Isel *s, LLVMValueRef function)
{
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    if (!subprogram || s->target->debug_info == DEBUG_NONE)
        return;

    Debug *d = debug_of(s);
    s->body.has_locations = true;
    d->block = d->line_end = 0;
    if (!d->set)
        return;
    d->subprogram = node_of(d, subprogram);
    find_stored_variables(d, function);
    if (d->is_opencl)
        EMIT_VOID(s->b, SpvOpKeep, describe_scope(d, d->subprogram));
    else
        ANNOUNCE(d, FunctionDefinition, describe_scope(d, d->subprogram), SELF);
}

void enter_scope(Debug *d, LLVMMetadataRef location)
{
    Id scope = describe_scope(d, node_of(d, LLVMDILocationGetScope(location)));
    Id call_site = describe_call_site(d, LLVMDILocationGetInlinedAt(location));

    if (scope != d->scope || call_site != d->call_site)
        announce(d, DEBUG(DebugScope), (Word[]){scope, call_site}, call_site ? 2 : 1);
    d->scope = scope;
    d->call_site = call_site;
}

/* Line 0 marks code that belongs to no one line. */
static void emit_line(Debug *d, LLVMMetadataRef location)
{
    Builder *b = d->s->b;
    Word line[3] = {0, LLVMDILocationGetLine(location)};
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));

    if (line[1]) {
        line[0] = path_id(d, file);
        line[2] = LLVMDILocationGetColumn(location);
    }
    if (memcmp(line, d->line, sizeof line) == 0)
        return;
    memcpy(d->line, line, sizeof line);
    /* The last instruction needed no code. */
    if (d->line_end == b->code.count)
        b->code.count -= 1 + LENGTH(line);
    emit_void(b, line[1] ? SpvOpLine : SpvOpNoLine, line, line[1] ? LENGTH(line) : 0);
    d->line_end = line[1] ? b->code.count : 0;

    if (d->set && !d->is_opencl && line[1])
        ANNOUNCE(d, Line, source_id(d, node_of(d, file)), literal(d, line[1]), literal(d, line[1]),
                 literal(d, line[2]), literal(d, line[2]));
    else if (d->set && !d->is_opencl)
        announce(d, DEBUG(DebugNoLine), nullptr, 0);
}

void emit_location(Isel *s, LLVMValueRef inst)
{
    Debug *d = s->debug;
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(inst);

    /* Neither a line nor a scope outlasts its block. */
    if (d->block != s->b->block) {
        d->block = s->b->block;
        d->scope = d->call_site = 0;
        memset(d->line, 0, sizeof d->line);
    }
    if (LLVMIsAPHINode(inst))
        return;
    if (d->set)
        emit_variable_records(d, inst);
    if (location && d->set)
        enter_scope(d, location);
    if (location)
        emit_line(d, location);
}
