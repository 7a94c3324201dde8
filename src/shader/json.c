#include "shader/json.h"

#include <inttypes.h>

static void put(Json *json, const char *text)
{
    append_text(json->arena, &json->text, text, strlen(text));
}

/* A byte that is not UTF-8 is taken for Latin-1. */
static void put_string(Json *json, const char *text)
{
    put(json, "\"");
    for (size_t length; *text; text += MAX(length, 1)) {
        length = (unsigned char)*text < 0x80 ? 1 : utf8_length((const unsigned char *)text);
        if (*text == '"' || *text == '\\')
            put(json, "\\");
        if (!length || (unsigned char)*text < ' ')
            put(json, arena_format(json->arena, "\\u%04x", (unsigned char)*text));
        else
            append_text(json->arena, &json->text, text, length);
    }
    put(json, "\"");
}

/* Deep values stay on their parent's line. */
enum { DEEPEST_LINE = 4 };

static void break_line(Json *json, unsigned depth)
{
    put(json, "\n");
    for (unsigned i = 0; i < depth; i++)
        put(json, "  ");
}

static void begin_value(Json *json, const char *key)
{
    put(json, json->needs_comma ? "," : "");
    if (json->depth > DEEPEST_LINE)
        put(json, json->needs_comma ? " " : "");
    else if (json->depth)
        break_line(json, json->depth);
    if (key) {
        put_string(json, key);
        put(json, ": ");
    }
    json->needs_comma = true;
}

void json_open(Json *json, const char *key, const char *bracket)
{
    begin_value(json, key);
    put(json, bracket);
    json->depth++;
    json->needs_comma = false;
}

void json_close(Json *json, const char *bracket)
{
    if (json->depth-- <= DEEPEST_LINE && json->needs_comma)
        break_line(json, json->depth);
    put(json, bracket);
    json->needs_comma = true;
}

void json_string(Json *json, const char *key, const char *value)
{
    begin_value(json, key);
    put_string(json, value);
}

void json_number(Json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    put(json, arena_format(json->arena, "%" PRIu64, value));
}

void json_flag(Json *json, const char *key, bool value)
{
    begin_value(json, key);
    put(json, value ? "true" : "false");
}

void json_numbers(Json *json, const char *key, const Word *values, size_t count)
{
    begin_value(json, key);
    put(json, "[");
    for (size_t i = 0; i < count; i++)
        put(json, arena_format(json->arena, i ? ", %u" : "%u", values[i]));
    put(json, "]");
}

const char *json_text(Arena *arena, Json *json)
{
    put(json, "\n");
    return arena_string(arena, json->text.at, json->text.count);
}
