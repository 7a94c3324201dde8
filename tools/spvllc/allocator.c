/* LLVM makes a function's objects one after another, walks them several times, and frees them all
 * together. So its `new` is replaced by one that hands out a page in order, and takes the page back
 * once all of it is free: the walks then read memory in sequence. */
#include "crash.h"

#include <stdint.h>
#include <stdlib.h>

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
    alignas(64) Heap *owner; /* null if the page is one large object */
    struct Page *next_free;
    size_t objects;
} Page;

static thread_local Heap heap;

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

static void turn_page()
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
        page->owner = nullptr;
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
