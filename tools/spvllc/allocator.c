/* LLVM makes a function's objects one after another, walks them several times, and frees them all
 * together. So its `new` is replaced by one that hands out a page in order, and takes the page back
 * once all of it is free: the walks then read memory in sequence. */
#include "allocator.h"

#include "crash.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { HUGE_PAGE = 2 << 20, FIRST_STEP = 132 << 10, HEAP_STEP = 64 << 20, MAX_STEP = 1 << 30 };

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

/* A huge page costs as much as forty faults on small ones, and few modules take fewer. */
void prepare_heap(size_t input_size)
{
    size_t step = heap_step(input_size);

    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP / 2);
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_TOP_PAD, (int)step);

    /* A block that cannot fit makes the heap grow, and then fills it up to an untouched huge page.
     */
    char *volatile block = malloc(FIRST_STEP);
    size_t gap = FIRST_STEP + -(uintptr_t)(block + FIRST_STEP + 64) % HUGE_PAGE + 64;
    madvise(block + gap, step, MADV_HUGEPAGE);
    block = realloc(block, gap);
}

/* A sanitizer has its own. */
#ifndef SPVLLC_SANITIZE
enum {
    PAGE_SIZE = 16 << 10,
    BATCH_SIZE = 32 * PAGE_SIZE,
    LARGEST_SHARED = 5 << 10,
    ALIGNMENT = 16
};

typedef struct Heap {
    struct Page *current, *free_pages;
    char *next, *end;          /* of the current page */
    char *unused, *unused_end; /* pages that have not been touched yet */
} Heap;

typedef struct Page {
    _Alignas(64) Heap *owner; /* NULL if the page is one large object */
    struct Page *next_free;
    size_t objects;
} Page;

static _Thread_local Heap heap;

static Page *allocate_pages(size_t size)
{
    Page *pages = aligned_alloc(PAGE_SIZE, size);
    if (!pages)
        run_out_of_memory();
    return pages;
}

static void recycle(Page *page)
{
    page->next_free = heap.free_pages;
    heap.free_pages = page;
}

static void turn_page(void)
{
    if (heap.current && !heap.current->objects)
        recycle(heap.current);
    if (heap.free_pages) {
        heap.current = heap.free_pages;
        heap.free_pages = heap.current->next_free;
    } else {
        if (heap.unused == heap.unused_end) {
            /* The first serves LLVM's constructors, which run before the heap is prepared. */
            size_t size = heap.current ? BATCH_SIZE : PAGE_SIZE;
            heap.unused = (char *)allocate_pages(size);
            heap.unused_end = heap.unused + size;
        }
        heap.current = (Page *)heap.unused;
        heap.unused += PAGE_SIZE;
        *heap.current = (Page){&heap};
    }
    heap.next = (char *)(heap.current + 1);
    heap.end = (char *)heap.current + PAGE_SIZE;
}

static size_t rounded(size_t size)
{
    return (size + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
}

static inline void *allocate(size_t size, size_t alignment)
{
    if (size > LARGEST_SHARED) {
        Page *page = allocate_pages(sizeof *page + size);
        page->owner = NULL;
        return page + 1;
    }
    size = rounded(size + !size);
    if (size + alignment > (size_t)(heap.end - heap.next))
        turn_page();
    heap.current->objects++;
    heap.next += (-(uintptr_t)heap.next & (alignment - 1)) + size;
    return heap.next - size;
}

/* `size` is 0 if the caller does not say. Another thread's objects are left alone. */
static inline void release(void *object, size_t size)
{
    Page *page = (Page *)((char *)object - (uintptr_t)object % PAGE_SIZE);

    if (object && !page->owner) {
        free(page);
    } else if (object && page->owner == &heap) {
        if ((char *)object + rounded(size) == heap.next)
            heap.next = object;
        if (!--page->objects && page != heap.current)
            recycle(page);
    }
}

/* The replaceable operators, under their Itanium names; libstdc++'s other forms call these. */
void *new_object(size_t size) __asm__("_Znwm");
void *new_aligned(size_t size, size_t alignment) __asm__("_ZnwmSt11align_val_t");
void delete_object(void *object) __asm__("_ZdlPv");
void delete_sized(void *object, size_t size) __asm__("_ZdlPvm");
void delete_aligned(void *object) __asm__("_ZdlPvSt11align_val_t");

void *new_object(size_t size)
{
    return allocate(size, 1);
}

void *new_aligned(size_t size, size_t alignment)
{
    return allocate(size, alignment);
}

void delete_object(void *object)
{
    release(object, 0);
}

void delete_sized(void *object, size_t size)
{
    release(object, size);
}

void delete_aligned(void *object)
{
    release(object, 0);
}
#endif
