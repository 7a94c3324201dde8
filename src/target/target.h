/* What the target has: its flavour, version, extensions, capabilities and address spaces. */
#pragma once

#include "spirv/grammar.h"

#include <spvllc/spvllc.h>

typedef enum Flavour { OPENCL, VULKAN } Flavour;

/* The last two are OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo.100. */
typedef enum DebugInfo { DEBUG_NONE, DEBUG_LINES, DEBUG_OPENCL, DEBUG_SHADER } DebugInfo;

typedef struct Target {
    Flavour flavour;
    const char *environment; /* as --target-env names it, or null for plain SPIR-V */
    unsigned opencl_version; /* the environment's, times ten, or 0 */
    unsigned pointer_bits;
    DebugInfo debug_info;
    const char *foreign_intrinsics;
    Version min_version, max_version;
    bool narrow_double, whole_program, untyped_pointers;
    bool device_addresses, clspv_reflection;
    bool hlsl; /* the entry points are shaders, and not kernels; known once the module is read */
    /* An allowed extension serves where nothing else would, and a preferred one wherever it can. */
    bool allowed[EXTENSION_COUNT], preferred[EXTENSION_COUNT];
    uint8_t lacking[CAPABILITY_LIMIT / 8 + 1]; /* a bit for each capability */
} Target;

/* `module_triple` is the IR's own, and may be empty. */
void target_init(Target *target, const SpvllcOptions *options, const char *module_triple,
                 Failure *failure);

/* Whether the version or a preferred extension, and a capability, let the target use a token. */
bool target_allows(const Target *target, const Needs *needs);
bool target_has(const Target *target, SpvCapability capability);
bool target_has_instruction(const Target *target, SpvOp op);
/* Whether --without or the environment rules the capability out. */
bool target_lacks(const Target *target, SpvCapability capability);
void rule_out(Target *target, SpvCapability capability);

/* The allowed extension that provides a token, or EXTENSION_COUNT. */
Extension enabling_extension(const Target *target, const Needs *needs);

/* Refuses a feature whose extension is not allowed, and says how to allow it. */
void require_extension(const Target *target, Extension extension, const char *feature,
                       Failure *failure);

/* Whether the user has an unknown intrinsic of this name defined elsewhere. */
bool is_foreign_intrinsic(const Target *target, const char *name);

/* The environment to validate a module of this version in. */
const char *validation_environment(const Target *target, Version version);

/* LLVM's address spaces for SPIR-V. */
typedef enum AddressSpace {
    SPACE_PRIVATE,
    SPACE_GLOBAL,
    SPACE_CONSTANT,
    SPACE_LOCAL,
    SPACE_GENERIC,
    SPACE_DEVICE,
    SPACE_HOST,
    SPACE_INPUT,
    SPACE_OUTPUT,
    SPACE_CODE,
    SPACE_STATIC,
    SPACE_STORAGE_BUFFER,
    SPACE_UNIFORM,
    SPACE_PUSH_CONSTANT,
    SPACE_COUNT
} AddressSpace;

extern const SpvStorageClass storage_classes[SPACE_COUNT];

/* The data layout that SPIR-V consumers assume, for modules that state none. */
const char *default_data_layout(unsigned pointer_bits);
