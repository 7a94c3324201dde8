/* spvllc: LLVM IR to SPIR-V, and back.
 *
 * Every function may be called from many threads at once. None prints or exits, but LLVM's own
 * reader can crash or exit on corrupt bitcode. */
#ifndef SPVLLC_H
#define SPVLLC_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SPVLLC_API __attribute__((visibility("default")))

/* The values are the command-line tool's exit statuses. */
typedef enum SpvllcStatus {
    SPVLLC_OK = 0,
    SPVLLC_ERROR = 1,          /* the input or the options are at fault */
    SPVLLC_INTERNAL_ERROR = 70 /* spvllc is at fault */
} SpvllcStatus;

typedef enum SpvllcFormat {
    SPVLLC_BINARY, /* SPIR-V words; from spvllc_lift, bitcode */
    SPVLLC_TEXT    /* SPIR-V assembly; from spvllc_lift, textual IR */
} SpvllcFormat;

/* Zero is the default for every field, and NULL for them all. Strings are spelled as on the command
 * line. */
typedef struct SpvllcOptions {
    SpvllcFormat format;
    const char *triple;             /* "spirv64"; by default the module's */
    const char *target_env;         /* "opencl1.2" to "opencl3.0", "vulkan1.1" to "vulkan1.4" */
    const char *max_version;        /* "1.0" to "1.6" */
    const char *extensions;         /* "+SPV_A,-SPV_B" or "all" */
    const char *without;            /* capabilities that the device lacks: "Int64,Float16" */
    const char *foreign_intrinsics; /* unknown ones with these prefixes are imports: "llvm.genx." */
    const char *debug_info; /* "none", "lines" (the default), "ocl-100", "nonsemantic-shader-100" */
    bool narrow_double;     /* without Float64, compute doubles in single precision */
    bool whole_program;     /* export nothing, and drop what no kernel reaches */
    bool device_addresses;  /* Vulkan: pass buffers by address instead of binding them */
    bool clspv_reflection;  /* Vulkan: add NonSemantic.ClspvReflection, for clvk */
    bool reflect;           /* Vulkan: fill in SpvllcOutput.reflection */
    unsigned threads;       /* by default chosen from the input's size */
    bool skip_cleanup;      /* the process is about to exit: free nothing */
    bool allow_pieces;      /* with skip_cleanup: a compiled binary may be left in pieces */

    /* For spvllc_lift. */
    const char *builtin_form;   /* "CL1.2" (the default), "CL2.0" or "SPV-IR" */
    const char *spec_constants; /* "ID:TYPE:VALUE ...", as in "0:i32:64 1:f32:0.5" */
    bool handles_as_pointers;   /* images, samplers and the like as SPIR had them */

    /* Receives the one diagnostic of a call that fails: a line of text, with no newline. */
    void (*on_diagnostic)(void *user_data, const char *message);
    /* Told when the work moves on to "select", "lay out" or "print", for timing. */
    void (*on_phase)(void *user_data, const char *name);
    /* Called on each extra thread that selects code, as for giving it a signal stack. */
    void (*on_thread_start)(void *user_data);
    void *user_data;
} SpvllcOptions;

enum { SPVLLC_MAX_INPUT_SIZE = 1 << 30 };

typedef struct SpvllcInput {
    const char *name; /* for diagnostics */
    const void *data;
    size_t size;
    /* Instead of those, for IR: an LLVMModuleRef, which is left unchanged. It must come from the
     * LLVM that the library is linked with, and no other thread may be using its context. */
    struct LLVMOpaqueModule *module;
    bool is_verified; /* the module is known to pass LLVM's verifier, which is then not run */
} SpvllcInput;

typedef struct SpvllcPiece {
    const void *data;
    size_t size;
} SpvllcPiece;

typedef struct SpvllcOutput {
    const void *data;
    size_t size;
    const SpvllcPiece *pieces; /* instead of those, if the options allow it */
    size_t piece_count;
    const char *environment; /* what spirv-val's --target-env should be */
    const char *reflection;  /* JSON: how a Vulkan host runs the module */
    void *memory;            /* private */
} SpvllcOutput;

/* Compiles LLVM IR, as text or bitcode. On success the caller frees `output`. */
SPVLLC_API SpvllcStatus spvllc_compile(const SpvllcInput *input, const SpvllcOptions *options,
                                       SpvllcOutput *output);

/* Links one or more modules of LLVM IR, and gives bitcode. */
SPVLLC_API SpvllcStatus spvllc_link(const SpvllcInput *inputs, size_t count,
                                    const SpvllcOptions *options, SpvllcOutput *output);

/* Whether the input starts as a SPIR-V binary of either byte order does. */
SPVLLC_API bool spvllc_is_spirv(const SpvllcInput *input);

/* Checks a SPIR-V binary, and gives its assembly, or its words in the host's byte order. */
SPVLLC_API SpvllcStatus spvllc_rewrite(const SpvllcInput *input, const SpvllcOptions *options,
                                       SpvllcOutput *output);

/* Translates a SPIR-V binary to LLVM IR. */
SPVLLC_API SpvllcStatus spvllc_lift(const SpvllcInput *input, const SpvllcOptions *options,
                                    SpvllcOutput *output);

/* Lists a SPIR-V binary's specialization constants, in the words of llvm-spirv. */
SPVLLC_API SpvllcStatus spvllc_list_spec_constants(const SpvllcInput *input,
                                                   const SpvllcOptions *options,
                                                   SpvllcOutput *output);

SPVLLC_API void spvllc_free_output(SpvllcOutput *output);

/* Whether LLVM's reader or verifier is running on this thread. Corrupt bitcode can crash them,
 * and this lets a signal handler tell that from a fault of spvllc's. */
SPVLLC_API bool spvllc_is_reading_input(void);

SPVLLC_API const char *spvllc_version(void);

#ifdef __cplusplus
}
#endif

#endif
