#include "isel/context.h"

void need_mode(Isel *s, Mode mode)
{
    /* Vulkan's pointers are resolved later, whatever their address spaces. */
    if (s->mode & mode || (s->vulkan && mode != NO_POISON))
        return;
    s->wanted_mode = mode;
    fail_internally(s->failure, "selection must start again");
}

void go_deeper(Isel *s)
{
    if (++s->depth > 4 * MAX_NESTING)
        REFUSE(s, "a type or constant is nested more than %d levels deep, which is the limit",
               4 * MAX_NESTING);
}
