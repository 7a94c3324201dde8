#include "isel/globals/decorations.h"

#include "isel/annotations.h"
#include "isel/builtins/conversions.h"
#include "isel/select.h"

#include <limits.h>

/* Kinds are numbered as they are first named, so one that the module has is older than a new one.
 * But in the caller's context, an earlier compilation may have named them all. */
void find_decorations(Isel *s, bool shares_context)
{
    unsigned newest = shares_context ? UINT_MAX : metadata_kind(s->context, "spvllc.newest");

    s->decorations_kind = metadata_kind(s->context, "spirv.Decorations");
    s->has_decorations = s->decorations_kind < newest ||
                         metadata_kind(s->context, "spirv.ParameterDecorations") < newest;
}

/* Makes an instruction of a node's numbers and strings, from `first` on. Its second word is the
 * target, and its third the enumerant. Gives null if the grammar does not take it, or wants ids. */
static const Word *assemble(Isel *s, SpvOp opcode, Id target, LLVMValueRef node, unsigned first)
{
    Words words = {};
    OperandWalk walk;
    Operand operand;
    unsigned index = first;

    append_words(&s->scratch, &words, WORDS(0, target));
    for (unsigned i = first; i < metadata_count(node); i++) {
        LLVMValueRef item = metadata_operand(node, i);
        Words text = {};
        if (item && LLVMIsAMDString(item)) {
            append_with_string(&s->scratch, &text, SpvOpNop, nullptr, 0,
                               metadata_string(s, node, i), nullptr, 0);
            append_words(&s->scratch, &words, text.at + 1, text.count - 1);
        } else if (item && LLVMIsAConstantInt(item)) {
            PUSH(&s->scratch, &words, (Word)metadata_integer(node, i));
        } else {
            return nullptr;
        }
    }
    if (words.count > MAX_INSTRUCTION_WORDS)
        return nullptr;
    words.at[0] = words.count << SpvWordCountShift | opcode;
    begin_operands(&walk, words.at, find_instruction(opcode));
    next_operand(&walk, &operand);
    while (next_operand(&walk, &operand)) {
        LLVMValueRef item = metadata_operand(node, index++);
        if (!item || is_id_kind(operand.kind) ||
            (operand.kind == KIND_LiteralString) != (LLVMIsAMDString(item) != nullptr))
            return nullptr;
    }
    return walk.fault ? nullptr : words.at;
}

/* Whether the code from `start` on has an instruction that begins with the same `operands`. */
static bool is_repeated(const Isel *s, uint32_t start, const Word *inst, uint32_t operands)
{
    FOR_EACH_INSTRUCTION (old, s->b->code.at + start, s->b->code.count - start)
        if (opcode_of(old) == opcode_of(inst) && length_of(old) > operands &&
            memcmp(old + 1, inst + 1, operands * sizeof(Word)) == 0)
            return true;
    return false;
}

static bool is_vendors(const Token *token)
{
    return strstr(token->name, "INTEL") || strstr(token->name, "ALTERA");
}

/* Whether an extension that is allowed brings the token. */
static bool is_allowed(const Isel *s, const Token *token)
{
    for (unsigned i = 0; i < token->needs.capability_count; i++) {
        const Token *capability = find_enumerant(KIND_Capability, token->needs.capabilities[i]);
        if (enabling_extension(s->target, &capability->needs) != EXTENSION_COUNT)
            return true;
    }
    return false;
}

/* ---- Decorations */

typedef enum Subject { RESULT, PARAMETER, VARIABLE, FUNCTION } Subject;

/* The rest are hints that SPIR-V does not take there, or say again what the IR itself says. */
static bool may_decorate(const Isel *s, const Word *inst, Subject subject)
{
    const Token *token = find_enumerant(KIND_Decoration, inst[2]);
    bool is_pointer = subject == VARIABLE ||
                      (subject != FUNCTION && is_pointer_type(s->pool, type_of_id(s->b, inst[1])));

    if (is_vendors(token))
        return is_allowed(s, token);
    if (!target_allows(s->target, &token->needs))
        return false;
    switch (inst[2]) {
    case SpvDecorationUserSemantic: return subject == VARIABLE;
    case SpvDecorationConstant: return subject == VARIABLE;
    case SpvDecorationMaxByteOffset: return is_pointer;
    case SpvDecorationAlignment: return is_pointer && inst[3] && !(inst[3] & (inst[3] - 1));
    case SpvDecorationRestrict:
    case SpvDecorationVolatile:
    case SpvDecorationCoherent: return is_pointer && subject != RESULT;
    case SpvDecorationFuncParamAttr:
        return is_pointer && subject == PARAMETER &&
               inst[3] >= SpvFunctionParameterAttributeNoAlias &&
               inst[3] <= SpvFunctionParameterAttributeNoReadWrite;
    default: return false;
    }
}

static void decorate(Isel *s, Id id, Subject subject, LLVMValueRef list, uint32_t start)
{
    for (unsigned i = 0; i < metadata_count(list) && !s->vulkan; i++) {
        const Word *inst = assemble(s, SpvOpDecorate, id, metadata_operand(list, i), 0);
        if (!inst || !may_decorate(s, inst, subject))
            continue;

        bool may_have_several =
            inst[2] == SpvDecorationFuncParamAttr || inst[2] == SpvDecorationUserSemantic;
        if (!is_repeated(s, start, inst, may_have_several ? length_of(inst) - 1 : 2))
            append_words(s->arena, &s->b->code, inst, length_of(inst));
    }
}

void decorate_global(Isel *s, LLVMValueRef global)
{
    LLVMValueRef lists = find_metadata(s, global, "spirv.ParameterDecorations");
    bool is_function = LLVMIsAFunction(global);

    decorate(s, SELF, is_function ? FUNCTION : VARIABLE,
             find_metadata(s, global, "spirv.Decorations"), 0);
    for (unsigned i = 0; is_function && i < LLVMCountParams(global); i++)
        decorate(s, parameter_id(i), PARAMETER, metadata_operand(lists, i), 0);
}

void decorate_stage_variable(Isel *s, LLVMValueRef variable)
{
    LLVMValueRef list = find_metadata(s, variable, "spirv.Decorations");

    for (unsigned i = 0; i < metadata_count(list); i++) {
        LLVMValueRef node = metadata_operand(list, i);
        const Word *inst = assemble(s, SpvOpDecorate, SELF, node, 0);
        if (!inst)
            REFUSE(s, "SPIR-V has no decoration (%u, %u) for an input or output",
                   (unsigned)metadata_integer(node, 0), (unsigned)metadata_integer(node, 1));
        append_words(s->arena, &s->b->code, inst, length_of(inst));
    }
}

/* The node for that decoration, or null. */
static LLVMValueRef find_decoration(LLVMValueRef list, SpvDecoration decoration)
{
    for (unsigned i = 0; i < metadata_count(list); i++)
        if (metadata_integer(metadata_operand(list, i), 0) == decoration)
            return metadata_operand(list, i);
    return nullptr;
}

/* Rounding and saturation change the result, so they are OpenCL C's conversions by another name. */
static Value convert_as_decorated(Isel *s, LLVMValueRef inst, LLVMOpcode opcode, LLVMValueRef list)
{
    LLVMValueRef rounding = find_decoration(list, SpvDecorationFPRoundingMode);
    HighBits sign =
        opcode == LLVMSExt || opcode == LLVMSIToFP || opcode == LLVMFPToSI ? SEXT : ZEXT;
    Conversion how = {sign, sign,
                      find_decoration(list, SpvDecorationSaturatedConversion) != nullptr,
                      rounding ? metadata_integer(rounding, 1) % 4 : SpvFPRoundingModeMax};

    return convert_number(s, operand(s, inst, 0), type_of_value(s, inst), how);
}

Value select_decorated(Isel *s, LLVMValueRef inst)
{
    LLVMValueRef list = LLVMGetMetadata(inst, s->decorations_kind);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(inst);

    if (!list)
        return select_operation(s, inst, opcode);
    if (opcode >= LLVMTrunc && opcode <= LLVMFPExt &&
        (find_decoration(list, SpvDecorationFPRoundingMode) ||
         find_decoration(list, SpvDecorationSaturatedConversion)))
        return convert_as_decorated(s, inst, opcode, list);

    uint32_t start = s->b->code.count;
    Id first_new = LOCAL | s->b->local_types.count;
    Value result = select_operation(s, inst, opcode);
    if (result.type->form == LEGAL && result.type->kind != VOID && result.id >= first_new)
        decorate(s, result.id, RESULT, list, start);
    return result;
}

/* ---- Execution modes: each node is a kernel, a mode and its literals */

typedef struct StatedModes {
    LLVMValueRef *nodes;
    uint32_t *next; /* of the same kernel; this and `first` count from 1 */
    Map first;
} StatedModes;

static const StatedModes *stated_modes(Isel *s)
{
    if (s->stated_modes)
        return s->stated_modes;

    StatedModes *modes = s->stated_modes = NEW(s->arena, StatedModes, 1);
    unsigned count;
    LLVMValueRef *nodes = named_metadata(s, "spirv.ExecutionMode", &count);

    modes->nodes = NEW(s->arena, LLVMValueRef, count);
    modes->next = NEW(s->arena, uint32_t, count);
    for (unsigned i = count; i--;) {
        LLVMValueRef kernel = metadata_operand(modes->nodes[i] = nodes[i], 0);
        if (!kernel)
            continue;
        modes->next[i] = map_get(&modes->first, pointer_key(kernel));
        map_put(s->arena, &modes->first, pointer_key(kernel), i + 1);
    }
    return modes;
}

static bool is_float_control(Word mode)
{
    return mode >= SpvExecutionModeDenormPreserve && mode <= SpvExecutionModeRoundingModeRTZ;
}

static bool suits_kernel(const Isel *s, const Word *inst, LLVMValueRef kernel)
{
    switch (inst[2]) {
    case SpvExecutionModeLocalSize: return inst[3] && inst[4] && inst[5];
    case SpvExecutionModeInitializer:
    case SpvExecutionModeFinalizer: return !LLVMCountParams(kernel) && !s->vulkan;
    case SpvExecutionModeLocalSizeHint:
    case SpvExecutionModeVecTypeHint:
    case SpvExecutionModeSubgroupSize:
    case SpvExecutionModeSubgroupsPerWorkgroup: return !s->vulkan;
    default:
        return is_float_control(inst[2]) || is_vendors(find_enumerant(KIND_ExecutionMode, inst[2]));
    }
}

void declare_stated_modes(Isel *s, LLVMValueRef kernel)
{
    const StatedModes *modes = stated_modes(s);

    for (uint32_t i = map_get(&modes->first, pointer_key(kernel)); i; i = modes->next[i - 1]) {
        uint64_t mode = metadata_integer(modes->nodes[i - 1], 1);
        const Word *inst = assemble(s, SpvOpExecutionMode, SELF, modes->nodes[i - 1], 1);

        s->body.forbids_contraction |= mode == SpvExecutionModeContractionOff;
        /* The second only allows what each instruction's own flags already do. */
        if (mode == SpvExecutionModeContractionOff || mode == SpvExecutionModeFPFastMathDefault)
            continue;
        if (!inst || !suits_kernel(s, inst, kernel))
            REFUSE(s,
                   "!spirv.ExecutionMode gives mode %u, which the kernel cannot have in that form",
                   (unsigned)mode);
        /* The float controls, and the vendors' modes after them, go by their first literal. */
        bool may_have_several = mode >= SpvExecutionModeDenormPreserve && length_of(inst) > 3;
        if (!is_repeated(s, 0, inst, may_have_several ? 3 : 2))
            append_words(s->arena, &s->b->code, inst, length_of(inst));
    }
}
