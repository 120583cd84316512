/* lessons/run/objects.c: which object of the scenario a pointer means, and whether it still exists.
 *
 * Once a knocked-out collector has freed a reachable object, its slot may go to a new one, and the
 * dangling pointer would look like a good one. So the new object is known by an interior pointer,
 * its address plus a tag. The collector treats both alike, and the interpreter can tell them
 * apart. */
#include "lessons/run/machine.h"

enum { TINY_BLOCK_BYTES = 16 };

void *object_pointer(const struct machine *machine, unsigned object)
{
    const struct record *record = &machine->records[object];
    return record->address ? record->address + record->tag : nullptr;
}

bool object_is_freed(const struct machine *machine, unsigned object)
{
    const struct record *record = &machine->records[object];
    return record->freed || (record->address && !tri_is_allocated(machine->heap, record->address));
}

bool object_of_pointer(const struct machine *machine, const void *pointer, unsigned *object)
{
    for (*object = 0; *object < machine->scenario->objects->len; ++*object) {
        if (object_pointer(machine, *object) == pointer)
            return true;
    }
    return false;
}

bool object_of_address(const struct machine *machine, const void *address, unsigned *object)
{
    for (*object = 0; *object < machine->scenario->objects->len; ++*object) {
        if (machine->records[*object].address == address && !machine->records[*object].freed)
            return true;
    }
    return false;
}

/* The bytes that were free until this object was allocated. A tiny one may open a block. */
static size_t fresh_bytes(const struct object_spec *spec, const char *address)
{
    if (spec->kind == KIND_CHAN || spec->kind == KIND_WEAK)
        return TINY_BLOCK_BYTES;
    bool opens_block = spec->kind == KIND_NOSCAN && (uintptr_t)address % TINY_BLOCK_BYTES == 0;
    return MAX(spec->type.size, opens_block ? TINY_BLOCK_BYTES : 1);
}

/* Only an allocation makes freed memory look allocated again, so this is the time to look. */
static void notice_frees(struct machine *machine, const char *fresh, size_t size)
{
    for (unsigned i = 0; i < machine->scenario->objects->len; i++) {
        struct record *record = &machine->records[i];
        if ((uintptr_t)record->address - (uintptr_t)fresh < size || object_is_freed(machine, i))
            record->freed = true;
        /* While nothing has been lost, no pointer to a freed object is left. */
        if (record->freed && !machine->shared->lost_any)
            record->address = nullptr;
    }
}

bool object_enter(struct machine *machine, unsigned object, void *address)
{
    const struct object_spec *spec = object_at(machine->scenario, object);
    notice_frees(machine, address, fresh_bytes(spec, address));
    size_t tags = MIN(spec->type.size, TINY_BLOCK_BYTES);
    for (unsigned tag = 0, other; tag < tags; tag++) {
        if (!object_of_pointer(machine, (char *)address + tag, &other)) {
            machine->records[object].address = address;
            machine->records[object].tag = (uint8_t)tag;
            tri_name_object(machine->heap, address, spec->name);
            return true;
        }
    }
    return false;
}

void note_fault(const struct tri_fault *fault, void *context)
{
    struct machine *machine = context;
    machine->shared->lost_any = true;
    /* The slot tells which piece of a tiny block was reachable. */
    unsigned object;
    bool named = (fault->slot && object_of_pointer(machine, *fault->slot, &object)) ||
                 object_of_pointer(machine, fault->object, &object);
    if (named)
        machine->records[object].lost = true;
    if (!named || object_at(machine->scenario, object)->kind >= KIND_CHAN)
        machine->shared->damaged = true;
}
