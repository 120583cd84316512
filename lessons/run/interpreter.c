/* lessons/run/interpreter.c: run a routine's ops as a G, on the public API like any program.
 *
 * Invariant [look-before-touching]: memory is read or written only through reach(), which ends the
 * routine if the object is nil or has been freed. Channels and weak pointers have parts that only
 * the library touches, so once any is lost, none is used again. */
#include "lessons/run/machine.h"

/* A routine being run. It lives on its G's stack, where only `slots` changes. */
struct activation {
    struct machine *machine;
    struct tri_g *g;
    struct progress *progress;
    void *slots[MAX_SLOTS];
    struct tri_frame frame;
};

static void run_routine(struct machine *machine, struct tri_g *g, unsigned index, void *argument);

static bool panic(struct activation *self, enum ending ending, unsigned culprit)
{
    self->progress->ending = (uint8_t)ending;
    self->progress->culprit = (uint16_t)culprit;
    return false;
}

/* ---- Following pointers. Each of these returns false after a panic. ---- */

static bool reach(struct activation *self, const void *pointer, unsigned *object)
{
    if (!pointer) {
        tri_note_use(self->g, nullptr, false);
        return panic(self, FOLLOWED_NIL, 0);
    }
    if (!object_of_pointer(self->machine, pointer, object))
        return panic(self, USED_DAMAGED, 0);
    if (!object_is_freed(self->machine, *object))
        return true;
    /* Checkmark has reported it already, unless the fault lies in the sweep. */
    self->machine->records[*object].lost = self->machine->shared->lost_any = true;
    tri_note_use(self->g, pointer, true);
    return panic(self, USED_FREED, *object);
}

static bool library_is_intact(struct activation *self)
{
    return !self->machine->shared->damaged || panic(self, USED_DAMAGED, 0);
}

static bool reach_kind(struct activation *self, const void *pointer, enum object_kind kind,
                       unsigned *object)
{
    static const enum ending otherwise[] = {
        [KIND_PLAIN] = NO_FIELDS, [KIND_CHAN] = NOT_A_CHANNEL, [KIND_WEAK] = NOT_WEAK};
    return reach(self, pointer, object) &&
           (object_at(self->machine->scenario, *object)->kind == kind ||
            panic(self, otherwise[kind], *object)) &&
           (kind == KIND_PLAIN || library_is_intact(self));
}

static void *address_of(const struct activation *self, unsigned object)
{
    return self->machine->records[object].address;
}

static void *base_value(const struct activation *self, const struct path *path)
{
    switch (path->base) {
    case BASE_SLOT:
        return self->slots[path->index];
    case BASE_GLOBAL:
        return tri_load(&self->machine->globals[path->index]);
    case BASE_OBJECT:
        return object_pointer(self->machine, path->index);
    default:
        return nullptr;
    }
}

/* The last field of a path that has one. */
static bool find_field(struct activation *self, const struct path *path, void ***field)
{
    void *holder = base_value(self, path);
    for (unsigned i = 0, object; i < path->depth; i++) {
        if (!reach_kind(self, holder, KIND_PLAIN, &object))
            return false;
        *field = (void **)address_of(self, object) + path->field[i];
        holder = tri_load(*field);
    }
    return true;
}

static bool load(struct activation *self, const struct path *path, void **value)
{
    void **field = nullptr;
    if (!find_field(self, path, &field))
        return false;
    *value = field ? tri_load(field) : base_value(self, path);
    return true;
}

static bool store(struct activation *self, const struct path *path, void *value)
{
    void **field = nullptr;
    if (!find_field(self, path, &field))
        return false;
    if (field)
        tri_store(self->g, field, value);
    else if (path->base == BASE_GLOBAL)
        tri_store(self->g, &self->machine->globals[path->index], value);
    else if (path->base == BASE_SLOT)
        self->slots[path->index] = value;
    return true;
}

static bool load_object(struct activation *self, const struct path *path, unsigned *object)
{
    void *pointer;
    return load(self, path, &pointer) && reach(self, pointer, object);
}

/* Attaching anything to an object sweeps its span first, which would free a lost one. */
static bool load_to_attach(struct activation *self, const struct path *path, unsigned *object)
{
    return load_object(self, path, object) &&
           (!self->machine->records[*object].lost || panic(self, USED_DAMAGED, *object));
}

static bool load_kind(struct activation *self, const struct path *path, enum object_kind kind,
                      unsigned *object)
{
    void *pointer;
    return load(self, path, &pointer) && reach_kind(self, pointer, kind, object);
}

/* ---- Ops ---- */

static bool allocate(struct activation *self, unsigned object)
{
    const struct object_spec *spec = object_at(self->machine->scenario, object);
    void *address;
    do {
        address = spec->kind == KIND_CHAN ? tri_chan_new(self->g, spec->capacity)
                                          : tri_new(self->g, &spec->type);
        if (!address)
            return panic(self, OUT_OF_MEMORY, object);
    } while (!object_enter(self->machine, object, address));
    return true;
}

/* All weak pointers to an object are one handle, which keeps the first one's name. */
static bool make_weak(struct activation *self, const struct op *op)
{
    struct machine *machine = self->machine;
    unsigned target;
    if (!load_to_attach(self, &op->from, &target) || !library_is_intact(self))
        return false;
    void *handle = tri_weak_new(self->g, address_of(self, target));
    unsigned weak = machine->records[target].weak - 1U;
    if (!machine->records[target].weak || address_of(self, weak) != handle) {
        weak = op->number;
        if (!handle || !object_enter(machine, weak, handle))
            return panic(self, OUT_OF_MEMORY, weak);
        machine->records[target].weak = (uint16_t)(weak + 1);
    }
    return store(self, &op->to, object_pointer(machine, weak));
}

static bool upgrade_weak(struct activation *self, const struct op *op)
{
    unsigned weak;
    if (!load_kind(self, &op->from, KIND_WEAK, &weak))
        return false;
    void *target = tri_weak_get(self->g, address_of(self, weak));
    unsigned object = 0;
    if (target && !object_of_address(self->machine, target, &object))
        return panic(self, USED_DAMAGED, 0);
    return store(self, &op->to, target ? object_pointer(self->machine, object) : nullptr);
}

static bool send(struct activation *self, const struct op *op)
{
    unsigned chan;
    void *value;
    return load_kind(self, &op->to, KIND_CHAN, &chan) && load(self, &op->from, &value) &&
           (tri_send(self->g, address_of(self, chan), value) || panic(self, ALREADY_CLOSED, chan));
}

static bool receive(struct activation *self, const struct op *op)
{
    unsigned chan;
    if (!load_kind(self, &op->from, KIND_CHAN, &chan))
        return false;
    void **into = op->to.base == BASE_SLOT ? &self->slots[op->to.index] : nullptr;
    if (!tri_receive(self->g, address_of(self, chan), into) && into)
        *into = nullptr;
    return true;
}

static bool close_chan(struct activation *self, const struct op *op)
{
    unsigned chan;
    if (!load_kind(self, &op->from, KIND_CHAN, &chan))
        return false;
    if (self->machine->records[chan].closed)
        return panic(self, ALREADY_CLOSED, chan);
    self->machine->records[chan].closed = true;
    tri_close(self->g, address_of(self, chan));
    return true;
}

static bool use(struct activation *self, const struct op *op)
{
    unsigned object;
    if (!load_object(self, &op->from, &object))
        return false;
    tri_note_use(self->g, address_of(self, object), false);
    return true;
}

static struct machine *machine_of(struct tri_g *g)
{
    struct shared *shared = tri_program_state(tri_heap_of(g), sizeof *shared);
    return shared->machine;
}

static void run_finalizer(struct tri_g *g, void *address)
{
    struct machine *machine = machine_of(g);
    unsigned object;
    if (!object_of_address(machine, address, &object) || !machine->records[object].finalizer)
        return; /* it was lost on its way here */
    unsigned routine = machine->records[object].finalizer;
    machine->records[object].finalizer = 0;
    machine->records[object].finalized = true;
    run_routine(machine, g, routine, object_pointer(machine, object));
}

static bool set_finalizer(struct activation *self, const struct op *op)
{
    unsigned object;
    if (!load_to_attach(self, &op->from, &object))
        return false;
    struct record *record = &self->machine->records[object];
    if (record->finalizer)
        return panic(self, SECOND_FINALIZER, object);
    record->finalizer = (uint8_t)op->number;
    return tri_set_finalizer(self->g, record->address, run_finalizer) ||
           panic(self, OUT_OF_MEMORY, object);
}

static void run_cleanup([[maybe_unused]] struct tri_g *g, void *record)
{
    ((struct record *)record)->cleaned = true;
}

static bool add_cleanup(struct activation *self, const struct op *op)
{
    unsigned object;
    if (!load_to_attach(self, &op->from, &object))
        return false;
    struct record *record = &self->machine->records[object];
    return tri_add_cleanup(self->g, record->address, run_cleanup, record) ||
           panic(self, OUT_OF_MEMORY, object);
}

static bool branch(struct activation *self, const struct op *op, unsigned *next)
{
    void *left;
    void *right;
    if (!load(self, &op->to, &left) || !load(self, &op->from, &right))
        return false;
    if ((left == right) != (op->code == OP_IF_SAME))
        *next = op->number;
    return true;
}

/* A value is made before its destination is looked up, since making it may be a safepoint. */
static bool execute(struct activation *self, const struct op *op, unsigned *next)
{
    void *value;
    switch (op->code) {
    case OP_COPY:
        return load(self, &op->from, &value) && store(self, &op->to, value);
    case OP_NEW:
    case OP_CHAN:
        return allocate(self, op->number) &&
               store(self, &op->to, object_pointer(self->machine, op->number));
    case OP_WEAK:
        return make_weak(self, op);
    case OP_GET:
        return upgrade_weak(self, op);
    case OP_RECEIVE:
        return receive(self, op);
    case OP_SEND:
        return send(self, op);
    case OP_CLOSE:
        return close_chan(self, op);
    case OP_USE:
        return use(self, op);
    case OP_FINALIZER:
        return set_finalizer(self, op);
    case OP_CLEANUP:
        return add_cleanup(self, op);
    case OP_IF_SAME:
    case OP_IF_DIFFERENT:
        return branch(self, op, next);
    case OP_GC:
        tri_collect(self->g);
        break;
    case OP_FIND_LEAKS:
        tri_find_leaks(self->g, nullptr, 0);
        break;
    case OP_SAY:
        tri_note(self->machine->heap, op->text);
        break;
    case OP_JUMP:
        *next = op->number;
        break;
    case OP_RETURN:
        break;
    }
    return true;
}

/* ---- Routines ---- */

static bool run_set_up(struct activation *self, const struct routine *routine)
{
    for (unsigned i = 0, unused; i < routine->set_up->len; i++) {
        const struct op *op = &g_array_index(routine->set_up, struct op, i);
        if (!execute(self, op, &unused)) {
            self->machine->failed_set_up = op;
            return false;
        }
    }
    return true;
}

static void run_ops(struct activation *self, const struct routine *routine)
{
    while (self->progress->pc < routine->ops->len) {
        const struct op *op = op_at(routine, self->progress->pc);
        self->progress->only_uses_slot = op->code == OP_USE && op->from.base == BASE_SLOT &&
                                         op->from.depth == 0 && self->slots[op->from.index];
        if (op->code != OP_JUMP) {
            if (op->at.line)
                tri_note_line(self->g, op->at.line);
            tri_poll(self->g);
        }
        unsigned next = self->progress->pc + 1;
        self->progress->in_statement = true;
        if (!execute(self, op, &next))
            return;
        self->progress->in_statement = false;
        self->progress->pc = (uint16_t)next;
    }
    self->progress->ending = RETURNED;
}

static void run_routine(struct machine *machine, struct tri_g *g, unsigned index, void *argument)
{
    const struct routine *routine = routine_at(machine->scenario, index);
    struct activation self = {machine, g, &machine->progress[index], .slots = {argument}};
    void *roots[MAX_SLOTS];
    for (unsigned i = 0; i < routine->slots->len; i++)
        roots[i] = &self.slots[i];
    /* A stack with no frame is scanned without a step point, which spares main a move. */
    if (routine->slots->len)
        tri_push_frame(g, &self.frame, roots, routine->slots->len);
    for (unsigned i = 0; i < routine->slots->len; i++)
        tri_name_root(machine->heap, tri_id(g), i, g_ptr_array_index(routine->slots, i));
    if (run_set_up(&self, routine)) {
        if (!routine->is_finalizer)
            machine->set_up_count++;
        run_ops(&self, routine);
    }
    if (routine->slots->len)
        tri_pop_frame(&self.frame);
}

static void run_goroutine(struct tri_g *g, void *progress)
{
    struct machine *machine = machine_of(g);
    run_routine(machine, g, (unsigned)((struct progress *)progress - machine->progress), nullptr);
}

/* Unpinned goroutines take the Ps in turn. P0 comes last, as the implied cycle starts there. */
static bool start_goroutines(struct machine *machine, struct tri_g *g)
{
    int turn = 0;
    for (unsigned i = MAIN_ROUTINE + 1; i < machine->scenario->routines->len; i++) {
        const struct routine *routine = routine_at(machine->scenario, i);
        if (routine->is_finalizer)
            continue;
        int p = routine->p == ANY_P ? ++turn % (int)machine->settings.procs : routine->p;
        machine->home_ps[i] = p;
        machine->ids[i] = tri_go_on(g, p, run_goroutine, &machine->progress[i]);
        if (!machine->ids[i])
            return false;
        tri_name_g(machine->heap, machine->ids[i], routine->name);
    }
    return true;
}

static bool make_globals_and_objects(struct activation *self)
{
    struct machine *machine = self->machine;
    const struct tri_scenario *scenario = machine->scenario;
    if (scenario->globals->len &&
        !tri_add_globals(self->g, machine->globals, scenario->globals->len))
        return false;
    for (unsigned i = 0; i < scenario->globals->len; i++)
        tri_name_global(machine->heap, &machine->globals[i],
                        g_ptr_array_index(scenario->globals, i));
    for (unsigned i = 0; i < scenario->objects->len; i++) {
        if (object_at(scenario, i)->in_heap_block && !allocate(self, i))
            return false;
    }
    return true;
}

/* No cycle runs during set-up, so its objects need no roots. */
void interpret_main(struct tri_g *g, void *context)
{
    struct machine *machine = context;
    machine->ids[MAIN_ROUTINE] = tri_id(g);
    tri_name_g(machine->heap, tri_id(g), routine_at(machine->scenario, MAIN_ROUTINE)->name);
    struct activation self = {machine, g, &machine->progress[MAIN_ROUTINE], .slots = {nullptr}};
    if (make_globals_and_objects(&self) && start_goroutines(machine, g))
        run_routine(machine, g, MAIN_ROUTINE, nullptr);
}

const struct op *next_op(const struct machine *machine, unsigned routine)
{
    const struct progress *progress = &machine->progress[routine];
    return progress->ending ? nullptr : op_at(routine_at(machine->scenario, routine), progress->pc);
}
