/* The state of one thread's instruction selection. */
#pragma once

#include "isel/types.h"
#include "spirv/builder.h"
#include "spirv/program.h"

#include <llvm-c/Target.h>

/* What few modules need, and what changes all of a module when one does. Selection starts without;
 * on meeting the need it gives up, and starts again with it. */
typedef enum Mode {
    WHOLE_MODULE = 1,            /* every body is in memory, so a function's uses are all known */
    PRIVATE_IS_GENERIC = 2,      /* address space 0 may point anywhere, as in C and Rust */
    CONSTANT_IS_GLOBAL = 4,      /* generic pointers reach constant data */
    REAL_FUNCTION_ADDRESSES = 8, /* they cross between modules */
    NO_POISON = 16,              /* a value that may be undefined is frozen */
} Mode;

/* An LLVM value as the target holds it. Its type's form tells which member is meant. */
typedef struct Value {
    const Type *type;
    union {
        Id id;
        const struct Value *parts;
    };
} Value;

/* Values, by their LLVM counterparts. */
typedef struct Values {
    Map index; /* one more than the position */
    Vec(Value) list;
} Values;

/* A function is compiled in its own role and, if needed, again for the module's own calls. */
typedef enum Role {
    ORDINARY,
    KERNEL,
    INNER, /* a kernel that is called, or a function that tells its caller of a trap */
} Role;

/* The function being selected. */
typedef struct Body {
    Role role;
    const Type *result;
    Id trap_flag;       /* points to a word that is set after a trap; 0 until needed */
    Id extra_arguments; /* of a variadic function */
    Id dynamic_memory;  /* a kernel's last parameter, if it reaches `extern __shared__` arrays */
    bool forbids_contraction, has_locations;
    bool stack_is_known, has_stack; /* for arrays of a run-time size */
    unsigned careful_widths; /* of floats whose zeros, infinities and NaNs Vulkan must preserve */
    struct ValueSet *frozen; /* what goes into its freezes; null until there is one */
} Body;

/* The metadata of a function or variable. */
typedef struct Attachments {
    LLVMValueRef holder;
    LLVMValueMetadataEntry *entries;
    size_t count;
} Attachments;

struct Isel {
    Builder *b;
    Pool *pool;
    Arena *arena;
    Arena scratch; /* emptied after each symbol */
    Failure *failure;
    const Target *target;
    bool vulkan;
    Mode mode, wanted_mode;

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    Map type_index;
    Vec(const Type *) types;
    const Type *void_type, *i1, *i32, *size_type;
    const Type *limb; /* the widest legal integer */
    Id byte_id;
    unsigned depth; /* of nested types or constants */

    Vec(LLVMValueRef) globals; /* variables, then functions */
    Map global_index;          /* one more than the position */
    Words requested;           /* symbols that new code refers to */
    struct Startup *startup;
    struct LocalMemory *local_memory;
    struct Targets *targets; /* of indirect calls */
    struct Escapes *escapes;
    struct StatedModes *stated_modes;
    bool has_decorations;
    Map trapping; /* functions that may trap; known in WHOLE_MODULE mode */
    Map callee_index;
    Vec(struct Callee *) callees;
    Values constants[2]; /* in code, and in initialisers */
    unsigned attribute_kinds[16], nontemporal_kind, decorations_kind;

    LLVMValueRef symbol, instruction; /* where selection is, for diagnostics */
    Attachments attachments;          /* of the last symbol that was asked */
    LLVMFastMathFlags fast_math;      /* the instruction's, on Vulkan; none in a helper */
    Values values;
    struct Flow *flow;
    struct Debug *debug;
    Body body;
};

/* Returns only if selection is in that mode. */
void need_mode(Isel *s, Mode mode);

#define REFUSE(s, ...) fail((s)->failure, __VA_ARGS__)
#define SCRATCH(s, T, n) ((T *)arena_alloc(&(s)->scratch, (size_t)(n) * sizeof(T)))

static inline const Value *find_value(const Values *values, LLVMValueRef key)
{
    uint32_t position = map_get(&values->index, pointer_key(key));
    return position ? &values->list.at[position - 1] : nullptr;
}

static inline void remember(Isel *s, Values *values, LLVMValueRef key, Value value)
{
    PUSH(s->arena, &values->list, value);
    map_put(s->arena, &values->index, pointer_key(key), values->list.count);
}

static inline const Type *type_of(Isel *s, LLVMTypeRef llvm)
{
    uint32_t position = map_get(&s->type_index, pointer_key(llvm));
    return position ? s->types.at[position - 1] : add_type(s, llvm);
}

static inline const Type *type_of_value(Isel *s, LLVMValueRef value)
{
    return type_of(s, LLVMTypeOf(value));
}

static inline const char *name_of(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);

    /* A leading 1 tells LLVM not to decorate the name. */
    return name + (*name == '\1');
}

/* Guards recursion over types and constants; undo it with `s->depth--`. */
void go_deeper(Isel *s);
