/* Registers and their shadows. A shadow is touched only while its row may be unset, so a shader
 * that sets what it reads pays for little more than a byte's test. A wave's lanes are a multiple of
 * four, and the loops here go four at a time so that any compiler makes vectors of them. */
#include "runner/machine/registers.h"

static size_t row_bytes(const Wave *wave, uint32_t count)
{
    return (size_t)count * wave->lane_count * sizeof(uint32_t);
}

const uint32_t *wave_selector(Wave *wave)
{
    static const uint32_t BITS[4] = {1, 2, 4, 8};
    if (!lanes_equal(wave->selected, wave->active)) {
        wave->selected = wave->active;
        for (size_t lane = 0; lane < wave->lane_count; lane += 4) {
            uint32_t four = (uint32_t)(wave->selected.words[lane / 64] >> lane % 64);
            for (size_t i = 0; i < 4; i++)
                wave->selector[lane + i] = four & BITS[i] ? UINT32_MAX : 0;
        }
    }
    return wave->selector;
}

LaneMask wave_nonzero_lanes(const Wave *wave, const uint32_t *lanes)
{
    static const uint32_t BITS[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                      256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    LaneMask found = NO_LANES;
    size_t lane = 0;
    for (; lane + 16 <= wave->lane_count; lane += 16) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 16; i++)
            bits |= BITS[i] & (0 - (uint32_t)(lanes[lane + i] != 0));
        found.words[lane / 64] |= (uint64_t)bits << lane % 64;
    }
    for (; lane < wave->lane_count; lane++)
        found.words[0] |= (uint64_t)(lanes[lane] != 0) << lane;
    return found;
}

/* ---- Shadows ---- */

void wave_open_shadow(Wave *wave, uint32_t row, uint32_t count)
{
    for (uint32_t end = row + count; row < end; row++) {
        if (!wave->has_unset[row])
            memset(wave_shadow(wave, row), 0, row_bytes(wave, 1));
        wave->has_unset[row] = true;
    }
}

static LaneMask unset_in_scalar(const Wave *wave, uint32_t row)
{
    const uint32_t *shadow = wave_shadow(wave, row);
    if (!wave_is_wide(wave, row))
        return wave_nonzero_lanes(wave, shadow);
    LaneMask found = NO_LANES;
    for (uint32_t lane = 0; lane < wave->lane_count; lane++) {
        if (lane_read(shadow, true, lane))
            lanes_add(&found, lane);
    }
    return found;
}

LaneMask wave_unset_lanes(const Wave *wave, uint32_t row, uint32_t count)
{
    LaneMask found = NO_LANES;
    for (uint32_t end = row + count; row < end; row += 1 + wave_is_wide(wave, row)) {
        if (wave->has_unset[row])
            found = lanes_or(found, unset_in_scalar(wave, row));
    }
    return found;
}

void wave_settle_shadow(Wave *wave, uint32_t row, uint32_t count)
{
    for (uint32_t end = row + count, width; row < end; row += width) {
        width = 1 + wave_is_wide(wave, row);
        if (wave->has_unset[row] && !lanes_any(lanes_and(unset_in_scalar(wave, row), wave->active)))
            wave->has_unset[row] = wave->has_unset[row + width - 1] = false;
    }
}

void wave_mark_unset(Wave *wave, uint32_t row, uint32_t count, LaneMask lanes)
{
    memset(wave->has_unset + row, lanes_any(lanes), count);
    for (uint32_t end = row + count; lanes_any(lanes) && row < end;) {
        bool is_wide = wave_is_wide(wave, row);
        for (uint32_t lane = 0; lane < wave->lane_count; lane++)
            lane_write(wave_shadow(wave, row), is_wide, lane,
                       lanes_have(lanes, lane) ? UINT64_MAX : 0);
        row += 1 + is_wide;
    }
}

bool wave_require_set(Wave *wave, uint32_t row, uint32_t count, const char *what)
{
    if (!wave_may_be_unset(wave, row, count))
        return true;
    LaneMask unset = lanes_and(wave_unset_lanes(wave, row, count), wave_real_lanes(wave));
    return !lanes_any(unset) || !wave_fault(wave, lanes_first(unset), HLSPV_FAULT_UNSET,
                                            "an unset value decides %s", what);
}

/* ---- Values ---- */

void wave_fill(Wave *wave, uint32_t row, uint32_t count, const uint32_t *words)
{
    size_t lane_count = wave->lane_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *lanes = wave_row(wave, row + i);
        uint32_t four[4] = {words[i], words[i], words[i], words[i]};
        size_t length = lane_count;
        if (wave_is_wide(wave, row + i) && i + 1 < count) {
            uint64_t value = words[i] | (uint64_t)words[i + 1] << 32;
            lane_write(four, true, 0, value);
            lane_write(four, true, 1, value);
            length *= 2;
            i++;
        }
        for (size_t lane = 0; lane < length; lane += 4)
            memcpy(lanes + lane, four, sizeof four);
    }
    wave_mark_set(wave, row, count);
}

void wave_forget(Wave *wave, uint32_t row, uint32_t count)
{
    memset(wave_row(wave, row), 0, row_bytes(wave, count));
    memset(wave_shadow(wave, row), 0xFF, row_bytes(wave, count));
    memset(wave->has_unset + row, true, count);
}

static NEVER_INLINE void copy_shadow(Wave *wave, uint32_t target, uint32_t source, uint32_t count)
{
    memmove(wave_shadow(wave, target), wave_shadow(wave, source), row_bytes(wave, count));
    memmove(wave->has_unset + target, wave->has_unset + source, count);
    wave_settle_shadow(wave, target, count);
}

void wave_copy(Wave *wave, uint32_t target, uint32_t source, uint32_t count)
{
    memmove(wave_row(wave, target), wave_row(wave, source), row_bytes(wave, count));
    if (wave_may_be_unset(wave, source, count))
        copy_shadow(wave, target, source, count);
    else
        wave_mark_set(wave, target, count);
}

static void blend(Wave *wave, uint32_t *target, const uint32_t *source, bool is_wide)
{
    if (is_wide) {
        uint32_t lane;
        FOR_LANES (lane, wave->active)
            lane_write(target, true, lane, lane_read(source, true, lane));
        return;
    }
    const uint32_t *selector = wave_selector(wave);
    for (size_t lane = 0, count = wave->lane_count; lane < count; lane += 4) {
        uint32_t four[4];
        for (size_t i = 0; i < 4; i++)
            four[i] =
                target[lane + i] ^ ((target[lane + i] ^ source[lane + i]) & selector[lane + i]);
        memcpy(target + lane, four, sizeof four);
    }
}

static NEVER_INLINE void assign_shadow(Wave *wave, uint32_t target, uint32_t source, bool is_wide)
{
    static const uint32_t SET[2 * MOST_LANES];
    wave_open_shadow(wave, target, 1 + is_wide);
    blend(wave, wave_shadow(wave, target),
          wave->has_unset[source] ? wave_shadow(wave, source) : SET, is_wide);
    if (!lanes_any(lanes_and(unset_in_scalar(wave, target), wave->launched)))
        wave_mark_set(wave, target, 1 + is_wide);
}

void wave_assign(Wave *wave, uint32_t target, uint32_t source, uint32_t count)
{
    if (lanes_equal(wave->active, wave->launched)) {
        wave_copy(wave, target, source, count);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        bool is_wide = wave_is_wide(wave, target + i) && i + 1 < count;
        blend(wave, wave_row(wave, target + i), wave_row(wave, source + i), is_wide);
        if (wave->has_unset[target + i] | wave->has_unset[source + i])
            assign_shadow(wave, target + i, source + i, is_wide);
        i += is_wide;
    }
}

void wave_move_lane(Wave *wave, uint32_t target, uint32_t source, uint32_t count, uint32_t lane)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t to = target + i, from = source + i;
        bool is_wide = wave_is_wide(wave, to) && i + 1 < count;
        lane_write(wave_row(wave, to), is_wide, lane,
                   lane_read(wave_row(wave, from), is_wide, lane));
        uint64_t unset =
            wave->has_unset[from] ? lane_read(wave_shadow(wave, from), is_wide, lane) : 0;
        if (unset)
            wave_open_shadow(wave, to, 1 + is_wide);
        if (wave->has_unset[to])
            lane_write(wave_shadow(wave, to), is_wide, lane, unset);
        i += is_wide;
    }
}
