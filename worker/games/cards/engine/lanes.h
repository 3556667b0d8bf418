// Operations on all lanes at once. Only this file knows about instruction sets.
#pragma once

#include "worker/games/cards/engine/engine.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define OUTLINE static __attribute__((noinline, unused))
#ifdef __SANITIZE_ADDRESS__
#define INLINE OUTLINE // instrumenting the inlined engine would take the compiler minutes
#else
#define INLINE static inline __attribute__((always_inline, unused))
#endif

// For moving memory a vector at a time. GCC's memcpy moves halves, which stalls the next load of the whole.
typedef int16_t RawLanes __attribute__((vector_size(32), aligned(2), may_alias));

typedef uint16_t Bits __attribute__((vector_size(32)));

// One side's lanes, wide enough for scores.
typedef int32_t Scores __attribute__((vector_size(32)));

INLINE int first_of(Group group) {
    return __builtin_ctz(group);
}

INLINE int last_of(Group group) {
    return 31 - __builtin_clz(group);
}

INLINE int count_of(Group group) {
    return __builtin_popcount(group);
}

// Runs the statement that follows for each member of `group`, from the lowest bit up.
#define EACH_BIT(member, group)                                                                              \
    for (int member##_left = (int)(group), member;                                                           \
         member##_left && ((member) = first_of((Group)member##_left), true);                                 \
         member##_left &= member##_left - 1)

// The member that has `n` members below it.
INLINE int nth_of(Group group, unsigned n) {
#ifdef __BMI2__
    return first_of(_pdep_u32(1U << n, group));
#else
    for (; n > 0; n--)
        group &= group - 1;
    return first_of(group);
#endif
}

// The same characters as the other player sees them.
INLINE Group mirrored(Group group) {
    return __builtin_bswap16((uint16_t)group);
}

INLINE Lanes splat(int value) {
    return (Lanes){} + (int16_t)value;
}

INLINE Lanes lane_bits(void) {
    return (Lanes){1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN};
}

#ifdef __AVX2__

// Comparisons give all ones where they hold.
INLINE Lanes greater(Lanes a, Lanes b) {
    return a > b;
}

INLINE Lanes equal(Lanes a, Lanes b) {
    return a == b;
}

INLINE Lanes least(Lanes a, Lanes b) {
    return (Lanes)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

INLINE Lanes most(Lanes a, Lanes b) {
    return (Lanes)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

INLINE __m128i half(Lanes lanes, Side side) {
    return side == SIDE_OWN ? _mm256_extracti128_si256((__m256i)lanes, 1)
                            : _mm256_castsi256_si128((__m256i)lanes);
}

// The lanes that are negative, as those of a comparison that holds are.
INLINE Group group_of(Lanes lanes) {
    return (Group)_mm_movemask_epi8(_mm_packs_epi16(half(lanes, SIDE_ENEMY), half(lanes, SIDE_OWN)));
}

// The bits that any lane has.
INLINE unsigned bits_in(Lanes lanes) {
    __m128i bits = _mm_or_si128(half(lanes, SIDE_ENEMY), half(lanes, SIDE_OWN));
    uint64_t four = (uint64_t)_mm_cvtsi128_si64(_mm_or_si128(bits, _mm_unpackhi_epi64(bits, bits)));
    four |= four >> 32;
    return (uint16_t)(four | four >> 16);
}

// `where` is the result of a comparison.
INLINE Scores either(Scores where, Scores yes, Scores no) {
    return (Scores)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)where);
}

INLINE Lanes sides_swapped(Lanes lanes) {
    return (Lanes)_mm256_permute2x128_si256((__m256i)lanes, (__m256i)lanes, 1);
}

INLINE Scores widened(Lanes lanes, Side side) {
    return (Scores)_mm256_cvtepi16_epi32(half(lanes, side));
}

INLINE Group scores_above(Scores scores, int32_t bar) {
    return (Group)_mm256_movemask_ps((__m256)(scores > bar));
}

INLINE int32_t total(Scores scores) {
    __m128i sum = _mm_add_epi32(half((Lanes)scores, SIDE_ENEMY), half((Lanes)scores, SIDE_OWN));
    sum = _mm_add_epi32(sum, _mm_unpackhi_epi64(sum, sum));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 1)));
}

INLINE int sum_of(Lanes lanes, Side side) {
    __m128i sum = _mm_madd_epi16(half(lanes, side), _mm_set1_epi16(1));
    sum = _mm_add_epi32(sum, _mm_unpackhi_epi64(sum, sum));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 1)));
}

// The greatest of a side's lanes, and 0 at least.
INLINE int most_of(Lanes lanes, Side side) {
    return (uint16_t)~_mm_cvtsi128_si32(_mm_minpos_epu16(half(~most(lanes, splat(0)), side)));
}

INLINE Group slots_of(Slots slots) {
    return (Group)_mm_movemask_epi8((__m128i)slots);
}

#else

// Compilers split arithmetic on long vectors into short ones, but would compare them one lane at a time.
INLINE Lanes greater(Lanes a, Lanes b) {
    return (Lanes)((Bits)b - (Bits)a) >> 15;
}

INLINE Lanes equal(Lanes a, Lanes b) {
    Bits difference = (Bits)(a ^ b);
    return (Lanes)(~difference & (difference - 1)) >> 15;
}

INLINE Lanes least(Lanes a, Lanes b) {
    return a ^ ((a ^ b) & greater(a, b));
}

INLINE Lanes most(Lanes a, Lanes b) {
    return b ^ ((a ^ b) & greater(a, b));
}

INLINE Group group_of(Lanes lanes) {
    Bits bits = (Bits)((lanes >> 15) & lane_bits());
    uint16_t group = 0;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        group |= bits[lane];
    return group;
}

INLINE unsigned bits_in(Lanes lanes) {
    uint16_t bits = 0;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        bits |= (uint16_t)lanes[lane];
    return bits;
}

INLINE Scores either(Scores where, Scores yes, Scores no) {
    return (yes & where) | (no & ~where);
}

INLINE Lanes sides_swapped(Lanes lanes) {
    return __builtin_shufflevector(lanes, lanes, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7);
}

INLINE Scores widened(Lanes lanes, Side side) {
    Scores scores;
    for (int i = 0; i < SIDE_LANES; i++)
        scores[i] = lanes[side * SIDE_LANES + i];
    return scores;
}

INLINE Group scores_above(Scores scores, int32_t bar) {
    Group group = 0;
    for (int i = 0; i < SIDE_LANES; i++)
        group |= (Group)(scores[i] > bar) << i;
    return group;
}

INLINE int32_t total(Scores scores) {
    int32_t sum = 0;
    for (int i = 0; i < SIDE_LANES; i++)
        sum += scores[i];
    return sum;
}

INLINE int sum_of(Lanes lanes, Side side) {
    return total(widened(lanes, side));
}

INLINE int most_of(Lanes lanes, Side side) {
    int found = 0;
    for (int i = side * SIDE_LANES; i < (int)(side + 1) * SIDE_LANES; i++)
        found = lanes[i] > found ? lanes[i] : found;
    return found;
}

INLINE Group slots_of(Slots slots) {
    return group_of(__builtin_convertvector(slots, Lanes));
}

#endif

// All ones in the lanes of `group`.
INLINE Lanes lanes_of(Group group) {
    return equal(splat((int)group) & lane_bits(), lane_bits());
}

// The same for the first eight lanes.
INLINE Scores scores_of(Group group) {
    const Scores bits = {1, 2, 4, 8, 16, 32, 64, 128};
    return (bits & (int32_t)group) == bits;
}

// The same for one lane, which is quicker to look up.
INLINE Lanes only_lane(int lane) {
    static const int16_t window[2 * LANE_COUNT + 1] __attribute__((aligned(64))) = {[LANE_COUNT] = -1};
    return *(const RawLanes *)&window[LANE_COUNT - lane];
}

// A single bit is quicker to shift into place than to compare, which needs a constant in a register.
INLINE bool is_known_bit(int bits) {
    return __builtin_constant_p(bits) && count_of((Group)bits) == 1;
}

INLINE Lanes bit_as_sign(Lanes lanes, int bit) {
    return (Lanes)((Bits)lanes << (15 - first_of((Group)bit)));
}

// All ones in the lanes that have all of `bits`.
INLINE Lanes having(Lanes lanes, int bits) {
    if (is_known_bit(bits))
        return bit_as_sign(lanes, bits) >> 15;
    return equal(lanes & splat(bits), splat(bits));
}

// The lanes that have any of `bits`.
INLINE Group group_with(Lanes lanes, int bits) {
    if (is_known_bit(bits))
        return group_of(bit_as_sign(lanes, bits));
    return group_of(equal(lanes & splat(bits), splat(0))) ^ EVERYONE;
}

INLINE void assign(Lanes *lanes, Lanes where, Lanes values) {
    *lanes = (Lanes)either((Scores)where, (Scores)values, (Scores)*lanes);
}

INLINE void increase(Lanes *lanes, Lanes amounts) {
    *lanes = most(least(*lanes + amounts, splat(STAT_LIMIT)), splat(-STAT_LIMIT));
}

INLINE int sum_over(Lanes lanes, Group group) {
    lanes &= lanes_of(group);
    return sum_of(lanes + sides_swapped(lanes), SIDE_ENEMY);
}
