#include "target/target.h"

const SpvStorageClass storage_classes[SPACE_COUNT] = {
    [SPACE_PRIVATE] = SpvStorageClassFunction,
    [SPACE_GLOBAL] = SpvStorageClassCrossWorkgroup,
    [SPACE_CONSTANT] = SpvStorageClassUniformConstant,
    [SPACE_LOCAL] = SpvStorageClassWorkgroup,
    [SPACE_GENERIC] = SpvStorageClassGeneric,
    [SPACE_DEVICE] = SpvStorageClassCrossWorkgroup,
    [SPACE_HOST] = SpvStorageClassCrossWorkgroup,
    [SPACE_INPUT] = SpvStorageClassInput,
    [SPACE_OUTPUT] = SpvStorageClassOutput,
    [SPACE_CODE] = SpvStorageClassGeneric,
    [SPACE_STATIC] = SpvStorageClassPrivate,
    [SPACE_STORAGE_BUFFER] = SpvStorageClassStorageBuffer,
    [SPACE_UNIFORM] = SpvStorageClassUniform,
    [SPACE_PUSH_CONSTANT] = SpvStorageClassPushConstant,
};

void rule_out(Target *target, SpvCapability capability)
{
    target->lacking[capability / 8] |= (uint8_t)(1U << capability % 8);
}

bool target_lacks(const Target *target, SpvCapability capability)
{
    return target->lacking[capability / 8] >> capability % 8 & 1;
}

Extension enabling_extension(const Target *target, const Needs *needs)
{
    for (unsigned i = 0; i < needs->extension_count; i++)
        if (target->allowed[needs->extensions[i]])
            return needs->extensions[i];
    return EXTENSION_COUNT;
}

static bool is_provided(const Target *target, const Needs *needs)
{
    for (unsigned i = 0; i < needs->extension_count; i++)
        if (target->preferred[needs->extensions[i]])
            return true;
    return needs->version <= target->max_version ||
           (needs->version == VERSION_NEVER && !needs->extension_count);
}

bool target_has(const Target *target, SpvCapability capability)
{
    const Needs *needs = &find_enumerant(KIND_Capability, capability)->needs;

    for (unsigned i = 0; i < needs->capability_count; i++)
        if (!target_has(target, needs->capabilities[i]))
            return false;
    return !target_lacks(target, capability) && is_provided(target, needs);
}

bool target_allows(const Target *target, const Needs *needs)
{
    bool capable = !needs->capability_count;

    for (unsigned i = 0; i < needs->capability_count && !capable; i++)
        capable = target_has(target, needs->capabilities[i]);
    return capable && is_provided(target, needs);
}

bool target_has_instruction(const Target *target, SpvOp op)
{
    return target_allows(target, &find_instruction(op)->needs);
}

void require_extension(const Target *target, Extension extension, const char *feature,
                       Failure *failure)
{
    if (!target->allowed[extension])
        fail(failure, "%s needs %s; allow it with --spirv-ext=+%s", feature,
             extension_names[extension], extension_names[extension]);
}

bool is_foreign_intrinsic(const Target *target, const char *name)
{
    size_t length;

    for (const char *list = target->foreign_intrinsics; list && *list;
         list += length + (list[length] == ','))
        if ((length = strcspn(list, ",")) && strncmp(name, list, length) == 0)
            return true;
    return false;
}

const char *validation_environment(const Target *target, Version version)
{
    static const char *const plain[] = {"spv1.0", "spv1.1", "spv1.2", "spv1.3",
                                        "spv1.4", "spv1.5", "spv1.6"};

    /* spirv-val knows no OpenCL 3.0. */
    if (target->environment && target->opencl_version < 30)
        return target->environment;
    return plain[version - VERSION_FIRST];
}

const char *default_data_layout(unsigned pointer_bits)
{
#define SPIR_ALIGNMENTS                                                                            \
    "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
    return pointer_bits == 32 ? "e-p:32:32-" SPIR_ALIGNMENTS : "e-" SPIR_ALIGNMENTS;
}
