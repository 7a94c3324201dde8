#include "memory.h"

#include <linux/mman.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
    HUGE_PAGE = 2 << 20,
    FIRST_STEP = 132 << 10, /* the most that glibc has to spare at the start */
    HEADER_ROOM = 64,       /* for what malloc writes after a block */
    HEAP_STEP = 64 << 20,
    MAX_STEP = 1 << 30
};

/* Only the heap's first step gets huge pages, so it should be enough, but not use up a limit. */
static size_t heap_step(size_t input_size)
{
    size_t step = HEAP_STEP + (input_size < MAX_STEP / 128 ? 128 * input_size : MAX_STEP);
    struct rlimit limit;

    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / 8 < step)
        step = limit.rlim_cur / 8;
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur / 8 < step)
        step = limit.rlim_cur / 8;
    return step;
}

extern char __executable_start[], etext[]; /* from the linker */

/* The page cache keeps the code so, and later runs save half of their faults: a fifth of a small
 * module's time. Where the kernel cannot, nothing happens. */
void map_code_in_huge_pages()
{
#ifdef MADV_COLLAPSE
    madvise(__executable_start, (size_t)(etext - __executable_start), MADV_COLLAPSE);
#endif
}

/* A huge page costs as much as forty faults on small ones, and few modules take fewer. */
void use_huge_pages(size_t input_size)
{
    size_t step = heap_step(input_size);

    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP / 2);
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_TOP_PAD, (int)step);

    /* A block that cannot fit makes the heap grow. It then fills the gap up to a huge page, which
     * must not have been touched. */
    char *volatile block = malloc(FIRST_STEP);
    size_t gap = FIRST_STEP + HEADER_ROOM;
    gap += -((uintptr_t)block + gap) % HUGE_PAGE;
    madvise(block + gap, step, MADV_HUGEPAGE);
    block = realloc(block, gap);
}

/* One wrong bit can make LLVM's reader fill tens of gigabytes. Stacks count too, and so would a
 * sanitizer's shadow memory. */
void limit_memory(size_t input_size, unsigned threads)
{
    rlim_t enough = (1 << 30) + 1024 * (rlim_t)input_size + ((rlim_t)threads << 24);
    struct rlimit limit;

#ifdef SPVLLC_SANITIZE
    enough = RLIM_INFINITY;
#endif
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur > enough)
        setrlimit(RLIMIT_DATA, &(struct rlimit){enough, limit.rlim_max});
}
