/* One way out of any depth. It is safe because arenas own all memory and no lock is held. */
#pragma once

#include <setjmp.h>
#include <stddef.h>

typedef struct Failure {
    jmp_buf exit;
    bool internal;      /* our fault, not the input's */
    char location[512]; /* "file:line:column", or empty */
    char scope[256];    /* "kernel 'sum'", or empty */
    char message[1024];
} Failure;

[[noreturn, gnu::format(printf, 2, 3)]] void fail(Failure *failure, const char *format, ...);
[[noreturn, gnu::format(printf, 2, 3)]] void fail_internally(Failure *failure, const char *format,
                                                             ...);
/* Passes on what another thread or an earlier attempt caught. */
[[noreturn]] void fail_as(Failure *failure, const Failure *caught);

void set_failure_location(Failure *failure, const char *file, size_t length, unsigned line,
                          unsigned column);
void set_failure_scope(Failure *failure, const char *kind, const char *name);
