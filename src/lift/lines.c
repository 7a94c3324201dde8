/* OpLine and DebugLine as debug locations, in a compile unit that has only line tables. */
#include "lift/lifter.h"

#include <llvm-c/DebugInfo.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

typedef struct Line {
    Id file; /* an OpString, or 0 for no line */
    unsigned line, column;
} Line;

static bool is_debug(const Lifter *l, const Word *inst, Word number)
{
    return opcode_of(inst) == SpvOpExtInst && inst[4] == number &&
           find_extended_set(text_of(l->m, inst[3])) == SET_SHADER_DEBUG;
}

static bool decode_line(Lifter *l, const Word *inst, Line *line)
{
    *line = (Line){};
    if (opcode_of(inst) == SpvOpLine) {
        *line = (Line){inst[1], inst[2], inst[3]};
    } else if (is_debug(l, inst, NonSemanticShaderDebugInfo100DebugLine) &&
               is_debug(l, defining(l->m, inst[5]), NonSemanticShaderDebugInfo100DebugSource)) {
        *line = (Line){defining(l->m, inst[5])[5], (unsigned)known_value(l, inst[6]),
                       (unsigned)known_value(l, inst[8])};
    }
    if (line->file && opcode_of(defining(l->m, line->file)) != SpvOpString)
        REJECT(l, "the file %%%u must be an OpString", line->file);
    return line->file || opcode_of(inst) == SpvOpNoLine ||
           is_debug(l, inst, NonSemanticShaderDebugInfo100DebugNoLine);
}

static LLVMMetadataRef file_named(Lifter *l, Id id)
{
    const char *name = text_of(l->m, id);

    if (!lifted(l, id)->node)
        lifted(l, id)->node = LLVMDIBuilderCreateFile(l->debug, name, strlen(name), "", 0);
    return lifted(l, id)->node;
}

static void begin_unit(Lifter *l, Id file)
{
    const char *name = text_of(l->m, file);

    if (!*name)
        name = "<unknown>";
    l->debug = LLVMCreateDIBuilder(l->module);
    LLVMDIBuilderCreateCompileUnit(l->debug, LLVMDWARFSourceLanguageOpenCL,
                                   LLVMDIBuilderCreateFile(l->debug, name, strlen(name), "", 0),
                                   "spvllc", strlen("spvllc"), false, "", 0, 0, "", 0,
                                   LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0, "", 0);
    LLVMAddModuleFlag(l->module, LLVMModuleFlagBehaviorWarning, "Debug Info Version",
                      strlen("Debug Info Version"), number_node(l, LLVMDebugMetadataVersion()));
}

static void set_location(Lifter *l, unsigned line, unsigned column, LLVMMetadataRef scope)
{
    LLVMSetCurrentDebugLocation2(
        l->builder, LLVMDIBuilderCreateDebugLocation(l->context, line, column, scope, nullptr));
}

/* A call needs a location, even where the source has none. */
void forget_line(Lifter *l)
{
    if (l->subprogram)
        set_location(l, 0, 0, l->subprogram);
}

void begin_function_lines(Lifter *l, const Word *start, const Word *end, const Word *line_before)
{
    LLVMValueRef function = lifted(l, start[2])->symbol;
    Line first = {};
    size_t length;

    l->subprogram = nullptr;
    LLVMSetCurrentDebugLocation2(l->builder, nullptr);
    LLVMSetCurrentDebugLocation2(l->entry_builder, nullptr);
    if (!l->has_strings || LLVMIsDeclaration(function))
        return;
    if (line_before)
        decode_line(l, line_before, &first);
    for (const Word *inst = start; inst < end && !first.file; inst += length_of(inst))
        decode_line(l, inst, &first);
    if (!first.file)
        return;
    if (!l->debug)
        begin_unit(l, first.file);

    const char *name = LLVMGetValueName2(function, &length);
    LLVMMetadataRef file = file_named(l, first.file);
    l->subprogram = LLVMDIBuilderCreateFunction(
        l->debug, file, name, length, "", 0, file, first.line,
        LLVMDIBuilderCreateSubroutineType(l->debug, file, nullptr, 0, LLVMDIFlagZero),
        LLVMGetLinkage(function) == LLVMInternalLinkage, true, first.line, LLVMDIFlagZero, false);
    LLVMSetSubprogram(function, l->subprogram);
    l->subprogram_file = first.file;
    forget_line(l);
}

void lift_line(Lifter *l, const Word *inst)
{
    Line line;

    if (!l->subprogram || !decode_line(l, inst, &line))
        return;
    if (!line.file || line.file == l->subprogram_file)
        set_location(l, line.line, line.column, l->subprogram);
    else
        set_location(l, line.line, line.column,
                     LLVMDIBuilderCreateLexicalBlockFile(l->debug, l->subprogram,
                                                         file_named(l, line.file), 0));
}
