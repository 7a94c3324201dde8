/* Memory for a process that compiles once and exits. */
#pragma once

#include <stddef.h>

void map_code_in_huge_pages();

/* Call them before anything large is allocated. */
void use_huge_pages(size_t input_size);
void limit_memory(size_t input_size, unsigned threads);
