/* Logical addressing. Vulkan has variables and no addresses, so a pointer becomes a byte offset
 * and, if it can point to several objects, a tag that says which. For each kernel in turn:
 *
 *     trace_pointers    finds the objects that each pointer may point to
 *     lay_out_objects   packs objects, and chooses the type that each is an array of
 *     lower_function    rewrites a function: offsets for pointers, indices for accesses
 *
 * Bindings belong to a kernel, so a function that touches any is lowered once for each. */
#pragma once

#include "shader/interface.h"
#include "support/map.h"

/* ---- The program as selection left it */

typedef struct FlatType {
    uint64_t size;
    uint32_t alignment;
    Id lowered;         /* as a value; a pointer or handle is an offset and a tag */
    bool holds_pointer; /* or handle */
} FlatType;

/* A constant that is computed from addresses. */
typedef struct Relocation {
    uint32_t position;
    Id constant;
} Relocation;

/* A variable outside any function. */
typedef struct Variable {
    const char *name;
    Code code;
    SpvStorageClass storage;
    Id type, initialiser; /* the initialiser is 0 if it is undefined */
    uint32_t size, alignment;
    bool is_constant;
    bool is_dynamic; /* work-group memory of a size that the host sets */
    Bytes bytes;     /* zeros follow */
    Vec(Relocation) relocations;
    bool in_buffer; /* with the mutable program-scope variables */
    uint32_t buffer_offset;
    Resource *resource;      /* that it stands for, in HLSL */
    uint32_t object, kernel; /* its object, which is valid for that kernel */
} Variable;

typedef struct Function {
    const char *name;
    const Code *code;
    uint32_t number;       /* from 1 */
    uint32_t *definitions; /* by local id: the position of its instruction */
    uint32_t *nodes;       /* by local id; that of SELF is for the result */
    Vec(struct Function *) callees;
    Vec(const Word *) phis;
    Vec(const Word *) descriptions; /* names and alignments */
    uint32_t visit, next_callee;    /* for the walk over the call graph */
    bool is_on_path;
    bool depends_on_kernel;
    Id lowered;
} Function;

/* ---- Objects */

typedef enum ObjectKind {
    /* Objects of one of these kinds that meet in a pointer are packed into one array. */
    OBJECT_PRIVATE,
    OBJECT_WORKGROUP,
    OBJECT_CONSTANT,
    PACKED_KINDS,

    OBJECT_BUFFER = PACKED_KINDS, /* has a variable for each type that it is seen as */
    OBJECT_LOCAL_ARGUMENT,        /* work-group memory whose size the host sets */
    OBJECT_BLOCK,                 /* push constants or a uniform buffer */
    OBJECT_STAGE,                 /* an input or output, which keeps its type */
    OBJECT_HANDLE,                /* an image or sampler */
    OBJECT_TEXELS,                /* an HLSL typed buffer */
    OBJECT_DEVICE_MEMORY,         /* all that the addresses which the host wrote lead to */
    OBJECT_NOWHERE,               /* null, and other numbers */
} ObjectKind;

/* Each of these is 0 before the first access, and MIXED once two accesses disagree. */
constexpr uint32_t MIXED = UINT32_MAX;
typedef struct Usage {
    Id type, lane;     /* of whole aligned accesses */
    uint32_t function; /* its number */
    uint32_t flags;
} Usage;
enum { READ = 1, WRITTEN = 2, VOLATILE = 4, FORMAT_QUERIED = 8, WIDE_ATOMIC = 16 };

static inline bool is_known(Id choice)
{
    return choice && choice != MIXED;
}

typedef struct Object {
    ObjectKind kind;
    const char *name;
    const Variable *source; /* if it is a variable outside functions */
    Resource *resource;     /* if the host provides it */
    uint32_t node;          /* which points to it alone */
    uint32_t bit;           /* in a node's set, unless it is of a packed kind */
    uint32_t size, alignment;
    uint32_t owner; /* the number of the function with its alloca, or MIXED */
    Usage usage;

    /* An alloca of one pointer is traced like a phi, for as long as its address goes nowhere. */
    uint32_t contents; /* a node */
    Id contents_type;
    bool is_address_taken;

    uint32_t pack, next_member, base; /* the pack is its first member */

    /* Of a pack, or an object that is in none. */
    SpvStorageClass storage;
    uint32_t tag;
    Id unit; /* it is an array of these, or if `is_array` is false just one */
    bool is_array, is_aliased, is_coherent;
    bool is_lookup;  /* a function of the index instead of a variable */
    bool is_boolean; /* a builtin that the IR takes for a word */
    uint32_t unit_count;
    Id variable;
} Object;

/* An array of descriptors has a tag for each, above those of all other objects. */
enum { TAGS_PER_ARRAY = 1 << 22 };

static inline bool is_descriptor_array(const Object *object)
{
    return object->resource && object->resource->count;
}

/* Every kernel starts with these objects, and each one's node has the same number. */
enum { NOWHERE = 1, DEVICE_MEMORY };

/* The objects that a value may point to. Node 0 has none. */
typedef struct Node {
    uint32_t packs[PACKED_KINDS];
    uint32_t first_edge;
    uint32_t object; /* if it is an object's own node */
    Usage usage;
    bool is_queued;
    /* Once tracing ends. */
    bool needs_tag;
    uint32_t first_target, target_count; /* in Shader.targets; NOWHERE is left out */
} Node;

/* ---- Lowering */

/* Its offset is `index * scale + bytes`, kept apart so that division by a unit's size cancels. */
typedef struct Pointer {
    uint32_t node;
    Id index; /* or 0 */
    uint32_t scale, bytes;
    Id tag;     /* 0 unless the node needs one */
    Id element; /* of an array of descriptors, until it is in the tag */
} Pointer;

typedef struct Shader {
    Arena *arena;
    const Target *target;
    Interface *interface;
    Pool *pool;
    Builder *b;
    Id u32, u32_pair, boolean;
    const Program *program;
    FlatType *types; /* by pool id */
    uint32_t type_count;
    uint8_t result_positions[512]; /* by opcode, plus one; filled in on demand */
    Map definitions;               /* from a symbol or pool entry to its function or variable */
    Vec(Function *) functions;
    Vec(Variable *) variables;
    Vec(Symbol) symbols; /* the program's, and then what they become */
    Pool bodies;         /* lowered functions, so that equal ones are written once */
    Words body_symbols;
    Pool formats;
    Words buffer_members; /* the variables in Interface.variables */

    /* The kernel in hand. */
    Kernel *kernel;
    uint32_t kernel_number; /* from 1 */
    Function *entry;
    Vec(Object) objects;
    Vec(Node) nodes;
    Words targets;
    Map known_objects, views;
    uint32_t escaped; /* the node of all pointers that become bits */
    uint32_t plain_data;
    bool orders_buffers; /* it has a barrier or an atomic that does */
    struct Tracer *tracer;
    struct Rewriter *rewriter;

    /* The function in hand. */
    Function *function;
    const Word *line;
} Shader;

/* Names the kernel and source line in hand, for `fail`. */
Failure *here(const Shader *s);

/* ---- flat.c: types, constants and variables of the flat dialect */

void measure_types(Shader *s);
/* Of SELF, or null. */
const Word *find_decoration(const Word *words, uint32_t count, SpvDecoration decoration);
/* Of an id of the function in hand, or of the pool. */
const Word *flat_definition(const Shader *s, Id id);
Id flat_type_of(const Shader *s, Id id);
bool is_pointer_or_handle(const Shader *s, Id type);
Id lowered_type(const Shader *s, Id type);
Id lane_type_of(const Shader *s, Id type);
uint32_t lane_count_of(const Shader *s, Id type);
uint32_t flat_size_of(const Shader *s, Id type);
/* Writes a variable's initial value at `position`, asking for the addresses in it.
 * Without `bytes` it only asks. */
typedef uint64_t AddressOf(Shader *s, Id variable);
void write_initialiser(Shader *s, const Variable *variable, AddressOf *address_of, Bytes *bytes,
                       uint32_t position);
Variable *variable_of(Shader *s, Id id);
Function *function_of(Shader *s, Id id);

/* The word of an instruction that holds its result, or 0. */
static inline uint32_t result_word(Shader *s, SpvOp op)
{
    if (op >= LENGTH(s->result_positions))
        return result_position(find_instruction(op));
    if (!s->result_positions[op])
        s->result_positions[op] = (uint8_t)(1 + result_position(find_instruction(op)));
    return s->result_positions[op] - 1U;
}

static inline bool has_typed_result(Shader *s, SpvOp op)
{
    return result_word(s, op) == 2;
}

/* An OpLoad, OpStore or atomic. */
typedef struct Access {
    Id pointer, type;
    Id value; /* that is stored, or 0 */
    uint32_t alignment, flags;
    bool is_atomic;
} Access;
bool decode_access(const Shader *s, const Word *instruction, Access *access);
/* The word of an instruction that holds its image or sampled image, or 0. */
uint32_t image_position(SpvOp op);

/* ---- trace.c */

void trace_pointers(Shader *s, Function *const *callees_first, uint32_t count);
/* These two find what tracing made. `offset` is where a variable lies in its object. */
Object *object_of_variable(Shader *s, Id id, uint32_t *offset);
Object *object_of_resource(Shader *s, Resource *resource, ObjectKind kind);
Resource *literal_sampler(const Shader *s, Id constant);

static inline Object *target_of(const Shader *s, const Node *node, uint32_t index)
{
    return &s->objects.at[s->targets.at[node->first_target + index]];
}

/* ---- objects.c */

void place_program_variables(Shader *s);
void lay_out_objects(Shader *s);
uint32_t tag_of_object(const Shader *s, const Object *object);

static inline Object *next_member(const Shader *s, const Object *member)
{
    return member->next_member ? &s->objects.at[member->next_member] : nullptr;
}

static inline uint64_t address_with(const Shader *s, uint32_t tag, uint32_t offset)
{
    return ((uint64_t)tag << s->interface->offset_bits) + offset;
}

/* ---- variables.c */

/* The object's variable; a buffer or handle has one for each type. */
Id variable_for(Shader *s, Object *object, Id type);
Id host_constant(Shader *s, uint32_t spec_id, uint32_t value);
Id add_symbol(Shader *s, const char *name, Id type, Code code);

/* ---- initialisers.c */

/* A constant of the pack's type, or 0 if it has no initialiser. */
Id initial_value(Shader *s, const Object *pack, Id type);
Id lookup_function(Shader *s, const Object *pack);

/* ---- pointers.c */

uint32_t common_divisor(uint32_t a, uint32_t b);
Pointer pointer_into(const Object *object, uint32_t offset);
Pointer advance_pointer(Shader *s, Pointer pointer, Id index, uint32_t scale);
Id offset_of(Shader *s, Pointer pointer);
Id tag_of(Shader *s, Pointer pointer);
/* Which unit of `size` bytes, a power of two, the pointer is in, and how far into it. */
Id unit_index(Shader *s, Pointer pointer, uint32_t size);
Id bytes_into_unit(Shader *s, Pointer pointer, uint32_t size);
/* Between a pointer and the one or two words of its value. */
void pointer_to_words(Shader *s, Pointer pointer, Id words[2]);
Pointer pointer_from_words(Shader *s, const Id words[2], uint32_t node);
/* Integer arithmetic on words that folds constants. */
Id word_op(Shader *s, SpvOp op, Id left, Id right);
Id word_op_with(Shader *s, SpvOp op, Id left, uint32_t right);

/* Runs the body of `while (next_case(s, &cases))` for each object of a pointer, under a switch
 * if there are several. The body sets `value`, and at the end that is the merged one. */
typedef struct Cases {
    Pointer pointer;
    Id type; /* of the value, or 0 */
    Object *object;
    Id value;
    uint32_t next;
    Id first_label;
    Words incoming;
} Cases;
bool next_case(Shader *s, Cases *cases);

/* ---- access.c */

typedef struct Place {
    Object *object;
    Pointer pointer;
    uint32_t alignment;
    bool is_volatile;
} Place;

/* `type` is a scalar or vector type of the flat dialect; the values are of its lowered type. */
Id load_from(Shader *s, Place place, Id type);
void store_to(Shader *s, Place place, Id type, Id value);
/* `size` bytes as words, which for a load start as 0. */
void load_words(Shader *s, Place place, uint32_t size, Id *words);
void store_words(Shader *s, Place place, uint32_t size, const Id *words);
Id atomic_on(Shader *s, Place place, const Word *instruction, const Access *access);

/* ---- rewrite.c */

/* The result has no merge instructions yet. */
Code lower_function(Shader *s, Function *function);
/* For the instruction in hand: an operand, its result, and a copy of it in the new function. */
Pointer pointer_of(Shader *s, Id id);
void define_result(Shader *s, Id id, Id value);
Word *copy_flat(Shader *s, const Word *instruction);

/* ---- images.c */

void rewrite_image_instruction(Shader *s, const Word *instruction);

/* ---- hlsl/descriptors.c */

Id descriptor_array_type(Shader *s, const Object *object, Id element);
/* The pointer's tag, without the element of any array. */
Id object_tag_in(Shader *s, Pointer pointer);
Id descriptor_index(Shader *s, Place place);
Id marked_if_non_uniform(Shader *s, Place place, Id id);
Id texel_unit(Shader *s, const Texel *texel);
/* `type` is some of the unit's lanes. */
Id load_texel(Shader *s, Place place, Id type);
void store_texel(Shader *s, Place place, Id type, Id value);
Id resource_length(Shader *s, Place place, uint32_t stride);

/* ---- hlsl/stages.c */

void lay_out_stage_variable(Shader *s, Object *object);
Id make_stage_variable(Shader *s, const Object *object);
/* Refuses what the shader's stage cannot do, and notes what it uses. */
void check_stage(Shader *s, Function *const *functions, uint32_t count);
void declare_stage_modes(Shader *s);

/* ---- shader.c */

void declare_entry_point(Shader *s);
Resource *dynamic_local_memory(Shader *s);
Id provided_value(Shader *s, const Word *instruction);
Id printf_format_number(Shader *s, const Word *instruction);
