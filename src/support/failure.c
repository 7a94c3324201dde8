#include "support/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void fail(Failure *failure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    longjmp(failure->exit, 1);
}

void fail_internally(Failure *failure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    failure->internal = true;
    longjmp(failure->exit, 1);
}

void fail_as(Failure *failure, const Failure *caught)
{
    jmp_buf exit;

    memcpy(exit, failure->exit, sizeof exit);
    *failure = *caught;
    longjmp(exit, 1);
}

void set_failure_location(Failure *failure, const char *file, size_t length, unsigned line,
                          unsigned column)
{
    snprintf(failure->location, sizeof failure->location, column ? "%.*s:%u:%u" : "%.*s:%u",
             (int)length, file, line, column);
}

void set_failure_scope(Failure *failure, const char *kind, const char *name)
{
    snprintf(failure->scope, sizeof failure->scope, "%s '%.200s'", kind, name);
}
