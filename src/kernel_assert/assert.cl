/* Assertions for OpenCL C kernels, from the Rust crate clcheck (Apache-2.0).
 * The host reads their record with clcheck::kernel_assert::AssertBuffer. */
#ifndef CLCHECK_ASSERT_CL
#define CLCHECK_ASSERT_CL

/* OpenCL C 1.1 has no static functions. Later ones need them, to link several programs. */
#if defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= 120
#define CLCHECK_FUNCTION static __attribute__((unused))
#else
#define CLCHECK_FUNCTION
#endif

#ifdef __clang__
#define CLCHECK_HOLDS(t) __builtin_expect((bool)(t), 1)
#else
#define CLCHECK_HOLDS(t) ((bool)(t))
#endif

/* Intel's compiler vectorises a kernel only if the failure, with its calls to get_global_id,
 * stays out of line. PoCL inlines it in any case, and does better if it does so early. */
#if defined(POCL_DEVICE_ADDRESS_BITS)
#define CLCHECK_COLD __attribute__((always_inline))
#elif defined(__clang__)
#define CLCHECK_COLD __attribute__((noinline))
#else
#define CLCHECK_COLD
#endif

#if defined(NDEBUG) || defined(NASSERT)

#define ASSERT_DECLARE_PARAMS
#define ASSERT_PARAMS
#define ASSERT_DECLARE_UNIQUE_PARAMS void
#define ASSERT_UNIQUE_PARAMS
#define assert_reset do {} while (0)

/* A call, because a bare 1 as a statement draws a warning. */
CLCHECK_FUNCTION int clcheck_true(void) { return 1; }
#define CLCHECK_TEST(t, text, flags, n, x) clcheck_true()

#else

#define ASSERT_DECLARE_PARAMS , ASSERT_DECLARE_UNIQUE_PARAMS
#define ASSERT_PARAMS , ASSERT_UNIQUE_PARAMS
#define ASSERT_DECLARE_UNIQUE_PARAMS __global uint *clcheck_assert_record
#define ASSERT_UNIQUE_PARAMS clcheck_assert_record
#define assert_reset \
    do { clcheck_clear(clcheck_assert_record); barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); } while (0)

/* The record, in 32-bit words. The host's src/assertion.rs has the same layout. */
#define CLCHECK_AT_LIGHT 2      /* 2 words, all that ASSERT_LIGHT writes */
#define CLCHECK_AT_STATE 4
#define CLCHECK_AT_COUNT 5
#define CLCHECK_AT_LINE 6       /* then the flags */
#define CLCHECK_AT_INTEGER 8    /* 2 words, the low one first */
#define CLCHECK_AT_ID 10        /* 3 times 2 words */
#define CLCHECK_AT_FLOAT 16
#define CLCHECK_AT_TEXT 17      /* the whole length, then up to CLCHECK_TEXT_BYTES of the start */
#define CLCHECK_AT_FILE 82      /* the whole length, then up to CLCHECK_TEXT_BYTES of the end */
#define CLCHECK_TEXT_BYTES 256u
#define CLCHECK_COUNT_CEILING 0x80000000u
#define CLCHECK_BUSY 1u
#define CLCHECK_FULL 2u

#ifdef ASSERT_LIGHT

/* No atomic, loop or builtin, so that PoCL can still vectorise the kernel. From the top, the word
 * holds 19 bits of line, 1 that says an id was cut, 2 of dimensions, and 42 shared by the ids. */
CLCHECK_FUNCTION CLCHECK_COLD int clcheck_fail_light(__global uint *record, uint line) {
    uint dimensions = get_work_dim(), bits = dimensions == 1 ? 42 : dimensions == 2 ? 21 : 14;
    ulong x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), mask = ((ulong)1 << bits) - 1;
    ulong ids = (x & mask) | ((y & mask) | (z & mask) << bits) << bits;
    *(__global ulong *)(record + CLCHECK_AT_LIGHT) =
        (ulong)(line < 0x7FFFFu ? line : 0x7FFFFu) << 45 | (ulong)((x | y | z) > mask) << 44 | (ulong)dimensions << 42 | ids;
    return 0;
}

CLCHECK_FUNCTION void clcheck_clear(__global uint *record) {
    *(__global ulong *)(record + CLCHECK_AT_LIGHT) = 0;
}

#define CLCHECK_TEST(t, text, flags, n, x) (CLCHECK_HOLDS(t) || clcheck_fail_light(clcheck_assert_record, __LINE__))

#else

/* Each field is written with an atomic, whose result the unlocking waits for: before OpenCL 2.0
 * no fence orders plain stores between work-groups. */
CLCHECK_FUNCTION uint clcheck_put_wide(volatile __global uint *to, ulong value) {
    return atomic_xchg(to, (uint)value) ^ atomic_xchg(to + 1, (uint)(value >> 32));
}

/* The loops stay rolled, because on a GPU their registers count against every launch. */
CLCHECK_FUNCTION uint clcheck_put_text(volatile __global uint *to, __constant const char *text, int keep_end) {
    uint size = 0;
#pragma unroll 1
    while (text[size] != 0) size++;
    uint kept = min(size, CLCHECK_TEXT_BYTES), old = atomic_xchg(to, size), word = 0;
    if (keep_end) text += size - kept;
#pragma unroll 1
    for (uint i = 0; i < kept; i++) {
        word |= (uint)(uchar)text[i] << (i % 4 * 8);
        if (i % 4 == 3 || i + 1 == kept) {
            old ^= atomic_xchg(to + 1 + i / 4, word);
            word = 0;
        }
    }
    return old;
}

/* Flags: 1, an integer was given; 2, a float was given; 4, replace a recorded failure. */
CLCHECK_FUNCTION CLCHECK_COLD int clcheck_fail(
        volatile __global uint *record, __constant const char *text, __constant const char *file,
        uint line, uint flags, long n, float x) {
    if (atomic_inc(record + CLCHECK_AT_COUNT) >= CLCHECK_COUNT_CEILING)
        atomic_xchg(record + CLCHECK_AT_COUNT, CLCHECK_COUNT_CEILING);

    /* One try for the lock, never a wait: its holder records a failure of the same moment. */
    volatile __global uint *state = record + CLCHECK_AT_STATE;
    if ((flags & 4u) ? (atomic_or(state, CLCHECK_BUSY) & CLCHECK_BUSY) : atomic_cmpxchg(state, 0u, CLCHECK_BUSY))
        return 0;

    uint old = clcheck_put_wide(record + CLCHECK_AT_LINE, (ulong)flags << 32 | line);
    old ^= clcheck_put_wide(record + CLCHECK_AT_INTEGER, (ulong)n);
    old ^= atomic_xchg(record + CLCHECK_AT_FLOAT, as_uint(x));
    /* Not a loop: PoCL 7.1 runs nothing if the argument of get_global_id is not a constant. */
    old ^= clcheck_put_wide(record + CLCHECK_AT_ID, get_global_id(0));
    old ^= clcheck_put_wide(record + CLCHECK_AT_ID + 2, get_global_id(1));
    old ^= clcheck_put_wide(record + CLCHECK_AT_ID + 4, get_global_id(2));
    old ^= clcheck_put_text(record + CLCHECK_AT_TEXT, text, 0);
    old ^= clcheck_put_text(record + CLCHECK_AT_FILE, file, 1);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    /* The bit taken from `old` means nothing; it makes this store depend on all the others. */
    atomic_xchg(state, CLCHECK_FULL | (old & 4u));
    return 0;
}

/* The state goes first, so that a failure in between is never counted without being recorded. */
CLCHECK_FUNCTION void clcheck_clear(volatile __global uint *record) {
    if (record[CLCHECK_AT_STATE] != 0 || record[CLCHECK_AT_COUNT] != 0) {
        atomic_and(record + CLCHECK_AT_STATE, CLCHECK_BUSY);
        atomic_xchg(record + CLCHECK_AT_COUNT, 0u);
    }
}

#define CLCHECK_TEST(t, text, flags, n, x) \
    (CLCHECK_HOLDS(t) || clcheck_fail(clcheck_assert_record, text, __FILE__, __LINE__, flags, (long)(n), (float)(x)))

#endif /* ASSERT_LIGHT */
#endif /* NDEBUG || NASSERT */

/* Each macro takes #t itself: passed on, the test would have its own macros expanded. */
#define CLCHECK_OR(action, t, text, flags, n, x) do { if (!CLCHECK_TEST(t, text, flags, n, x)) action; } while (0)

#define assert(t)                    CLCHECK_TEST(t, #t, 0u, 0, 0)
#define assert_n(t, n)               CLCHECK_TEST(t, #t, 1u, n, 0)
#define assert_x(t, x)               CLCHECK_TEST(t, #t, 2u, 0, x)
#define assert_n_x(t, n, x)          CLCHECK_TEST(t, #t, 3u, n, x)
#define assert_r(t)                  CLCHECK_OR(return, t, #t, 0u, 0, 0)
#define assert_n_r(t, n)             CLCHECK_OR(return, t, #t, 1u, n, 0)
#define assert_x_r(t, x)             CLCHECK_OR(return, t, #t, 2u, 0, x)
#define assert_n_x_r(t, n, x)        CLCHECK_OR(return, t, #t, 3u, n, x)
#define assert_r0(t)                 CLCHECK_OR(return 0, t, #t, 0u, 0, 0)
#define assert_n_r0(t, n)            CLCHECK_OR(return 0, t, #t, 1u, n, 0)
#define assert_x_r0(t, x)            CLCHECK_OR(return 0, t, #t, 2u, 0, x)
#define assert_n_x_r0(t, n, x)       CLCHECK_OR(return 0, t, #t, 3u, n, x)
#define last_assert(t)               CLCHECK_TEST(t, #t, 4u, 0, 0)
#define last_assert_n(t, n)          CLCHECK_TEST(t, #t, 5u, n, 0)
#define last_assert_x(t, x)          CLCHECK_TEST(t, #t, 6u, 0, x)
#define last_assert_n_x(t, n, x)     CLCHECK_TEST(t, #t, 7u, n, x)
#define last_assert_r(t)             CLCHECK_OR(return, t, #t, 4u, 0, 0)
#define last_assert_n_r(t, n)        CLCHECK_OR(return, t, #t, 5u, n, 0)
#define last_assert_x_r(t, x)        CLCHECK_OR(return, t, #t, 6u, 0, x)
#define last_assert_n_x_r(t, n, x)   CLCHECK_OR(return, t, #t, 7u, n, x)
#define last_assert_r0(t)            CLCHECK_OR(return 0, t, #t, 4u, 0, 0)
#define last_assert_n_r0(t, n)       CLCHECK_OR(return 0, t, #t, 5u, n, 0)
#define last_assert_x_r0(t, x)       CLCHECK_OR(return 0, t, #t, 6u, 0, x)
#define last_assert_n_x_r0(t, n, x)  CLCHECK_OR(return 0, t, #t, 7u, n, x)

#endif /* CLCHECK_ASSERT_CL */
