/* Writes indented JSON. A `key` is null in an array and at the top. */
#pragma once

#include "spirv/words.h"

/* Starts zeroed but for the arena. */
typedef struct Json {
    Arena *arena;
    Text text;
    unsigned depth;
    bool needs_comma;
} Json;

void json_open(Json *json, const char *key, const char *bracket);
void json_close(Json *json, const char *bracket);
void json_string(Json *json, const char *key, const char *value);
void json_number(Json *json, const char *key, uint64_t value);
void json_flag(Json *json, const char *key, bool value);
void json_numbers(Json *json, const char *key, const Word *values, size_t count);
/* Copies the text to `arena`. */
const char *json_text(Arena *arena, Json *json);
