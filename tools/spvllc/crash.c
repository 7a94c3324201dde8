#include "crash.h"

#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <spvllc/spvllc.h>
#include <string.h>
#include <unistd.h>

static const char *input;

static void say(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        return;
}

static void report(const char *reason)
{
    bool bad_input = spvllc_is_reading_input();

    say(input);
    say(bad_input
            ? ": error: LLVM could not read the input, which is corrupt or nested too deeply: "
            : ": internal error: please report this, with the input: ");
    say(reason);
    say("\n");
    _exit(bad_input ? SPVLLC_ERROR : SPVLLC_INTERNAL_ERROR);
}

static void on_signal(int number)
{
    report(number == SIGABRT ? "it aborted" : "it crashed");
}

void catch_crashes(const char *input_name)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGTRAP, SIGFPE};
    static char spare_stack[1 << 16];

    input = input_name;
    LLVMInstallFatalErrorHandler(report);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK},
                  NULL);
    signal(SIGXFSZ, SIG_IGN);
}
