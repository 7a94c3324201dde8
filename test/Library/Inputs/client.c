/* library-client CHECK FILE [TARGET-ENV]: uses the library as a host program would. */
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <malloc.h>
#include <pthread.h>
#include <spvllc/spvllc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(fact) ((fact) ? (void)0 : (fprintf(stderr, "not so: %s\n", #fact), abort()))

static SpvllcInput input;
static SpvllcOptions options;
static SpvllcOutput expected;

/* The library has functions of these names. */
int fail, serve, emit_name;

static void expect_the_same(const SpvllcInput *source, const SpvllcOptions *how)
{
    SpvllcOutput output;

    CHECK(spvllc_compile(source, how, &output) == SPVLLC_OK);
    CHECK(output.size == expected.size && memcmp(output.data, expected.data, output.size) == 0);
    spvllc_free_output(&output);
}

static void count_diagnostic(void *count, const char *message)
{
    CHECK(strstr(message, "error: ") && !strchr(message, '\n'));
    ++*(int *)count;
}

/* Each fails in another phase. */
static void expect_refusal(unsigned number)
{
    static const char *const texts[] = {
        "define void @f( {",
        "define i32 @f() {\n %a = add i32 %b, 1\n %b = add i32 1, 1\n ret i32 %a\n}",
        "define void @f() {\n call void asm \"nop\", \"\"()\n ret void\n}",
        "define double @f(double %x) {\n %y = fadd double %x, %x\n ret double %y\n}",
        "BC\xC0\xDE truncated  ",
    };
    const char *text = texts[number % (sizeof texts / sizeof *texts)];
    int count = 0;
    SpvllcOptions how = {
        .without = "Float64", .on_diagnostic = count_diagnostic, .user_data = &count};
    SpvllcOutput output;

    CHECK(spvllc_compile(&(SpvllcInput){nullptr, text, strlen(text)}, &how, &output) ==
          SPVLLC_ERROR);
    CHECK(count == 1 && !output.data);
}

static void read_back()
{
    SpvllcInput module = {"module", expected.data, expected.size};
    SpvllcOutput bitcode;
    SpvllcOutput linked;

    CHECK(spvllc_lift(&module, nullptr, &bitcode) == SPVLLC_OK);
    SpvllcInput both[] = {{"lifted", bitcode.data, bitcode.size}, {"empty", "", 0}};
    CHECK(spvllc_link(both, 2, nullptr, &linked) == SPVLLC_OK);
    spvllc_free_output(&bitcode);
    spvllc_free_output(&linked);
}

static void do_one_of_each(unsigned number)
{
    expect_the_same(&input, &options);
    expect_refusal(number);
    if (number % 8 == 0)
        read_back();
}

static void *work(void *unused)
{
    SpvllcOptions streaming = options;

    streaming.threads = 3;
    for (unsigned i = 0; i < 10; i++) {
        do_one_of_each(i);
        expect_the_same(&input, &streaming);
    }
    return unused;
}

static void check_threads()
{
    pthread_t threads[4];

    for (int i = 0; i < 4; i++)
        CHECK(pthread_create(&threads[i], nullptr, work, nullptr) == 0);
    for (int i = 0; i < 4; i++)
        CHECK(pthread_join(threads[i], nullptr) == 0);
}

static size_t heap_in_use()
{
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}

/* The smallest leak, 32 bytes in every eighth of 200 rounds, would pass the margin. */
static void check_memory(unsigned rounds)
{
    for (unsigned i = 0; i < rounds / 20; i++)
        do_one_of_each(i);
    size_t before = heap_in_use();
    for (unsigned i = 0; i < rounds; i++)
        do_one_of_each(i);
    size_t after = heap_in_use();
    fprintf(stderr, "%zu bytes, then %zu\n", before, after);
    CHECK(after < before + 800);
}

static void check_module(LLVMMemoryBufferRef file)
{
    LLVMContextRef context = LLVMContextCreate();
    SpvllcInput own = {.name = "own"};
    char *message;

    /* What an earlier compilation leaves in the context changes nothing. */
    SpvllcOutput first;
    own.module = LLVMModuleCreateWithNameInContext("first", context);
    CHECK(spvllc_compile(&own, &(SpvllcOptions){.triple = "spirv64"}, &first) == SPVLLC_OK);
    spvllc_free_output(&first);

    CHECK(!LLVMParseIRInContext2(context, file, &own.module, &message));
    char *before = LLVMPrintModuleToString(own.module);
    expect_the_same(&own, &options);
    own.is_verified = true;
    expect_the_same(&own, &options);
    char *after = LLVMPrintModuleToString(own.module);
    CHECK(strcmp(before, after) == 0);
    LLVMDisposeMessage(before);
    LLVMDisposeMessage(after);
    LLVMContextDispose(context);
}

static void print_diagnostic(void *, const char *message)
{
    puts(message);
}

int main(int argc, char **argv)
{
    LLVMMemoryBufferRef file;
    char *message;

    CHECK(argc >= 3 && !LLVMCreateMemoryBufferWithContentsOfFile(argv[2], &file, &message));
    input = (SpvllcInput){argv[2], LLVMGetBufferStart(file), LLVMGetBufferSize(file)};
    options = (SpvllcOptions){.target_env = argv[3], .on_diagnostic = print_diagnostic};
    /* This makes bitcode of any size go through the streaming reader. */
    options.whole_program = strcmp(argv[1], "threads") == 0;

    SpvllcStatus status = spvllc_compile(&input, &options, &expected);
    if (status == SPVLLC_OK && strcmp(argv[1], "threads") == 0)
        check_threads();
    else if (status == SPVLLC_OK && strcmp(argv[1], "memory") == 0)
        check_memory(argv[3] ? 200 : 10000);
    else if (status == SPVLLC_OK && strcmp(argv[1], "module") == 0)
        check_module(file);
    else
        CHECK(status != SPVLLC_OK || strcmp(argv[1], "compile") == 0);
    spvllc_free_output(&expected);
    LLVMDisposeMemoryBuffer(file);
    return (int)status;
}
