/* Memory for a process that compiles once and exits. */
#pragma once

#include <stddef.h>

/* Call it before anything large is allocated. */
void prepare_heap(size_t input_size);
