// The integer rules of the stream. Each is the twin of the like-named function in
// `hgm_core::stream`, which also supplies the constants. A weight is the bits of an f32.

const ONE = Wide(0u, 0x80000000u);

struct Scale {
    mantissa: u32,
    exponent: i32,
}

fn gap(word: u32) -> u32 {
    let u = (word >> 1u) | 1u;
    let octaves = countLeadingZeros(u);
    let f = (u << octaves) << 1u;
    var sum = high_product(LOG_COEFFICIENTS[7], f);
    sum = high_product(LOG_COEFFICIENTS[6] - sum, f);
    sum = high_product(LOG_COEFFICIENTS[5] - sum, f);
    sum = high_product(LOG_COEFFICIENTS[4] - sum, f);
    sum = high_product(LOG_COEFFICIENTS[3] - sum, f);
    sum = high_product(LOG_COEFFICIENTS[2] - sum, f);
    sum = high_product(LOG_COEFFICIENTS[1] - sum, f);
    sum = high_product(LOG_COEFFICIENTS[0] - sum, f);
    return (octaves << TICK_BITS) - (sum >> (31u - TICK_BITS));
}

fn position(origin: Wide, step: u32, tick: Wide, fine: u32) -> Wide {
    let whole = wide_product(tick.x, step) + Wide(0u, tick.y * step);
    return wide_add(wide_add(origin, whole), Wide(high_product(fine, step), 0u));
}

fn probability(scale: Scale, weight: u32) -> Wide {
    let shift = 127 - scale.exponent - i32(weight >> 23u);
    if weight == 0u {
        return Wide();
    }
    if shift < 0 {
        return ONE;
    }
    return wide_shift(wide_product(scale.mantissa, (weight << 8u) | 0x80000000u), -shift);
}

fn place_in_slot(at: u32) -> u32 {
    return ((at << (32u - POSITION_BITS)) >> 1u) | (1u << (30u - POSITION_BITS));
}

fn kept_part(share: u32, chance: Wide) -> u32 {
    let p = wide_shift(chance, -31).x;
    var series = high_product(0xFFFFFFFFu / 9u, p);
    series = high_product(0xFFFFFFFFu / 8u + series, p);
    series = high_product(0xFFFFFFFFu / 7u + series, p);
    series = high_product(0xFFFFFFFFu / 6u + series, p);
    series = high_product(0xFFFFFFFFu / 5u + series, p);
    series = high_product(0xFFFFFFFFu / 4u + series, p);
    series = high_product(0xFFFFFFFFu / 3u + series, p);
    series = high_product(0xFFFFFFFFu / 2u + series, p);
    return share + high_product(share, series);
}

fn last_slot_fill(weight: u32, slot_exponent: i32) -> Wide {
    let mantissa = select((weight & 0x7FFFFFu) | 0x800000u, 0u, weight == 0u);
    let slots = wide_shift(Wide(mantissa, 0u), i32(weight >> 23u) - 150 - slot_exponent + 63);
    return Wide(slots.x, slots.y & 0x7FFFFFFFu);
}

fn is_dense_edge(chance: Wide, byte: u32, rest: Wide) -> bool {
    return wide_less(wide_shift(rest, -8) | Wide(0u, byte << 23u), chance);
}
