/* Assertions for OpenCL C kernels, from the Rust crate clcheck (Apache-2.0).
 * The host reads their record with clcheck::kernel_assert::AssertBuffer.
 * Variables start with cc_, so that a user's -Dn=4 or -Dsize=16 does not rewrite them. */
#ifndef CLCHECK_ASSERT_CL
#define CLCHECK_ASSERT_CL

/* OpenCL C 1.1 has no static functions. Later ones need them, to link several programs. */
#if defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= 120
#define CLCHECK_FUNCTION static __attribute__((__unused__))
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
#define CLCHECK_COLD __attribute__((__always_inline__))
#elif defined(__clang__)
#define CLCHECK_COLD __attribute__((__noinline__))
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
CLCHECK_FUNCTION CLCHECK_COLD int clcheck_fail_light(__global uint *cc_record, uint cc_line) {
    uint cc_dimensions = get_work_dim(), cc_bits = cc_dimensions == 1 ? 42 : cc_dimensions == 2 ? 21 : 14;
    ulong cc_x = get_global_id(0), cc_y = get_global_id(1), cc_z = get_global_id(2);
    ulong cc_mask = ((ulong)1 << cc_bits) - 1;
    ulong cc_ids = (cc_x & cc_mask) | ((cc_y & cc_mask) | (cc_z & cc_mask) << cc_bits) << cc_bits;
    *(__global ulong *)(cc_record + CLCHECK_AT_LIGHT) =
        (ulong)(cc_line < 0x7FFFFu ? cc_line : 0x7FFFFu) << 45 |
        (ulong)((cc_x | cc_y | cc_z) > cc_mask) << 44 | (ulong)cc_dimensions << 42 | cc_ids;
    return 0;
}

CLCHECK_FUNCTION void clcheck_clear(__global uint *cc_record) {
    *(__global ulong *)(cc_record + CLCHECK_AT_LIGHT) = 0;
}

#define CLCHECK_TEST(t, text, flags, n, x) (CLCHECK_HOLDS(t) || clcheck_fail_light(clcheck_assert_record, __LINE__))

#else

/* Each field is written with an atomic, whose result the unlocking waits for: before OpenCL 2.0
 * no fence orders plain stores between work-groups. */
CLCHECK_FUNCTION uint clcheck_put_wide(volatile __global uint *cc_to, ulong cc_value) {
    return atomic_xchg(cc_to, (uint)cc_value) ^ atomic_xchg(cc_to + 1, (uint)(cc_value >> 32));
}

/* The loops stay rolled, because on a GPU their registers count against every launch. */
CLCHECK_FUNCTION uint clcheck_put_text(volatile __global uint *cc_to, __constant const char *cc_text, int cc_keep_end) {
    uint cc_size = 0;
#pragma unroll 1
    while (cc_text[cc_size] != 0) cc_size++;
    uint cc_kept = min(cc_size, CLCHECK_TEXT_BYTES), cc_old = atomic_xchg(cc_to, cc_size), cc_word = 0;
    if (cc_keep_end) cc_text += cc_size - cc_kept;
#pragma unroll 1
    for (uint cc_i = 0; cc_i < cc_kept; cc_i++) {
        cc_word |= (uint)(uchar)cc_text[cc_i] << (cc_i % 4 * 8);
        if (cc_i % 4 == 3 || cc_i + 1 == cc_kept) {
            cc_old ^= atomic_xchg(cc_to + 1 + cc_i / 4, cc_word);
            cc_word = 0;
        }
    }
    return cc_old;
}

/* Flags: 1, an integer was given; 2, a float was given; 4, replace a recorded failure. */
CLCHECK_FUNCTION CLCHECK_COLD int clcheck_fail(
        volatile __global uint *cc_record, __constant const char *cc_text, __constant const char *cc_file,
        uint cc_line, uint cc_flags, long cc_n, float cc_x) {
    if (atomic_inc(cc_record + CLCHECK_AT_COUNT) >= CLCHECK_COUNT_CEILING)
        atomic_xchg(cc_record + CLCHECK_AT_COUNT, CLCHECK_COUNT_CEILING);

    /* One try for the lock, never a wait: its holder records a failure of the same moment. */
    volatile __global uint *cc_state = cc_record + CLCHECK_AT_STATE;
    if ((cc_flags & 4u) ? (atomic_or(cc_state, CLCHECK_BUSY) & CLCHECK_BUSY)
                        : atomic_cmpxchg(cc_state, 0u, CLCHECK_BUSY))
        return 0;

    uint cc_old = clcheck_put_wide(cc_record + CLCHECK_AT_LINE, (ulong)cc_flags << 32 | cc_line);
    cc_old ^= clcheck_put_wide(cc_record + CLCHECK_AT_INTEGER, (ulong)cc_n);
    cc_old ^= atomic_xchg(cc_record + CLCHECK_AT_FLOAT, as_uint(cc_x));
    /* Not a loop: PoCL 7.1 runs nothing if the argument of get_global_id is not a constant. */
    cc_old ^= clcheck_put_wide(cc_record + CLCHECK_AT_ID, get_global_id(0));
    cc_old ^= clcheck_put_wide(cc_record + CLCHECK_AT_ID + 2, get_global_id(1));
    cc_old ^= clcheck_put_wide(cc_record + CLCHECK_AT_ID + 4, get_global_id(2));
    cc_old ^= clcheck_put_text(cc_record + CLCHECK_AT_TEXT, cc_text, 0);
    cc_old ^= clcheck_put_text(cc_record + CLCHECK_AT_FILE, cc_file, 1);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    /* The bit taken from `cc_old` means nothing; it makes this store depend on all the others. */
    atomic_xchg(cc_state, CLCHECK_FULL | (cc_old & 4u));
    return 0;
}

/* The state goes first, so that a failure in between is never counted without being recorded. */
CLCHECK_FUNCTION void clcheck_clear(volatile __global uint *cc_record) {
    if (cc_record[CLCHECK_AT_STATE] != 0 || cc_record[CLCHECK_AT_COUNT] != 0) {
        atomic_and(cc_record + CLCHECK_AT_STATE, CLCHECK_BUSY);
        atomic_xchg(cc_record + CLCHECK_AT_COUNT, 0u);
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
