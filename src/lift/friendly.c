/* SPIR-V-friendly IR: an instruction as a call of __spirv_ and its name, with its operands. */
#include "lift/calls.h"

#include <ctype.h>

/* SPIR-V marks an unsigned operand in the name: UConvert, AtomicUMax, u_abs. */
static bool reads_unsigned(const char *name)
{
    if (starts_with(name, "u_"))
        return true;
    for (; (name = strchr(name, 'U')); name++)
        if (isupper((unsigned char)name[1]))
            return true;
    return false;
}

static bool gives_unsigned(const char *name)
{
    return strstr(name, "ToU") || starts_with(name, "UConvert") || starts_with(name, "UDot");
}

/* A name has its result type where the arguments do not determine it. */
static bool needs_result_type(const char *name, const Type *type)
{
    if (strstr(name, "Convert") || starts_with(name, "vload") ||
        (strstr(name, "Dot") && *name != 'D'))
        return true;
    if (starts_with(name, "Image"))
        return strstr(name, "Sample") || strstr(name, "Read") || strstr(name, "Size") ||
               strstr(name, "Fetch") || strstr(name, "Gather");
    return type->op != SpvOpTypeVoid &&
           (strstr(name, "BlockRead") || strstr(name, "ReadClock") ||
            starts_with(name, "CooperativeMatrix") || starts_with(name, "Composite"));
}

static const char *result_name(Lifter *l, const Type *type, bool is_unsigned)
{
    const char *name = number_type_name(l, type->llvm, is_unsigned);
    return name ? name : arena_format(l->arena, "type%u", type->inst[1]);
}

static const char *storage_suffix(Word storage)
{
    return storage == SpvStorageClassCrossWorkgroup ? "_ToGlobal"
           : storage == SpvStorageClassWorkgroup    ? "_ToLocal"
                                                    : "_ToPrivate";
}

static void pass_operand(Lifter *l, Call *call, const Word *inst, Operand operand, unsigned flags)
{
    Word word = inst[operand.position];

    if (operand.kind == KIND_LiteralString || operand.count > 1)
        REJECT(l, "LLVM IR has no form for this instruction");
    if (!is_id_kind(operand.kind)) {
        pass_number(l, call, int32(l, word), 0);
    } else if (opcode_of(defining(l->m, word)) == SpvOpFunction) {
        pass_pointer(l, call, declare_function(l, word), l->i8, 0);
    } else if (find_definition(l->m, word)->is_type) {
        /* A type goes as a null value of it. */
        pass_number(l, call, null_of(l, type_named(l, word)), 0);
    } else {
        pass_id(l, call, word, AS_FRIENDLY | (operand.kind == KIND_IdRef ? flags : 0));
    }
}

LLVMValueRef call_friendly(Lifter *l, const Word *inst, const Type *type)
{
    const Token *token = find_instruction(opcode_of(inst));
    const char *name = token->name + strlen("Op");
    const char *prefix = "";
    uint32_t first = 1 + result_position(token);
    OperandWalk walk;
    Operand operand;
    Call call;

    walk_operands(l->m, &walk, inst, token);
    if (opcode_of(inst) == SpvOpExtInst) {
        if (walk.set != SET_OPENCL)
            REJECT(l, "LLVM IR has no form for instruction %u of %.100s", inst[4],
                   text_of(l->m, inst[3]));
        name = find_token(&extended_sets[SET_OPENCL].instructions, inst[4])->name;
        prefix = "ocl_";
        first = 5;
    }

    call.count = 0;
    while (next_operand(&walk, &operand))
        if (operand.position >= first)
            pass_operand(l, &call, inst, operand, reads_unsigned(name) ? AS_UNSIGNED : 0);

    const char *suffix = "";
    if (opcode_of(inst) == SpvOpGenericCastToPtrExplicit)
        suffix = storage_suffix(inst[4]);
    else if (needs_result_type(name, type))
        suffix = arena_format(l->arena, "_R%s%s", result_name(l, type, gives_unsigned(name)),
                              strstr(name, "Convert") ? conversion_suffix(l, inst[2], false) : "");
    return call_mangled(l, arena_format(l->arena, "__spirv_%s%s%s", prefix, name, suffix), &call,
                        type->llvm, ANY_EFFECTS);
}
