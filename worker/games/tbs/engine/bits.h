// Counting and picking the set bits of arrays of words.
#pragma once

#include <stdint.h>
#include <string.h>
#ifdef __BMI2__
#include <immintrin.h>
#endif

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "cell sets are read as lanes of several widths");

// For the few functions whose callers must see through them to keep sets in registers.
#ifdef __SANITIZE_ADDRESS__
#define HOT static inline // instrumenting the inlined engines would take the compiler minutes
#else
#define HOT static inline __attribute__((always_inline))
#endif

// Runs the next statement once for each set bit of a word, lowest first, with its place in `name`. It
// cannot be left with `break`.
#define EACH_BIT(name, word)                                                                                 \
    for (uint64_t name##_rest = (word), name##_more = 1; name##_rest; name##_rest &= name##_rest - 1)        \
        for (int(name) = (name##_more = 1, __builtin_ctzll(name##_rest)); name##_more; name##_more = 0)

HOT uint64_t bit(int place) {
    return (uint64_t)1 << place;
}

// Both places, in either order, and all between them.
HOT uint64_t bit_span(int a, int b) {
    return ((bit(a) - 1) ^ (bit(b) - 1)) | bit(a) | bit(b);
}

HOT int bit_count(uint64_t word) {
#if defined(__x86_64__) && !defined(__POPCNT__)
    // Here the built-in would be a library call.
    word -= (word >> 1) & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + ((word >> 2) & 0x3333333333333333U);
    return (int)((((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U) >> 56);
#else
    return __builtin_popcountll(word);
#endif
}

// The place of the set bit that has n set bits below it.
HOT int bit_nth(uint64_t word, int n) {
#ifdef __BMI2__
    return (int)_tzcnt_u64(_pdep_u64(bit(n), word));
#else
    for (; n > 0; n--)
        word &= word - 1;
    return __builtin_ctzll(word);
#endif
}

HOT int bits_count(const uint64_t *words, int length) {
    int count = 0;
    for (int i = 0; i < length; i++)
        count += bit_count(words[i]);
    return count;
}

// bit_nth over an array. It has no branch, because n is usually random.
HOT int bits_nth(const uint64_t *words, int length, int n) {
    int word = 0;
    int before = 0;
    int total = 0;
    for (int i = 0; i < length - 1; i++) {
        int count = bit_count(words[i]);
        total += count;
        int passed = total <= n;
        word += passed;
        before += count & -passed;
    }
    return 64 * word + bit_nth(words[word], n - before);
}
