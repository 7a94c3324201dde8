/* OpenCL C's builtins and LLVM's intrinsics, by the rows of all.def. */
#pragma once

#include "isel/functions/mangling.h"
#include "isel/legalise/value.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/OpenCL.std.h>

typedef enum Class { ANY_TYPE, NUMBERS, FLOATS, INTEGERS, SIGNED, UNSIGNED, PLAIN } Class;

/* What a row becomes in one flavour: a number in the low half, and what it means above. */
enum {
    NONE = 0,
    CODE_MASK = 0xFFFF,
    IS_CORE = 1 << 16,
    IS_OPENCL = 1 << 17,
    IS_GLSL = 1 << 18,
    IS_ARGUMENT = 1 << 19,
    NOT_WIDER = 1 << 20,
    NOT_NARROWER = 1 << 21,
    ONLY_APPROXIMATE = 1 << 24,
};
#define CORE(name) (IS_CORE | SpvOp##name)
#define CL(name) (IS_OPENCL | OpenCLstd_##name)
#define GLSL(name) (IS_GLSL | GLSLstd450##name)
#define ARG(number) (IS_ARGUMENT | (number))
#define BUILT_IN(name) ARG(SpvBuiltIn##name)
#define ORDER(name) ARG(SpvMemorySemantics##name##Mask)
#define UP_TO_32(code) (NOT_WIDER | (code))
#define LOOSE(code) (ONLY_APPROXIMATE | (code))
#define ONLY_32(code) (NOT_WIDER | NOT_NARROWER | (code))

/* Arguments of rows */
enum { AXIS_WIDTH, AXIS_HEIGHT, AXIS_DEPTH, AXIS_LAYERS, AXIS_ALL };
enum { TRANSFER_COPY, TRANSFER_MOVE, TRANSFER_FILL };
enum { LANES_ADJACENT, LANES_SCATTERED, LANES_COMPRESSED };
enum {
    LANES_EXTRACTED,
    LANES_INSERTED,
    LANES_REVERSED,
    LANES_SPLICED_LEFT,
    LANES_SPLICED_RIGHT,
    LANES_INTERLEAVED,
    LANES_TRANSPOSED
};
enum { ROUNDS_TO_NEAREST = 1 }; /* as FLT_ROUNDS has it */
enum { CLASS_NAN = 0x3, CLASS_INFINITE = 0x204, CLASS_NORMAL = 0x108, CLASS_FINITE = 0x1F8 };

typedef struct Builtin {
    const char *name, *shape;
    Handler *select, *expand;
    uint32_t native[2]; /* by Flavour */
    Class class;
} Builtin;

typedef enum BuiltinId {
#define BUILTIN(id, ...) BUILTIN_##id,
#include "isel/builtins/all.def"
    BUILTIN_COUNT
} BuiltinId;

#define BUILTIN(id, name, class, shape, form, opencl, vulkan, expansion)                           \
    Handler select_##form, expand_##expansion;
#define INTRINSIC(name, class, form, argument) Handler select_##form;
#include "isel/builtins/all.def"

/* What is known of a called function, found out once. */
typedef struct Callee {
    const Builtin *row; /* null for an ordinary function */
    const Type *result;
    Id id; /* an ordinary function's, once it has been called */
    Mangled mangled;
    const char *suffix; /* what a row's * stood for */
} Callee;

void find_builtin(Isel *s, LLVMValueRef declaration, Callee *callee);
const Builtin *builtin_row(BuiltinId id);
/* Whether the result and the first `count` parameters have the row's shape. */
bool fits_row(Isel *s, const Builtin *row, LLVMValueRef function, unsigned count,
              const Callee *callee);

static inline unsigned code_of(const Isel *s, const Builtin *row)
{
    return row->native[s->target->flavour] & CODE_MASK;
}

static inline HighBits signedness_of(const Op *op)
{
    return op->row->class == SIGNED ? SEXT : ZEXT;
}

Value call_builtin(Isel *s, BuiltinId id, const Type *type, const Value *args, size_t count);
/* The result has the first argument's type. */
Value call_alike(Isel *s, BuiltinId id, const Value *args, size_t count);
#define CALL(id, ...) call_alike(s, BUILTIN_##id, VALUES(__VA_ARGS__))

/* Whether the row has an instruction for this target and these types, and that instruction. */
bool has_instruction(const Isel *s, const Op *op);
Value emit_instruction(Isel *s, const Op *op, const Word *operands, size_t count);

/* ---- Shared among the forms */

/* The number that a builtin's parameter is or points to, as its mangled name has it. */
const Type *mangled_number(Isel *s, const MangledType *parameter);
/* The mode in a suffix such as "4_sat_rte", or SpvFPRoundingModeMax. */
SpvFPRoundingMode rounding_in(const char *suffix);
const char *suffix_for_rounding(SpvFPRoundingMode rounding);
/* `rounding` may be SpvFPRoundingModeMax, for the cast's own. */
Value convert_rounded(Isel *s, LLVMOpcode opcode, Value value, const Type *type,
                      SpvFPRoundingMode rounding);
/* From an integer or a float to the nearest value of an integer type; NaN gives 0. */
Value saturate(Isel *s, Value value, HighBits from, const Type *type, HighBits to);
/* `classes` is a mask, as llvm.is.fpclass takes it. */
Value is_in_classes(Isel *s, Value value, unsigned classes);
Value combine_lanes(Isel *s, LLVMOpcode opcode, Value vector);
/* OpAny or OpAll, as `op->code` says, of bools in any form. */
Value reduce_truths(Isel *s, const Op *op, Value truths);
Value load_built_in(Isel *s, SpvBuiltIn built_in, const Type *type);
/* In the work-group, on Vulkan. */
Value count_work_items(Isel *s);
