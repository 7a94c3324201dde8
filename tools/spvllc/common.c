#include "common.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void die(const char *format, ...)
{
    char line[8192];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    /* A file's name must neither break the line nor steer a terminal. */
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7F')
            *c = '?';
    fprintf(stderr, "spvllc: error: %s\n", line);
    _exit(SPVLLC_ERROR);
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        die("out of memory");
    va_end(arguments);
    return text;
}

bool has_suffix(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) &&
           strcasecmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void *reallocate(void *memory, size_t size)
{
    if (!(memory = realloc(memory, size)))
        die("out of memory");
    return memory;
}

void add_string(Strings *strings, const char *item)
{
    size_t count = strings->count++;

    if ((count & (count - 1)) == 0)
        strings->at = (const char **)reallocate((void *)strings->at, (2 * count + 2) * sizeof item);
    strings->at[count] = item;
    strings->at[count + 1] = nullptr;
}

FILE *open_buffer(Buffer *buffer)
{
    if (!(buffer->stream = open_memstream(&buffer->data, &buffer->size)))
        die("out of memory");
    return buffer->stream;
}

SpvllcPiece close_buffer(Buffer *buffer)
{
    if (ferror(buffer->stream) || fclose(buffer->stream) != 0)
        die("out of memory");
    return (SpvllcPiece){buffer->data, buffer->size};
}
