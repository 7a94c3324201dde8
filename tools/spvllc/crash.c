#include "crash.h"

#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <spvllc/spvllc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIGNAL_STACK_SIZE = 64 << 10 };

static const char *input = "spvllc";

static void say(const char *text)
{
    (void)!write(STDERR_FILENO, text, strlen(text));
}

[[noreturn]] static void stop(SpvllcStatus status, const char *verdict, const char *reason)
{
    static atomic_flag reported = ATOMIC_FLAG_INIT;

    /* Threads that read the same input crash together. */
    while (atomic_flag_test_and_set(&reported))
        pause();
    say(input);
    say(verdict);
    (void)!write(STDERR_FILENO, reason, strcspn(reason, "\n"));
    say("\n");
    _exit((int)status);
}

[[noreturn]] static void report(const char *reason)
{
    if (spvllc_is_reading_input())
        stop(SPVLLC_ERROR,
             ": error: LLVM could not read the input, which is corrupt or nested too deeply: ",
             reason);
    stop(SPVLLC_INTERNAL_ERROR, ": internal error: please report this, with the input: ", reason);
}

static void on_signal(int number)
{
    report(number == SIGABRT ? "it aborted" : "it crashed");
}

void run_out_of_memory()
{
    stop(SPVLLC_ERROR, ": error: out of memory",
         spvllc_is_reading_input() ? " in LLVM's reader; the input is too large or corrupt" : "");
}

/* llvm::install_bad_alloc_error_handler and std::set_terminate, which have no names in C. The
 * handlers that they replace would print lines of their own. */
void set_allocation_handler(void (*handler)(), void *data) __asm__(
    "_ZN4llvm31install_bad_alloc_error_handlerEPFvPvPKcbES0_");
void set_terminate_handler(void (*handler)()) __asm__("_ZSt13set_terminatePFvvE");

void add_signal_stack(void *)
{
    static thread_local stack_t stack;

    /* A sanitizer gives each thread one of its own. */
    if (sigaltstack(nullptr, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return;
    stack = (stack_t){.ss_sp = malloc(SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE};
    if (stack.ss_sp)
        sigaltstack(&stack, nullptr);
}

void catch_crashes(const char *input_name)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGTRAP, SIGFPE};
    static char spare_stack[SIGNAL_STACK_SIZE];

    input = input_name;
    LLVMInstallFatalErrorHandler(report);
    set_allocation_handler(run_out_of_memory, nullptr);
    set_terminate_handler(run_out_of_memory);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, nullptr);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK},
                  nullptr);
    signal(SIGXFSZ, SIG_IGN);
}
