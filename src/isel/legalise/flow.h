/* Conditions and loops for expansions. */
#pragma once

#include "isel/legalise/value.h"

/* Ends the open block. */
void emit_return(Isel *s, Value value);

typedef struct If {
    Id merge;
} If;

/* What is emitted between the two runs only if the condition holds. `otherwise` is from before. */
If begin_if(Isel *s, Value condition);
Value end_if(Isel *s, If branching, Value then, Value otherwise);
/* The same for several values; the results take the place of `then`. */
void end_if_with(Isel *s, If branching, Value *then, const Value *otherwise, size_t count);

/*     Loop loop = begin_loop(s, VALUES(first...));
 *     ...loop.state[i]...
 *     continue_while(s, &loop, condition);
 *     ...
 *     end_loop(s, &loop, VALUES(next...));
 *
 * What was computed before `continue_while` can be used after the loop. */
typedef struct Loop {
    Id header, exit;
    Phi phis[4];
    Value state[4];
} Loop;

Loop begin_loop(Isel *s, const Value *first, size_t count);
void continue_while(Isel *s, const Loop *loop, Value condition);
void end_loop(Isel *s, Loop *loop, const Value *next, size_t count);
