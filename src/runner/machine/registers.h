/* Moving values between a wave's registers, with their shadows. */
#pragma once

#include "runner/machine/machine.h"

#include <string.h>

/* One lane of the scalar whose rows begin at `lanes`. */
static inline uint64_t lane_read(const uint32_t *lanes, bool is_wide, size_t lane)
{
    if (!is_wide)
        return lanes[lane];
    uint64_t value;
    memcpy(&value, lanes + 2 * lane, sizeof value);
    return value;
}

static inline void lane_write(uint32_t *lanes, bool is_wide, size_t lane, uint64_t value)
{
    if (is_wide)
        memcpy(lanes + 2 * lane, &value, sizeof value);
    else
        lanes[lane] = (uint32_t)value;
}

static inline uint32_t *wave_shadow(const Wave *wave, uint32_t row)
{
    return wave->unset_rows + (size_t)row * wave->lane_count;
}

static inline bool wave_is_wide(const Wave *wave, uint32_t row)
{
    return wave->machine->program->is_wide[row];
}

/* `has_unset` has this many bytes to spare, so that as many can be tested together anywhere. */
enum { FLAGS_AT_ONCE = 8 };

/* False only if the rows are set in every lane. */
static inline bool wave_may_be_unset(const Wave *wave, uint32_t row, uint32_t count)
{
    static const uint8_t PREFIXES[16] = {1, 1, 1, 1, 1, 1, 1, 1};
    if (count <= FLAGS_AT_ONCE) {
        uint64_t flags, wanted;
        memcpy(&flags, wave->has_unset + row, FLAGS_AT_ONCE);
        memcpy(&wanted, PREFIXES + FLAGS_AT_ONCE - count, FLAGS_AT_ONCE);
        return (flags & wanted) != 0;
    }
    uint8_t any = 0;
    for (uint32_t i = 0; i < count; i++)
        any |= wave->has_unset[row + i];
    return any;
}

static inline void wave_mark_set(Wave *wave, uint32_t row, uint32_t count)
{
    if (wave_may_be_unset(wave, row, count))
        memset(wave->has_unset + row, 0, count);
}

/* The lanes whose faults count, and whose writes happen. */
static inline LaneMask wave_real_lanes(const Wave *wave)
{
    return lanes_without(wave->active, wave->helpers);
}

/* Makes the shadows of the rows fit to be read and written. */
void wave_open_shadow(Wave *wave, uint32_t row, uint32_t count);
/* Counts as set each scalar of a result that is set in the active lanes. */
void wave_settle_shadow(Wave *wave, uint32_t row, uint32_t count);

/* A row with all ones in each active lane, and zeros in the others. */
const uint32_t *wave_selector(Wave *wave);
LaneMask wave_nonzero_lanes(const Wave *wave, const uint32_t *lanes);
/* Gives every lane the same value, of a word for each row. */
void wave_fill(Wave *wave, uint32_t row, uint32_t count, const uint32_t *words);
/* Makes the rows zero, and unset in every lane. */
void wave_forget(Wave *wave, uint32_t row, uint32_t count);
/* Copies to a result, whose inactive lanes do not matter. */
void wave_copy(Wave *wave, uint32_t target, uint32_t source, uint32_t count);
/* Copies the active lanes alone. */
void wave_assign(Wave *wave, uint32_t target, uint32_t source, uint32_t count);
/* Copies one lane. */
void wave_move_lane(Wave *wave, uint32_t target, uint32_t source, uint32_t count, uint32_t lane);
