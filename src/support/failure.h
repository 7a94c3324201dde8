/* One way out of any depth. It is safe because arenas own all memory and no lock is held. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdnoreturn.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct Failure {
    jmp_buf exit;
    bool internal;      /* our fault, not the input's */
    char location[512]; /* "file:line:column", or empty */
    char scope[256];    /* "kernel 'sum'", or empty */
    char message[1024];
} Failure;

noreturn void fail(Failure *failure, const char *format, ...) PRINTF_LIKE(2);
noreturn void fail_internally(Failure *failure, const char *format, ...) PRINTF_LIKE(2);
/* Passes on what another thread or an earlier attempt caught. */
noreturn void fail_as(Failure *failure, const Failure *caught);

void set_failure_location(Failure *failure, const char *file, size_t length, unsigned line,
                          unsigned column);
void set_failure_scope(Failure *failure, const char *kind, const char *name);
