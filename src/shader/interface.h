/* All that a host must know to run a module's kernels. */
#pragma once

#include "shader/shader.h"
#include "spirv/builder.h"

typedef enum ResourceKind {
    RESOURCE_STORAGE_BUFFER,
    RESOURCE_UNIFORM_BUFFER,
    RESOURCE_SAMPLED_IMAGE,
    RESOURCE_STORAGE_IMAGE,
    RESOURCE_UNIFORM_TEXEL_BUFFER,
    RESOURCE_STORAGE_TEXEL_BUFFER,
    RESOURCE_SAMPLER,
    /* The rest have no descriptor. */
    RESOURCE_PUSH_CONSTANTS,
    RESOURCE_LOCAL,
    RESOURCE_PLAIN,
    RESOURCE_DEVICE_ADDRESS,
} ResourceKind;

/* A channel of an HLSL typed buffer. */
typedef struct Texel {
    uint32_t bits;
    bool is_float, is_signed;
    const Token *format;
} Texel;

typedef struct Member {
    const char *name; /* or null */
    uint32_t offset;
} Member;

constexpr uint32_t UNBOUNDED = UINT32_MAX;

typedef struct Resource {
    const char *name;
    ResourceKind kind;
    uint32_t set, binding;
    uint32_t offset, size; /* in the plain data; for local memory, the size is an element's */
    uint32_t spec_id;      /* of local memory's element count */
    const char *view;      /* an image's, as in "2d_array" */
    bool is_restrict, is_read, is_written;
    /* Where in the plain data an image's channel order and type go, if the kernel asks. */
    bool has_format;
    uint32_t format_offset;

    /* Of what an HLSL shader declares. */
    uint32_t count;      /* of descriptors, if it is an array of them */
    uint32_t stride;     /* of a storage buffer's elements */
    bool is_non_uniform; /* some index into that array */
    Texel texel;
    Vec(Member) members;
} Resource;

static inline bool has_descriptor(const Resource *resource)
{
    return resource->kind < RESOURCE_PUSH_CONSTANTS;
}

static inline bool is_plain(const Resource *argument)
{
    return argument->kind >= RESOURCE_PLAIN;
}

typedef enum Stage { STAGE_COMPUTE, STAGE_VERTEX, STAGE_PIXEL, STAGE_COUNT } Stage;
extern const char *const stage_names[STAGE_COUNT];

enum { LOCATION_SIZE = 16, MAX_LOCATIONS = 4096 };

typedef struct StageVariable {
    const char *name, *type;
    const char *built_in; /* or null, and then it has a location */
    uint32_t location;
} StageVariable;

typedef struct Kernel {
    const char *name;
    Vec(Resource) arguments;
    Resource plain_data;
    Resource dynamic_memory; /* where all `extern __shared__` arrays start; nameless without any */
    uint32_t workgroup_size[3], subgroup_size; /* 0 if the host chooses */
    bool prints;
    uint32_t symbol; /* of its entry point, once lowered */

    /* Of an HLSL shader. */
    Stage stage;
    Vec(const Resource *) resources;       /* that it uses */
    Vec(StageVariable) stage_variables[2]; /* inputs and outputs */
    bool reconverges, has_derivatives, writes_depth;
} Kernel;

typedef struct LiteralSampler {
    Resource resource;
    const Word *constant; /* an OpConstantSampler */
} LiteralSampler;

typedef Vec(uint8_t) Bytes;

enum {
    SPEC_WORKGROUP_SIZE = 0, /* three ids */
    SPEC_FIRST_LOCAL = 3,
    SPEC_GLOBAL_OFFSET = 1000, /* three ids */
    SPEC_WORK_DIMENSIONS = 1003,
};

/* How far before its object a 32-bit pointer may point and still keep its tag. */
enum { ROOM_BEFORE_OBJECT = 1 << 16 };

/* What every Vulkan device offers. */
enum { MAX_PUSH_CONSTANT_BYTES = 128, MAX_UNIFORM_BYTES = 16384 };

struct Interface {
    Arena *arena;
    const Target *target;
    const Pool *pool;
    Vec(Kernel) kernels;
    Vec(LiteralSampler) samplers;
    Vec(const Word *) formats; /* OpPrintfFormat instructions, by their number */
    Resource variables;        /* the mutable program-scope ones; the size is 0 without any */
    Bytes initial_bytes;       /* of the variables; zeros follow */
    Resource printf_buffer;
    /* BuiltIn WorkgroupSize overrides the size of every kernel, so the host must set all. */
    bool shares_workgroup_size;
    bool uses_global_offset, uses_work_dimensions;
    uint32_t pointer_size;
    bool uses_pointer_values; /* in memory or as integers */
    uint32_t offset_bits;     /* in a pointer's value, below the tag of its object */

    /* The variables that stand for these follow one another in the module. */
    Vec(Resource *) declared;
    uint32_t first_declared;
};

/* Whether the host sets the kernel's work-group size through specialisation constants. */
static inline bool has_chosen_size(const Interface *interface, const Kernel *kernel)
{
    return interface->shares_workgroup_size || !kernel->workgroup_size[0];
}

/* Names it in any failure that follows. */
void blame_kernel(const Interface *interface, const Kernel *kernel);
const char *copy_name(Arena *arena, LLVMValueRef value);

/* The first `size` bytes of the program-scope variables. */
const char *initial_bytes_in_hex(const Interface *interface, uint32_t size);

/* Appends NonSemantic.ClspvReflection to the definition of each entry point. */
void add_clspv_reflection(const Interface *interface, Builder *b, Symbol *symbols);
