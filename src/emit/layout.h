/* Turns a program into a module: numbers the ids, merges the threads' pools, sorts instructions
 * into their sections, and declares what they need. Ids are given in order of first use, so the
 * result does not depend on which thread made what. */
#pragma once

#include "spirv/program.h"
#include "target/target.h"

/* The first holds all that comes before the function bodies. */
typedef Vec(SpvllcPiece) Pieces;

/* Uses the program up: its functions become pieces where they lie. */
Pieces lay_out(Arena *arena, const Target *target, const Program *program);
Module join_pieces(Arena *arena, Pieces pieces);
