/* Gives any function the structured control flow that Vulkan requires. No block is copied, and
 * every block runs once per loop iteration for all the invocations that reach it, after a declared
 * merge of the branches before it. Continue blocks are empty, and unreachable blocks are dropped.
 *
 * Merge instructions in the input only give the loop or selection control of their block. A block
 * with `OpInsideLoop %header` stays inside that loop even if it cannot reach the header again, so
 * that it runs before the invocations of different iterations meet.
 *
 * A value may have to pass through a variable. Logical pointers, images and samplers cannot, so
 * they must be made in the first block or in the block that uses them. */
#pragma once

#include "spirv/builder.h"

/* The builder must not be in the middle of a definition. */
Code structure_control_flow(Builder *b, const Code *function);
