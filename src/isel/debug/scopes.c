/* Units, namespaces, functions, blocks, and the places where functions were inlined. */
#include "isel/debug/describe.h"
#include "isel/globals/symbols.h"

/* Operands. Every scope has the first two. */
enum { FILE_OF, PARENT, NAME, LINKAGE_NAME, TYPE, UNIT };

static SpvSourceLanguage language_of(const char *unit)
{
    const char *name = field_of(unit, "language");

    return starts_with(name, "DW_LANG_OpenCL")        ? SpvSourceLanguageOpenCL_C
           : starts_with(name, "DW_LANG_C_plus_plus") ? SpvSourceLanguageCPP_for_OpenCL
           : starts_with(name, "DW_LANG_HLSL")        ? SpvSourceLanguageHLSL
                                                      : SpvSourceLanguageUnknown;
}

static Id describe_unit(Debug *d, Node unit)
{
    enum { OPENCL_VERSION = 0x10000, SHADER_VERSION = 100, USUAL_DWARF_VERSION = 4 };
    Id id = map_get(&d->units, pointer_key(unit));
    if (id)
        return id;

    LLVMMetadataRef flag =
        LLVMGetModuleFlag(d->s->module, "Dwarf Version", strlen("Dwarf Version"));
    Node version = flag ? LLVMGetOperand(node_of(d, flag), 0) : nullptr;
    Word dwarf = version && LLVMIsAConstantInt(version) ? (Word)LLVMConstIntGetZExtValue(version)
                                                        : USUAL_DWARF_VERSION;

    id = DESCRIBE(d, CompilationUnit, literal(d, d->is_opencl ? OPENCL_VERSION : SHADER_VERSION),
                  literal(d, dwarf), source_id(d, metadata_operand(unit, FILE_OF)),
                  literal(d, language_of(unit ? print_node(d, unit) : "")));
    map_put(d->s->arena, &d->units, pointer_key(unit), id);
    return id;
}

/* OpenCL.DebugInfo.100 names the function itself, so the inlined copies get a description apart. */
static Id function_operand(Debug *d, Node subprogram)
{
    Isel *s = d->s;

    if (subprogram != d->subprogram)
        return describe_nothing(d);
    return refer_to(s, s->symbol, s->b->code.at[4], s->body.role == INNER);
}

static Id describe_function(Debug *d, Node node)
{
    const char *printed = print_node(d, node);
    const char *kind = field_of(printed, "spFlags");
    Node parent = metadata_operand(node, PARENT);
    Node type = metadata_operand(node, TYPE);
    Node unit = metadata_operand(node, UNIT);
    Word flags = (strstr(kind, "Definition") ? DEBUG(FlagIsDefinition) : 0) |
                 (strstr(kind, "LocalToUnit") ? DEBUG(FlagIsLocal) : 0) |
                 (strstr(kind, "Optimized") ? DEBUG(FlagIsOptimized) : 0);
    Word operands[10];

    operands[0] = name_id(d, node, NAME);
    operands[1] = is_node(type, LLVMDISubroutineTypeMetadataKind)
                      ? describe_type(d, type)
                      : DESCRIBE(d, TypeFunction, literal(d, 0), d->void_type);
    operands[2] = source_id(d, metadata_operand(node, FILE_OF));
    operands[3] = literal(d, number_of(printed, "line"));
    operands[4] = literal(d, 0);
    operands[5] =
        describe_scope(d, !parent || is_node(parent, LLVMDIFileMetadataKind) ? unit : parent);
    operands[6] = name_id(d, node, metadata_operand(node, LINKAGE_NAME) ? LINKAGE_NAME : NAME);
    operands[7] = literal(d, flags);
    operands[8] = literal(d, number_of(printed, "scopeLine"));
    operands[9] = d->is_opencl ? function_operand(d, node) : 0;
    return describe_with(d, DEBUG(DebugFunction), operands, d->is_opencl ? 10 : 9);
}

/* A namespace is a block with a name. */
static Id describe_block(Debug *d, Node node, bool is_namespace)
{
    const char *printed = print_node(d, node);
    Word operands[] = {
        source_id(d, metadata_operand(node, FILE_OF)), literal(d, number_of(printed, "line")),
        literal(d, number_of(printed, "column")), describe_scope(d, metadata_operand(node, PARENT)),
        is_namespace ? name_id(d, node, NAME) : 0};

    return describe_with(d, DEBUG(DebugLexicalBlock), operands, is_namespace ? 5 : 4);
}

static Id describe_new_scope(Debug *d, Node scope)
{
    switch (LLVMGetMetadataKind(metadata_of(scope))) {
    case LLVMDICompileUnitMetadataKind: return describe_unit(d, scope);
    case LLVMDISubprogramMetadataKind: return describe_function(d, scope);
    case LLVMDILexicalBlockMetadataKind: return describe_block(d, scope, false);
    case LLVMDINamespaceMetadataKind: return describe_block(d, scope, true);
    case LLVMDILexicalBlockFileMetadataKind:
        return describe_scope(d, metadata_operand(scope, PARENT));
    case LLVMDICompositeTypeMetadataKind: {
        Id type = describe_type(d, scope);
        return is_described_as(d, type, DEBUG(DebugTypeComposite)) ? type
                                                                   : describe_outer_scope(d, scope);
    }
    default: return describe_unit(d, d->first_unit);
    }
}

Id describe_scope(Debug *d, Node scope)
{
    if (!scope || d->depth >= MAX_DEBUG_DEPTH)
        return describe_unit(d, d->first_unit);

    Id id = map_get(&d->locals, pointer_key(scope));
    if (!id) {
        d->depth++;
        id = describe_new_scope(d, scope);
        d->depth--;
        map_put(d->s->arena, &d->locals, pointer_key(scope), id);
    }
    return id;
}

Id describe_outer_scope(Debug *d, Node scope)
{
    for (unsigned i = 0; i < MAX_DEBUG_DEPTH && scope && LLVMIsAMDNode(scope); i++) {
        if (is_node(scope, LLVMDINamespaceMetadataKind) ||
            is_node(scope, LLVMDICompileUnitMetadataKind))
            return describe_scope(d, scope);
        scope = metadata_operand(scope, PARENT);
    }
    return describe_scope(d, nullptr);
}

Id describe_call_site(Debug *d, LLVMMetadataRef location)
{
    Id id = map_get(&d->locals, pointer_key(location));
    if (id || !location || d->depth >= MAX_DEBUG_DEPTH / 2)
        return id;

    d->depth++;
    Word operands[] = {literal(d, LLVMDILocationGetLine(location)),
                       describe_scope(d, node_of(d, LLVMDILocationGetScope(location))),
                       describe_call_site(d, LLVMDILocationGetInlinedAt(location))};
    d->depth--;
    id = describe_with(d, DEBUG(DebugInlinedAt), operands, operands[2] ? 3 : 2);
    map_put(d->s->arena, &d->locals, pointer_key(location), id);
    return id;
}
