/* Questions about a generic pointer, and casts of it. */
#include "isel/builtins/instruction.h"
#include "isel/legalise/shorthand.h"

/* Gives null unless the pointer lies in the result's address space. */
Value select_checked_cast(Isel *s, const Op *op)
{
    SpvStorageClass storage = storage_classes[op->type->space];

    if (storage != SpvStorageClassFunction && storage != SpvStorageClassWorkgroup &&
        storage != SpvStorageClassCrossWorkgroup)
        return import_instead(s, op);

    Id generic = cast_storage(s, op->args[0].id, SpvStorageClassGeneric);
    Id type = pointer_type_id(s->pool, storage, pointee_of(s->pool, type_of_id(s->b, generic)));
    Id cast = EMIT(s->b, SpvOpGenericCastToPtrExplicit, type, generic, storage);
    return legal(op->type, cast_storage(s, cast, op->type->storage));
}

Value apply_pointer_cast(Isel *s, const Op *op)
{
    if (op->code == SpvOpGenericCastToPtrExplicit)
        return select_checked_cast(s, op);
    return convert(s, LLVMAddrSpaceCast, op->args[0], op->type);
}

/* The bits for local and global memory lie in the order of OpenCL C's flags. */
Value select_fence_flags(Isel *s, const Op *op)
{
    /* On Vulkan the instruction is resolved with the pointers. */
    Value semantics =
        s->vulkan
            ? legal(op->type, EMIT(s->b, SpvOpGenericPtrMemSemantics, op->type->id, op->args[0].id))
            : select_instruction(s, op);
    return AND(shift_right(s, semantics, SpvMemorySemanticsWorkgroupMemoryShift),
               INT(semantics, 3));
}
