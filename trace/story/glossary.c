/* trace/story/glossary.c: every term that the window uses, explained once. */
#include "trace/story/glossary.h"

#include <glib/gi18n.h>

const struct tri_term tri_glossary[] = {
    /* Colours */
    {"tricolor", N_("Tricolor marking"),
     N_("Marking that sorts objects into white, gray and black, and is done when none is gray. The "
        "colours are not stored; they follow from mark bits and queues.")},
    {"white", N_("White"),
     N_("Not marked. During marking, not reached so far; after it, garbage.")},
    {"pending", N_("Pending"),
     N_("Not marked, but named in a barrier buffer. The next flush of that buffer shades it.")},
    {"gray", N_("Gray"),
     N_("Marked, but its pointers have not all been followed. It waits in a queue, or is being "
        "scanned.")},
    {"black", N_("Black"),
     N_("Marked, and in need of no more scanning: it has been scanned, has no pointers, or was "
        "allocated during marking.")},
    {"free", N_("Free"), N_("A slot that holds no object.")},
    {"shade", N_("Shade"),
     N_("To mark a white object and, if it has pointers, queue it for scanning.")},
    {"scan", N_("Scan"),
     N_("To read the pointers in an object or a root, and shade what they point to.")},
    {"reachable", N_("Reachable"),
     N_("At the end of some path of pointers from a root. Only such objects can be used again.")},
    {"unreachable", N_("Unreachable"),
     N_("At the end of no path of pointers from a root: garbage, even if other garbage points to "
        "it.")},
    {"floating-garbage", N_("Floating garbage"),
     N_("An object that is marked though unreachable. It outlives this cycle, and the next one can "
        "free it.")},
    {"lost-object", N_("Lost object"),
     N_("An object left unmarked though reachable, so that it is freed while in use. A correct "
        "collector never loses one.")},
    {"strong-invariant", N_("Strong invariant"),
     N_("No black object points to a white one, unless that one is pending.")},
    {"weak-invariant", N_("Weak invariant"),
     N_("Every reachable white object can still be reached through white ones from something gray "
        "or pending, or from an unscanned root.")},

    /* The program */
    {"mutator", N_("Mutator"),
     N_("The program, as the collector sees it: something that allocates objects and changes "
        "pointers.")},
    {"goroutine", N_("Goroutine (G)"),
     N_("A thread of the program with its own stack. Many take turns on a few Ps.")},
    {"p", N_("P"),
     N_("A place to run one goroutine at a time. Each P has its own allocation cache, gray queues "
        "and barrier buffer.")},
    {"root", N_("Root"),
     N_("A pointer that the program can use without going through the heap: a global or a stack "
        "slot.")},
    {"global", N_("Global"),
     N_("A pointer variable outside the heap and the stacks. It is a root, and stores to it have "
        "the write barrier.")},
    {"stack", N_("Stack"),
     N_("A goroutine's local variables. They are roots, and writes to them have no barrier.")},
    {"dirty-stack", N_("Dirty stack"),
     N_("Up to Go 1.7, a stack whose goroutine ran after it was scanned. The last pause scans it "
        "again.")},
    {"runtime", N_("Runtime"),
     N_("In the timeline, goroutines that run finalizers and cleanups, and the scavenger.")},
    {"safepoint", N_("Safepoint"),
     N_("A place where a goroutine can be stopped with all its pointers known.")},
    {"goroutine-leak", N_("Goroutine leak"),
     N_("A goroutine blocked on something that no goroutine able to run can reach. It will never "
        "wake.")},

    /* The heap */
    {"object", N_("Object"),
     N_("A block of collected memory in one slot of a span. It never moves. One without a name is "
        "shown as span:slot.")},
    {"page", N_("Page"),
     N_("8 KiB of the heap. A span is a run of pages, and is known by the number of its first.")},
    {"span", N_("Span"),
     N_("A run of pages cut into slots of one size, with a few bits for each slot.")},
    {"size-class", N_("Size class"),
     N_("One of 67 slot sizes up to 32 KiB. A request is rounded up to the next; a larger object "
        "has a span to itself.")},
    {"noscan", N_("Pointer-free (noscan)"),
     N_("Holding no pointers. Such objects have their own spans, and turn black as soon as they "
        "are marked.")},
    {"alloc-bit", N_("Alloc bit"), N_("Set if the slot holds an object.")},
    {"mark-bit", N_("Mark bit"),
     N_("Set once marking has reached the slot's object, and cleared by the sweep. There is one "
        "for each slot, not each word.")},
    {"scan-bit", N_("Scan bit"),
     N_("Green Tea's record that a marked object has been taken for scanning. Marks minus scans "
        "are the objects still waiting.")},
    {"mcache", N_("mcache"),
     N_("A P's own span of each size, from which it allocates without a lock.")},
    {"tiny-block", N_("Tiny block"),
     N_("A 16-byte object into which several very small pointer-free allocations are packed. It "
        "lives while any of them does.")},
    {"oblet", N_("Oblet"), N_("A 128 KiB piece of a large object, queued and scanned by itself.")},

    /* The cycle */
    {"cycle", N_("Cycle"),
     N_("One whole collection: marking what is reachable, then sweeping away the rest.")},
    {"phase", N_("Phase"),
     N_("The collector is off, marking, or in mark termination. Sweeping goes on while it is "
        "off.")},
    {"stop-the-world", N_("Stop the world"),
     N_("A pause in which no P runs the program. It counts from the request, so it includes the "
        "wait for safepoints.")},
    {"sweep-termination", N_("Sweep termination"),
     N_("A cycle's first pause. It finishes the last sweep, turns on the write barrier and numbers "
        "the root jobs.")},
    {"concurrent-mark", N_("Concurrent mark"),
     N_("The phase in which reachable objects are found and marked while the program runs.")},
    {"mark-termination", N_("Mark termination"),
     N_("The pause that ends marking. Since Go 1.12 it only confirms that no work is left; before, "
        "it finished the work.")},
    {"sweep", N_("Sweep"),
     N_("Freeing each span's unmarked objects and clearing its marks, in the background or when "
        "the span is needed.")},
    {"unswept", N_("Unswept"),
     N_("A span that still has the last cycle's marks and garbage. It must be swept before "
        "anything is allocated from it.")},
    {"root-job", N_("Root job"),
     N_("One piece of root scanning, such as a stack or a share of the globals. Workers claim them "
        "by number.")},
    {"checkmark", N_("Checkmark"),
     N_("A second trace from the roots, made in the last pause, to prove that marking missed "
        "nothing.")},
    {"re-enactment", N_("Re-enactment"),
     N_("Tricolor's own marking of a copy of another program's heap. The objects and pointers are "
        "real; the order of marking is not that program's.")},

    /* Marking */
    {"mark-worker", N_("Mark worker"),
     N_("A goroutine of the collector's that scans roots and gray objects. Together they aim for a "
        "quarter of the CPU.")},
    {"dedicated-worker", N_("Dedicated worker"),
     N_("A mark worker that keeps its P until it runs out of work.")},
    {"fractional-worker", N_("Fractional worker"),
     N_("A mark worker that runs part of the time, when a quarter of the Ps is no whole number.")},
    {"idle-worker", N_("Idle worker"), N_("A mark worker on a P that has nothing else to run.")},
    {"workbuf", N_("Workbuf"),
     N_("A small stack of gray objects, last in, first out. Each P has two, which no other P can "
        "see.")},
    {"full-list", N_("Global full list"),
     N_("Workbufs that Ps have published, for any P to take.")},
    {"green-tea", N_("Green Tea"),
     N_("Go 1.26's marker. For objects of 16 to 512 bytes it queues the span, and scans all its "
        "gray objects in one visit.")},
    {"object-marker", N_("Object marker"),
     N_("The marker before Green Tea: every gray object is queued and scanned by itself.")},
    {"locality", N_("Locality"),
     N_("How many objects a P scans in one span before it turns to another. The more, the fewer "
        "waits for memory.")},
    {"span-queue", N_("Span queue"),
     N_("A P's spans with gray objects, first in, first out: a private ring, and a chain that "
        "others can steal from.")},
    {"span-chain", N_("Span chain"),
     N_("The older part of a P's span queue, which other Ps can steal from.")},

    /* The write barrier */
    {"write-barrier", N_("Write barrier"),
     N_("Code that runs with each pointer store to the heap or a global during marking, so that "
        "the store cannot hide an object.")},
    {"deletion-barrier", N_("Deletion barrier (Yuasa)"),
     N_("Shades the pointer that a store overwrites, in case a scanned stack holds the only other "
        "copy.")},
    {"insertion-barrier", N_("Insertion barrier (Dijkstra)"),
     N_("Shades the pointer that a store writes, in case its slot has been scanned already.")},
    {"hybrid-barrier", N_("Hybrid barrier"),
     N_("Both the deletion and the insertion barrier, as since Go 1.8. With it no stack needs a "
        "second scan.")},
    {"barrier-buffer", N_("Barrier buffer"),
     N_("Where a P's write barrier records pointers. Their objects are shaded only when the buffer "
        "is flushed.")},
    {"allocate-black", N_("Allocate black"),
     N_("An object allocated during marking is marked at once, and survives that cycle.")},

    /* Termination */
    {"gcmarkdone", N_("gcMarkDone"),
     N_("The function that decides whether marking is complete, and ends it if so.")},
    {"ragged-barrier", N_("Ragged barrier"),
     N_("Every P runs one function at its next safepoint and carries on. All do it, but not at the "
        "same time, so there is no pause.")},
    {"flushed-work", N_("flushedWork"),
     N_("A P's flag, set when it publishes gray work and cleared by the ragged barrier. One set "
        "flag fails the round.")},
    {"recheck", N_("Re-check"),
     N_("A last look at every P's buffer and queues with the world stopped. If work is found, "
        "marking resumes.")},
    {"weak-gate", N_("Weak gate"),
     N_("Holds back upgrades of weak pointers while gcMarkDone runs, as each could make new "
        "work.")},
    {"node-marking", N_("Marking"), N_("No one is trying to end the mark phase.")},
    {"node-end-work", N_("Worker stops"),
     N_("A worker or assist has stopped, and asks whether it was the last, with no global work "
        "left.")},
    {"node-lock", N_("Take markDoneSema"),
     N_("Only one goroutine at a time may try to end marking. The others wait here.")},
    {"node-check", N_("Check"),
     N_("Is it still the mark phase, with no one marking and no global work? Private queues are "
        "not looked at.")},
    {"node-give-up", N_("Give up"),
     N_("The lock is released. Whoever next stops last will try again.")},
    {"node-block-weak", N_("Block weak upgrades"),
     N_("The weak gate closes, and stays closed until marking ends.")},
    {"node-ragged", N_("Ragged barrier"),
     N_("Each P flushes its barrier buffer, publishes its queues, and reports its flushedWork.")},
    {"node-tally", N_("Tally"),
     N_("If any P published work since the last round, there must be another.")},
    {"node-stop", N_("Stop the world"),
     N_("The round was clean, so the Ps are stopped to make sure.")},
    {"node-recheck", N_("Re-check"),
     N_("Each barrier buffer is flushed again and each queue tested, now that nothing can "
        "change.")},
    {"node-leaks", N_("Leak round"),
     N_("Blocked goroutines whose channel or lock is now marked get their stacks scanned. If there "
        "are none, the rest are leaked.")},
    {"node-restart", N_("Restart"),
     N_("The world starts again and marking goes on. The cycle will need one more pause.")},
    {"node-finish", N_("Finish"),
     N_("Marking is complete. The barrier turns off and the sweep begins.")},
    {"node-which-mark", N_("Mark 1 or mark 2?"),
     N_("From Go 1.5 to 1.11, work had to run out twice before the world was stopped.")},
    {"node-flush-caches", N_("Flush the caches"),
     N_("Each P publishes its queues, and from now on keeps no work to itself.")},
    {"node-final-stop", N_("Stop the world"),
     N_("The last pause begins, and there is no way back to concurrent marking.")},
    {"node-scan-roots", N_("Scan roots"),
     N_("With the world stopped, the roots that need a scan are listed as jobs.")},
    {"node-drain", N_("Drain"), N_("Marking goes on inside the pause until nothing is gray.")},

    /* Pacing and memory */
    {"pacer", N_("Pacer"),
     N_("Decides when a cycle starts and how much allocators must help, so that marking ends near "
        "the heap goal.")},
    {"gogc", N_("GOGC"),
     N_("How far the heap may grow between cycles, as a percentage of what was live and the roots. "
        "It trades memory for CPU.")},
    {"heap-live", N_("heapLive"),
     N_("The bytes that the last cycle marked, plus those handed out since. It includes garbage "
        "not yet found.")},
    {"heap-marked", N_("heapMarked"),
     N_("The bytes that the last cycle marked: the live heap, with any floating garbage.")},
    {"heap-goal", N_("Heap goal"),
     N_("The size that the heap should not pass before marking ends.")},
    {"room-to-grow", N_("Room to grow"),
     N_("How far the goal lies above the live heap. It equals GOGC, unless the memory limit or the "
        "4 MiB least goal has set the goal.")},
    {"trigger", N_("Trigger"), N_("The heap size at which the next cycle starts.")},
    {"runway", N_("Runway"),
     N_("How much the program is expected to allocate during marking. The trigger is the goal less "
        "this, within bounds.")},
    {"cons-mark", N_("cons/mark"),
     N_("How fast the program allocates, relative to how fast the collector scans. The pacer takes "
        "the highest of the last five cycles.")},
    {"trigger-ratio", N_("Trigger ratio"),
     N_("Up to Go 1.17, the growth at which a cycle started. It was corrected after each cycle.")},
    {"assist", N_("Assist"),
     N_("Marking done by a goroutine that allocates during the mark phase, to pay for what it "
        "takes.")},
    {"assist-debt", N_("Assist debt"),
     N_("Bytes that a goroutine has allocated during marking and not yet paid for. Any debt starts "
        "an assist.")},
    {"assist-ratio", N_("Assist ratio"),
     N_("The scanning owed for each byte allocated: the work that is left, over the room that is "
        "left.")},
    {"memory-limit", N_("Memory limit"),
     N_("A soft bound on all the runtime's memory. It can lower the heap goal, but never raises "
        "it.")},
    {"cpu-limiter", N_("CPU limiter"),
     N_("Suspends assists when collection has been taking over half the CPU, letting the heap grow "
        "instead.")},
    {"scavenger", N_("Scavenger"),
     N_("Returns free pages to the operating system. Sweeping alone never does.")},

    /* What attaches to objects */
    {"finalizer", N_("Finalizer"),
     N_("A function that is given an object once it is unreachable. That revives the object for at "
        "least one more cycle.")},
    {"cleanup", N_("Cleanup"),
     N_("A function that runs after an object has been freed. It never sees the object.")},
    {"weak-pointer", N_("Weak pointer"),
     N_("A pointer that does not keep its target alive, and turns nil once a cycle leaves the "
        "target unmarked.")},
    {"pool", N_("Pool"),
     N_("A cache of reusable objects. An item that nobody takes is dropped by the second cycle.")},

    /* Recordings */
    {"step", N_("Step"),
     N_("One thing that the collector or the program did, such as one mark, push or store.")},
    {"knock-out", N_("Knock-out"),
     N_("A safeguard switched off on purpose, to show what it prevents.")},
};

const size_t tri_glossary_size = G_N_ELEMENTS(tri_glossary);

const struct tri_term *tri_glossary_find(const char *key)
{
    g_autofree char *wanted = g_strdelimit(g_ascii_strdown(key, -1), " _", '-');
    for (size_t i = 0; i < tri_glossary_size; i++)
        if (g_str_equal(tri_glossary[i].key, wanted))
            return &tri_glossary[i];
    return nullptr;
}
