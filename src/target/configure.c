/* Makes a target from a triple and the options. */
#include "target/target.h"

#include <stdio.h>

typedef struct Environment {
    const char *name;
    unsigned opencl_version; /* 0 for Vulkan */
    Version version;
} Environment;

static const Environment environments[] = {
    {"opencl1.2", 12, 10}, {"opencl2.0", 20, 10}, {"opencl2.1", 21, 10},
    {"opencl2.2", 22, 12}, {"opencl3.0", 30, 12}, {"vulkan1.1", 0, 13},
    {"vulkan1.2", 0, 15},  {"vulkan1.3", 0, 16},  {"vulkan1.4", 0, 16},
};

enum { DEFAULT_OPENCL_VERSION = 14, FIRST_VULKAN_VERSION = 13 };

static const Environment *find_environment(const char *name, size_t length, Failure *failure)
{
    for (size_t i = 0; i < LENGTH(environments); i++)
        if (strlen(environments[i].name) == length && starts_with(name, environments[i].name))
            return &environments[i];
    fail(failure,
         "unknown target environment '%.*s'; use opencl1.2, opencl2.0, opencl2.1, opencl2.2, "
         "opencl3.0, or vulkan1.1 to vulkan1.4",
         (int)length, name);
}

static Version parse_version(const char *text, size_t length, Failure *failure)
{
    if (length != 3 || !starts_with(text, "1.") || text[2] < '0' ||
        text[2] > '0' + VERSION_LAST - VERSION_FIRST)
        fail(failure, "unknown SPIR-V version '%.*s'; use 1.0 to 1.6", (int)length, text);
    return (Version)(VERSION_FIRST + text[2] - '0');
}

typedef struct Triple {
    bool is_spirv;
    unsigned pointer_bits; /* 0 for logical SPIR-V */
    Version version;
    const Environment *environment;
} Triple;

static Triple parse_triple(const char *text, Failure *failure)
{
    static const struct {
        const char *name;
        unsigned pointer_bits;
    } architectures[] = {
        {"spirv64", 64}, {"spirv32", 32}, {"spirv", 0}, {"spir64", 64}, {"spir", 32}};

    for (size_t i = 0; i < LENGTH(architectures); i++) {
        if (!starts_with(text, architectures[i].name))
            continue;
        Triple triple = {true, architectures[i].pointer_bits, 0, nullptr};
        const char *version = text + strlen(architectures[i].name);
        const char *vulkan = strstr(version, "-vulkan");

        version += *version == 'v';
        if (strcspn(version, "-"))
            triple.version = parse_version(version, strcspn(version, "-"), failure);
        if (vulkan && strcspn(vulkan + 1, "-") > strlen("vulkan"))
            triple.environment = find_environment(vulkan + 1, strcspn(vulkan + 1, "-"), failure);
        else if (vulkan || !triple.pointer_bits)
            triple.environment = find_environment("vulkan1.3", strlen("vulkan1.3"), failure);
        return triple;
    }
    return (Triple){};
}

/* Intel's FPGA extensions passed to Altera, and both names are in use. */
static const char *without_fpga_vendor(const char *name)
{
    if (starts_with(name, "SPV_INTEL_") || starts_with(name, "SPV_ALTERA_"))
        return strchr(name + strlen("SPV_"), '_');
    return name;
}

/* A driver refuses a module for any extension that it does not know, so `all` prefers only those
 * that OpenCL runtimes have, and whose absence costs most. */
static bool is_widespread(const Target *target, Extension extension)
{
    return target->flavour == OPENCL && (extension == SPV_EXT_shader_atomic_float_add ||
                                         extension == SPV_EXT_shader_atomic_float_min_max);
}

static void allow_extension(Target *target, const char *item, size_t length, Failure *failure)
{
    char name[128];
    bool sign = *item == '+' || *item == '-';
    bool found = false;

    snprintf(name, sizeof name, "%.*s", (int)length - sign, item + sign);
    bool all = strcmp(name, "all") == 0;
    bool khronos = strcmp(name, "khr") == 0 || strcmp(name, "KHR") == 0;
    for (Extension e = 0; e < EXTENSION_COUNT; e++) {
        if (all || (khronos && starts_with(extension_names[e], "SPV_KHR_")) ||
            strcmp(without_fpga_vendor(extension_names[e]), without_fpga_vendor(name)) == 0) {
            target->allowed[e] = *item != '-';
            target->preferred[e] =
                target->allowed[e] &&
                (target->preferred[e] || !(all || khronos) || is_widespread(target, e));
            found = true;
        }
    }
    if (!found)
        fail(failure, "unknown SPIR-V extension '%s' in --spirv-ext", name);
    target->untyped_pointers = target->preferred[SPV_KHR_untyped_pointers];
}

static void remove_capability(Target *target, const char *name, size_t length, Failure *failure)
{
    const Token *token = find_named_token(&operand_kinds[KIND_Capability].enumerants, name, length);

    if (!token)
        fail(failure, "unknown capability '%.*s' in --without", (int)length, name);
    rule_out(target, token->value);
}

static void for_each_item(Target *target, const char *list, Failure *failure,
                          void (*apply)(Target *, const char *, size_t, Failure *))
{
    for (size_t length; list && *list; list += length + (list[length] == ','))
        if ((length = strcspn(list, ",")))
            apply(target, list, length, failure);
}

/* Before 3.0, OpenCL's environment specification lists the core capabilities of each version. */
static bool is_in_opencl(SpvCapability capability, unsigned version)
{
    static const struct {
        SpvCapability capability;
        unsigned since;
    } permitted[] = {
        {SpvCapabilityAddresses, 12},      {SpvCapabilityFloat16Buffer, 12},
        {SpvCapabilityInt8, 12},           {SpvCapabilityInt16, 12},
        {SpvCapabilityInt64, 12},          {SpvCapabilityKernel, 12},
        {SpvCapabilityLinkage, 12},        {SpvCapabilityVector16, 12},
        {SpvCapabilityFloat16, 12},        {SpvCapabilityFloat64, 12},
        {SpvCapabilityImageBasic, 12},     {SpvCapabilityLiteralSampler, 12},
        {SpvCapabilitySampled1D, 12},      {SpvCapabilityImage1D, 12},
        {SpvCapabilitySampledBuffer, 12},  {SpvCapabilityImageBuffer, 12},
        {SpvCapabilityImageReadWrite, 20}, {SpvCapabilityDeviceEnqueue, 20},
        {SpvCapabilityGenericPointer, 20}, {SpvCapabilityGroups, 20},
        {SpvCapabilityPipes, 20},          {SpvCapabilitySubgroupDispatch, 22},
        {SpvCapabilityPipeStorage, 22},
    };

    for (size_t i = 0; i < LENGTH(permitted); i++)
        if (permitted[i].capability == capability)
            return permitted[i].since <= version;
    return false;
}

static void restrict_to_opencl(Target *target)
{
    FOR_EACH (token, &operand_kinds[KIND_Capability].enumerants)
        if (!token->needs.extension_count && !is_in_opencl(token->value, target->opencl_version))
            rule_out(target, token->value);
}

static void choose_versions(Target *target, const SpvllcOptions *options, Version stated,
                            const Environment *environment, Failure *failure)
{
    /* OpenCL 3.0 leaves the version to the device. */
    bool fixed = environment && environment->opencl_version < 30;

    target->min_version = target->flavour == VULKAN ? FIRST_VULKAN_VERSION : VERSION_FIRST;
    target->max_version = environment ? environment->version : DEFAULT_OPENCL_VERSION;
    if (options->max_version) {
        Version cap = parse_version(options->max_version, strlen(options->max_version), failure);
        stated = stated ? MIN(stated, cap) : cap;
    }
    if (stated)
        target->max_version = fixed ? MIN(stated, environment->version) : stated;
    if (target->max_version < target->min_version)
        fail(failure, "Vulkan modules need SPIR-V 1.3 or later");
}

/* Version 200 is llvm-spirv's own draft, which spirv-val rejects. What reads it reads 100 too. */
static DebugInfo parse_debug_info(const char *name, Failure *failure)
{
    static const char *const names[] = {"none", "lines", "ocl-100", "nonsemantic-shader-100",
                                        "nonsemantic-shader-200"};

    for (unsigned i = 0; i < LENGTH(names); i++)
        if (strcmp(name, names[i]) == 0)
            return MIN(i, DEBUG_SHADER);
    fail(failure,
         "unknown kind of debug information '%s'; use none, lines, ocl-100 or "
         "nonsemantic-shader-100",
         name);
}

void target_init(Target *target, const SpvllcOptions *options, const char *module_triple,
                 Failure *failure)
{
    const char *text = options->triple ? options->triple : module_triple;
    Triple triple = parse_triple(*text ? text : "spirv64", failure);
    const Environment *environment = triple.environment;

    if (!triple.is_spirv)
        fail(failure, "'%s' is not a SPIR-V target; name one, such as -mtriple=spirv64", text);
    if (options->target_env)
        environment = find_environment(options->target_env, strlen(options->target_env), failure);
    if (environment && environment->opencl_version && !triple.pointer_bits)
        fail(failure, "%s takes spirv32 or spirv64, not '%s'", environment->name, text);

    *target = (Target){
        .flavour = environment && !environment->opencl_version ? VULKAN : OPENCL,
        .environment = environment ? environment->name : nullptr,
        .opencl_version = environment ? environment->opencl_version : 0,
        .pointer_bits = triple.pointer_bits,
        .foreign_intrinsics = options->foreign_intrinsics,
        .narrow_double = options->narrow_double,
        .whole_program = options->whole_program,
        .device_addresses = options->device_addresses,
        .clspv_reflection = options->clspv_reflection,
    };
    if (target->flavour != VULKAN &&
        (options->device_addresses || options->clspv_reflection || options->reflect))
        fail(failure, "--reflect, --clspv-reflection and --device-addresses are for Vulkan; add "
                      "-mtriple=spirv-unknown-vulkan1.3-compute");
    choose_versions(target, options, triple.version, environment, failure);
    if (target->opencl_version && target->opencl_version < 30)
        restrict_to_opencl(target);
    rule_out(target, target->flavour == VULKAN ? SpvCapabilityKernel : SpvCapabilityShader);
    if (target->flavour == VULKAN) {
        rule_out(target, SpvCapabilityAddresses);
        rule_out(target, SpvCapabilityLinkage);
        target->whole_program = true;
    }
    for_each_item(target, options->extensions, failure, allow_extension);
    target->debug_info =
        options->debug_info ? parse_debug_info(options->debug_info, failure) : DEBUG_LINES;
    target->allowed[SPV_KHR_non_semantic_info] |= target->debug_info == DEBUG_SHADER;
    for_each_item(target, options->without, failure, remove_capability);
    if (target->flavour == OPENCL && target->pointer_bits == 64 &&
        target_lacks(target, SpvCapabilityInt64))
        fail(failure, "spirv64 needs Int64 for its addresses; use spirv32 with --without=Int64");
}
