/* core/platform/fiber.c: a switch saves the callee-saved registers and swaps stack pointers.
 * swapcontext() would add a system call for the signal mask. */
#include "core/platform/fiber.h"

#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define WITH_ASAN(call) call
#else
#define WITH_ASAN(call)
#endif
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#define WITH_TSAN(call) call
#else
#define WITH_TSAN(call)
#endif

/* Returns, in the other fiber, the `from` that was passed in. A new fiber "returns" to
 * fiber_first_return, which calls fiber_begin(from, fiber). It is hidden so that its address is
 * not taken through the GOT, which on aarch64 goes wrong for a local symbol. */
struct fiber *fiber_jump(struct fiber *from, void *to_sp);
[[gnu::visibility("hidden")]] void fiber_first_return(void);

#if defined(__x86_64__)
enum { SAVED_WORDS = 7, SAVED_BEGIN = 3, SAVED_FIBER = 4, SAVED_RETURN = 6 };
__asm__(".pushsection .text\n"
        ".type fiber_jump, @function\n"
        "fiber_jump:\n"
        "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "  mov %rsp, (%rdi)\n"
        "  mov %rsi, %rsp\n"
        "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "  mov %rdi, %rax\n"
        "  ret\n"
        "fiber_first_return:\n"
        "  .cfi_startproc; .cfi_undefined rip\n"
        "  mov %rbx, %rsi\n"
        "  call *%r12\n"
        "  .cfi_endproc\n"
        ".popsection");
#elif defined(__aarch64__)
enum { SAVED_WORDS = 20, SAVED_BEGIN = 0, SAVED_FIBER = 1, SAVED_RETURN = 11 };
__asm__(".pushsection .text\n"
        ".balign 4\n"
        ".type fiber_jump, %function\n"
        "fiber_jump:\n"
        "  stp x19, x20, [sp, -160]!; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]\n"
        "  stp x25, x26, [sp, 48]; stp x27, x28, [sp, 64]; stp x29, x30, [sp, 80]\n"
        "  stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]\n"
        "  stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]\n"
        "  mov x2, sp; str x2, [x0]\n"
        "  mov sp, x1\n"
        "  ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]\n"
        "  ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]\n"
        "  ldp x25, x26, [sp, 48]; ldp x27, x28, [sp, 64]; ldp x29, x30, [sp, 80]\n"
        "  ldp x21, x22, [sp, 16]; ldp x23, x24, [sp, 32]; ldp x19, x20, [sp], 160\n"
        "  ret\n"
        "fiber_first_return:\n"
        "  .cfi_startproc; .cfi_undefined x30\n"
        "  mov x1, x20\n"
        "  blr x19\n"
        "  .cfi_endproc\n"
        ".popsection");
#else
#error "Tricolor runs on x86-64 and aarch64"
#endif

static_assert(offsetof(struct fiber, sp) == 0, "fiber_jump stores it");

/* Not inlined: a fiber can arrive on another thread, whose thread-local variables lie elsewhere. */
[[gnu::noinline]] static void arrive(struct fiber *from, struct fiber *fiber,
                                     [[maybe_unused]] void *fake_stack)
{
#ifdef __SANITIZE_ADDRESS__
    const void *low;
    size_t size;
    __sanitizer_finish_switch_fiber(fake_stack, &low, &size);
    if (!from->main)
        from->stack = (struct stack){(char *)low, (char *)low + size, true};
#endif
    running_stack = &fiber->stack;
    if (UNLIKELY(!from->stack.guarded))
        stack_guard(&from->stack, false);
}

static void fiber_begin(struct fiber *from, struct fiber *fiber)
{
    arrive(from, fiber, nullptr);
    fiber->main(fiber->arg);
    fatal("a fiber returned");
}

void fiber_prepare(struct fiber *fiber, void (*main)(void *), void *arg)
{
    fiber_destroy(fiber);
    WITH_TSAN(fiber->tsan = __tsan_create_fiber(0));
    void **saved = (void **)fiber->stack.high - SAVED_WORDS;
    memset(saved, 0, SAVED_WORDS * sizeof *saved);
    saved[SAVED_BEGIN] = (void *)fiber_begin;
    saved[SAVED_FIBER] = fiber;
    saved[SAVED_RETURN] = (void *)fiber_first_return;
    fiber->sp = saved;
    fiber->main = main;
    fiber->arg = arg;
}

void fiber_destroy(struct fiber *fiber)
{
    if (!fiber->main)
        return;
    fiber_expose(fiber);
    WITH_TSAN(__tsan_destroy_fiber(fiber->tsan));
    fiber->main = nullptr;
}

void fiber_adopt_thread(struct fiber *fiber)
{
    *fiber = (struct fiber){.stack.guarded = true};
    WITH_TSAN(fiber->tsan = __tsan_get_current_fiber());
}

void fiber_switch(struct fiber *from, struct fiber *to)
{
    if (UNLIKELY(!to->stack.guarded))
        stack_guard(&to->stack, true);
    void *fake_stack = nullptr;
    WITH_ASAN(__sanitizer_start_switch_fiber(&fake_stack, to->stack.low,
                                             (size_t)(to->stack.high - to->stack.low)));
    void *sp = to->sp;
    WITH_TSAN(__tsan_switch_to_fiber(to->tsan, 0));
    arrive(fiber_jump(from, sp), from, fake_stack);
}

void fiber_expose([[maybe_unused]] const struct fiber *fiber)
{
    WITH_ASAN(ASAN_UNPOISON_MEMORY_REGION(fiber->sp, fiber->stack.high - (char *)fiber->sp));
}
