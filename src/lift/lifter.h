/* SPIR-V to LLVM IR: what the files of this folder share.
 *
 * LLVM's builder trusts its caller, and the loader checks only structure and memory. So every
 * operand is fetched through a function that checks its type, and every value has the LLVM type
 * of its SPIR-V type. Whatever LLVM's verifier would refuse is refused first, with its place. */
#pragma once

#include "lift/dominance.h"
#include "lift/load.h"
#include "target/target.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

typedef struct Type Type;

typedef struct Member {
    const Type *type;
    uint64_t offset;
    unsigned field; /* its index in the structure's memory type */
} Member;

/* A value has no padding, and is loaded and stored part by part where memory has some. */
struct Type {
    SpvOp op;
    const Word *inst;
    LLVMTypeRef llvm;      /* of a value */
    LLVMTypeRef memory;    /* with explicit offsets and strides; null for a type with no size */
    const Type *element;   /* of a vector, matrix or array */
    const Member *members; /* of a structure */
    uint64_t count;        /* of elements or members */
    uint64_t stride;       /* between elements in memory */
    uint64_t parts;        /* the nodes of its tree, itself included */
    unsigned depth, alignment;
    bool holds_image;            /* so LLVM has no null value of it */
    bool is_writable, is_shared; /* whether any member is, by its decorations */
};

/* What is known of an id. */
typedef struct Lifted {
    LLVMValueRef value;
    LLVMValueRef symbol;    /* a function, a block, or a descriptor's name */
    const Type *type;       /* a type's own, or the layout that a pointer's target has */
    LLVMMetadataRef node;   /* a loop header's hints, or a file */
    uint32_t notes;         /* the last of its decorations and names */
    uint32_t block;         /* the number of a block or of a value's block; 0 outside functions */
    uint32_t member_notes;  /* the last of its members' decorations */
    uint32_t weight : 31;   /* a constant's nodes, counting shared ones each time */
    uint32_t is_shared : 1; /* a pointer into a coherent or volatile buffer */
} Lifted;

/* A decoration and its operands. A name is one too, of kind NOTE_NAME. */
typedef struct Note {
    Word kind, member;
    const Word *operands;
    uint32_t count, previous;
    uint32_t depth; /* the length of its list */
} Note;
enum { NOTE_NAME = 0x7FFFFFFE, NOTE_ENTRY_POINT, NO_MEMBER = 0x7FFFFFFF };

typedef enum Dialect { OPENCL_1_2, OPENCL_2_0, FRIENDLY } Dialect;

/* Blocks are numbered from 1 through the whole module. */
typedef struct Phi {
    const Word *inst;
    uint32_t block;
} Phi;

/* Of a value in another block than its own. */
typedef struct FarUse {
    const Word *inst;
    Id value;
    uint32_t block;
} FarUse;

typedef struct Lifter {
    Loaded *m;
    Arena *arena;
    Dialect dialect;
    bool handles_as_pointers;
    bool is_shader, has_buffer_blocks, has_strings;
    unsigned shader_alignment; /* the most that an access to a shader's memory claims */
    uint64_t budget;           /* of work that is not proportional to the input */

    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder, entry_builder;
    LLVMTypeRef i1, i8, i32, i64, size_type, void_type;
    LLVMValueRef zero; /* an i32 */

    Lifted *lifted; /* beside the loader's definitions */
    Vec(Note) notes;
    Vec(const Word *) entry_points, modes;
    Vec(const char *) argument_strings; /* sorted */
    const Word *source;
    Id workgroup_size;
    Map specializations; /* from a SpecId to one more than its index in `specialized` */
    Vec(uint64_t) specialized;
    Map builtin_variables;              /* from a global to one more than its BuiltIn */
    Vec(LLVMValueRef) provisional;      /* builtin variables and functions, dropped if unused */
    Map own_functions;                  /* those that are not imported */
    unsigned builtin_spaces;            /* a bit for each address space that has one */
    uint8_t arithmetic_rows[256];       /* by opcode */
    const struct Row *opencl_rows[256]; /* by instruction, once found */
    Text name;

    LLVMDIBuilderRef debug; /* if the module has line information */
    LLVMMetadataRef subprogram;
    Id subprogram_file;

    /* The function in hand. */
    Id function, label;
    uint32_t entry, block, next_entry; /* `block` is 0 between blocks */
    Vec(Phi) phis;
    Vec(FarUse) far_uses;
    Vec(BlockPair) edges;
    Map edge_counts;            /* between two blocks, or from 0, which stands for all */
    Map seen;                   /* a switch's cases, or a phi's blocks */
    LLVMMetadataRef loop_hints; /* for the next branch */
    Vec(LLVMValueRef) removable;
} Lifter;

#define REJECT(l, ...) reject((l)->m, __VA_ARGS__)

static inline Lifted *lifted(const Lifter *l, Id id)
{
    return &l->lifted[id_map_get(&l->m->ordinals, id)];
}

/* Lifts an instruction whose result has this type, or void. Null if it is not the handler's. */
typedef LLVMValueRef Handler(Lifter *l, const Word *inst, const Type *type);

/* ---- notes.c */

/* `last` is a Lifted's `notes` or `member_notes`. */
#define FOR_EACH_NOTE(note, l, last)                                                               \
    for (const Note *(note) = &(l)->notes.at[last]; (note) != (l)->notes.at;                       \
         (note) = &(l)->notes.at[(note)->previous])

void collect_notes(Lifter *l);
/* The operands of a decoration of the id itself, or null. */
const Word *find_note(const Lifter *l, Id id, Word kind);
Word note_value(const Lifter *l, Id id, Word kind, Word otherwise);
const char *debug_name(const Lifter *l, Id id); /* or "" */
/* What follows the prefix in one of the "kernel_arg_" strings, or null. */
const char *argument_string(const Lifter *l, const char *prefix);
/* An instruction's operands from `first` on, with those of the instructions that continue it. */
Words continued_operands(Lifter *l, const Word *inst, uint32_t first, SpvOp continuation);

/* ---- types.c */

void lift_type(Lifter *l, const Word *inst);
const Type *type_named(Lifter *l, Id id);
const Type *sized_type(Lifter *l, const Type *type);
const Type *sized_or_void(Lifter *l, Id id);
const Type *pointee_type(Lifter *l, const Type *pointer); /* null if it is untyped */
const Type *part_type(Lifter *l, const Type *composite, uint64_t index);
unsigned address_space(Lifter *l, SpvStorageClass storage);

static inline bool is_handle(const Type *type)
{
    return type->op == SpvOpTypeImage || type->op == SpvOpTypeSampler ||
           type->op == SpvOpTypeSampledImage;
}

/* A cooperative matrix, which only SPIR-V-friendly calls can make or look into. */
static inline bool is_tile(const Type *type)
{
    return type->op == SpvOpTypeCooperativeMatrixKHR;
}

/* ---- values.c */

typedef enum Kind { BOOLS = 1, INTEGERS = 2, FLOATS = 4, POINTERS = 8 } Kind;

LLVMTypeRef scalar_of(LLVMTypeRef type);
unsigned lanes_of(LLVMTypeRef type); /* 1 for a scalar */
LLVMTypeRef with_lanes_of(LLVMTypeRef scalar, LLVMTypeRef shape);
Kind kind_of(LLVMTypeRef type);                        /* of a scalar or vector, or 0 */
unsigned lane_bits(const Lifter *l, LLVMTypeRef type); /* of one lane */
void require_kind(Lifter *l, LLVMTypeRef type, unsigned kinds, const char *role);

/* A constant that is a call in LLVM IR. */
bool is_made_at_use(Lifter *l, const Word *inst);
const Type *value_type(Lifter *l, Id value);
LLVMValueRef value_of(Lifter *l, Id id);
LLVMValueRef typed_value(Lifter *l, Id id, LLVMTypeRef type);
/* A value of one of the kinds, with that many lanes; 0 lanes is any number. */
LLVMValueRef value_like(Lifter *l, Id id, unsigned kinds, unsigned lanes);
LLVMValueRef scalar_integer(Lifter *l, Id id);
LLVMValueRef pointer_value(Lifter *l, Id id);
bool is_known(Lifter *l, Id id, uint64_t *bits); /* whether it is an integer constant */
uint64_t known_value(Lifter *l, Id id);
void define(Lifter *l, Id id, const Type *type, LLVMValueRef value);

LLVMValueRef int32(const Lifter *l, uint64_t value);
LLVMValueRef broadcast(Lifter *l, LLVMValueRef scalar, LLVMTypeRef shape);
LLVMValueRef integers(Lifter *l, LLVMTypeRef type, int64_t value);
LLVMValueRef reals(Lifter *l, LLVMTypeRef type, double value);
LLVMValueRef fit_integer(Lifter *l, LLVMValueRef integer, LLVMTypeRef type, bool is_signed);
LLVMValueRef fit_float(Lifter *l, LLVMValueRef real, LLVMTypeRef type);
/* A lane or a member. */
LLVMValueRef get_part(Lifter *l, LLVMValueRef whole, uint64_t index);
LLVMValueRef set_part(Lifter *l, LLVMValueRef whole, uint64_t index, LLVMValueRef part);
/* The first lanes of a vector; any more are undefined. One lane is a scalar. */
LLVMValueRef first_lanes(Lifter *l, LLVMValueRef vector, unsigned count);
/* The instruction is dropped at the end of the function if nothing uses it. */
LLVMValueRef if_used(Lifter *l, LLVMValueRef value);
LLVMBuilderRef at_entry(Lifter *l);
void spend(Lifter *l, uint64_t work);

/* ---- constants.c */

void specialize(Lifter *l, const char *assignments);
Text describe_spec_constants(Lifter *l);
LLVMValueRef lift_constant(Lifter *l, const Word *inst, const Type *type);
LLVMValueRef null_of(Lifter *l, const Type *type);
LLVMValueRef number_from(Lifter *l, const Type *type, const Word *words);
LLVMValueRef laid_out_constant(Lifter *l, const Type *type, LLVMValueRef value);

/* ---- symbols.c */

void lift_global_variable(Lifter *l, const Word *inst);
LLVMValueRef declare_function(Lifter *l, Id id);
/* Gives a symbol exactly this name, renaming an internal one that has it. */
void claim_name(Lifter *l, LLVMValueRef symbol, const char *name);
/* After an OpFunction or a parameter; null after the last. */
const Word *next_parameter(const Word *inst);
unsigned alignment_of(Lifter *l, Id id, unsigned otherwise);
const Type *variable_type(Lifter *l, const Word *inst);
void add_attribute(Lifter *l, LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                   uint64_t value);
LLVMAttributeRef type_attribute(Lifter *l, const char *name, LLVMTypeRef type);

/* ---- functions.c */

/* `line` is an OpLine just before it, or null. Returns the function's OpFunctionEnd. */
const Word *lift_function(Lifter *l, const Word *start, const Word *line);
bool has_no_effect(const Lifter *l, const Word *inst);

/* ---- lines.c */

void begin_function_lines(Lifter *l, const Word *start, const Word *end, const Word *line_before);
void lift_line(Lifter *l, const Word *inst); /* ignores any other instruction */
void forget_line(Lifter *l);

/* ---- metadata.c */

LLVMMetadataRef string_node(const Lifter *l, const char *text);
LLVMMetadataRef number_node(const Lifter *l, Word value);
void keep_decorations(Lifter *l, Id id, LLVMValueRef global);
void describe_module(Lifter *l);

/* ---- resources.c: a Vulkan module's descriptors */

bool is_descriptor(const Lifter *l, const Word *inst);
/* Of a buffer, a pointer; of an image or sampler, the handle. `index` is 0 for a single one. */
LLVMValueRef open_descriptor(Lifter *l, const Word *variable, Id index);
/* A chain to an image or sampler, which becomes nothing until it is loaded. */
bool is_deferred(Lifter *l, const Word *inst);
/* Null unless the pointer is to a descriptor or a literal sampler. */
LLVMValueRef load_handle(Lifter *l, Id pointer);
Handler lift_array_length;

/* ---- The handlers, each in the file of its name */

Handler lift_arithmetic, lift_composite, lift_matrix, lift_memory, lift_atomic, lift_image;
Handler lift_builtin, lift_direct, lift_enqueue, lift_glsl;
void index_arithmetic(Lifter *l);
LLVMValueRef sampler_from_literal(Lifter *l, const Word *inst);
LLVMValueRef dot_product(Lifter *l, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef float_operation(Lifter *l, LLVMOpcode op, LLVMValueRef a, LLVMValueRef b);
void apply_fast_math(Lifter *l, Id id, LLVMValueRef value);

/* ---- work_items.c */

/* Null unless the pointer is into a builtin variable that a call can stand for. */
LLVMValueRef load_builtin(Lifter *l, LLVMValueRef pointer, LLVMTypeRef type);

static inline bool points_to_builtins(const Lifter *l, LLVMValueRef pointer)
{
    return l->builtin_spaces >> LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) & 1;
}

/* ---- module.c */

/* Set `m`, `arena` and the options first. Close the lifter whether or not this returns. */
void lift_module(Lifter *l, const char *name, const char *spec_constants);
void close_lifter(Lifter *l);
