/* Makes a Vulkan module of a program with OpenCL's memory model. The steps surround selection:
 *
 *     Interface *interface = plan_interface(...);
 *     ...select, in the flat dialect...
 *     lower_to_shaders(interface, program);
 *     ...lay out...
 *     reflect_as_json(arena, interface, module); */
#pragma once

#include "spirv/program.h"
#include "target/target.h"

#include <llvm-c/Core.h>

typedef struct Interface Interface;

/* Decides how the host passes each kernel's arguments. Afterwards a kernel's parameters are its
 * resources, and last a pointer to its plain data, from which it loads the other arguments.
 * For HLSL the target is marked, and loses the integer widths that the source did not ask for. */
Interface *plan_interface(Arena *arena, Target *target, LLVMModuleRef module);

/* The program must have one pool. */
void lower_to_shaders(Interface *interface, Program *program);

const char *reflect_as_json(Arena *arena, const Interface *interface, Module module);
