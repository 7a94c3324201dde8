/* The module's variables and functions as symbols: their numbers, addresses and linkage. */
#pragma once

#include "input/walk.h"
#include "isel/legalise/value.h"

/* Each global has two symbols; the second is a function in its INNER role. */
static inline LLVMValueRef global_of_symbol(const Isel *s, uint32_t symbol)
{
    return s->globals.at[symbol / 2];
}

static inline bool is_inner_symbol(uint32_t symbol)
{
    return symbol % 2;
}

void number_globals(Isel *s);
uint32_t global_number(const Isel *s, LLVMValueRef global);
/* Whether another module may count on finding the definition here. */
bool must_export(const Isel *s, LLVMValueRef global);
bool is_entry_point(const Isel *s, LLVMValueRef global);
bool has_kernel(const Isel *s);
/* Requests the symbols that the module must have whether or not any code refers to them. */
void request_roots(Isel *s);
/* An id for the symbol, which is also requested. */
Id refer_to(Isel *s, LLVMValueRef global, Id type, bool inner);

/* Names SELF, and exports or imports it as its linkage says. */
void emit_name_and_linkage(Isel *s, LLVMValueRef global);

Value address_of_variable(Isel *s, LLVMValueRef variable);
Code select_variable(Isel *s, LLVMValueRef variable);
/* Drafts or emits a variable outside any function; `initialiser` may be 0. */
void append_variable(Isel *s, Words *words, SpvStorageClass storage, Id type, Id initialiser);
/* One that the IR does not have. Its name and type identify it. */
Id own_variable(Isel *s, const char *name, SpvStorageClass storage, Id type, Id initialiser);

/* Looks through aliases and casts. */
LLVMValueRef strip_casts(LLVMValueRef value);
