/* Makes up instructions that fit a module, with the types and values that they need. */
#pragma once

#include "spirv/grammar.h"

enum { MAX_DRAFT_WORDS = 1024, MAX_DEFINITIONS = 4096 };

typedef struct Draft {
    Word at[MAX_DRAFT_WORDS];
    size_t count;
} Draft;

typedef struct Defined {
    const Word *inst;
    Id id, type;
    bool is_type;
} Defined;

typedef struct Inventor {
    unsigned seed;
    Id bound;
    bool in_function;
    Draft globals, locals, functions;  /* for before the first function, the place, and the end */
    Defined in_scope[MAX_DEFINITIONS]; /* the first stands for no id */
    size_t defined;

    /* An instruction is seldom accepted unless its operands agree, so most follow these. */
    Id model;
    Word lanes;
    unsigned depth;
} Inventor;

Word below(Inventor *v, size_t limit);
Word some_number(Inventor *v);
void bring_into_scope(Inventor *v, const Word *inst);

/* The first word of another operand of that kind, for this instruction. */
Word invent_operand(Inventor *v, SpvOp op, OperandKind kind);
void invent(Inventor *v);
