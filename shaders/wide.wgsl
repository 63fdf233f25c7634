// 64-bit integers as (low, high) pairs, since not every device has u64.

alias Wide = vec2<u32>;

fn wide_add(a: Wide, b: Wide) -> Wide {
    let low = a.x + b.x;
    return Wide(low, a.y + b.y + u32(low < a.x));
}

fn wide_sub(a: Wide, b: Wide) -> Wide {
    return Wide(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn wide_less(a: Wide, b: Wide) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

// Left by `bits`, or right if that is negative. Any count is allowed.
fn wide_shift(a: Wide, bits: i32) -> Wide {
    let count = u32(abs(bits));
    let near = count & 31u;
    if count >= 64u {
        return Wide();
    }
    if bits >= 0 {
        let low = a.x << near;
        return select(Wide(low, (a.y << near) | ((a.x >> 1u) >> (31u - near))), Wide(0u, low), count >= 32u);
    }
    let high = a.y >> near;
    return select(Wide((a.x >> near) | ((a.y << 1u) << (31u - near)), high), Wide(high, 0u), count >= 32u);
}

// The host defines `wide_product` as this, or as one multiplication where the device has u64.
fn product_from_halves(a: u32, b: u32) -> Wide {
    let inner = (a >> 16u) * (b & 0xFFFFu) + (((a & 0xFFFFu) * (b & 0xFFFFu)) >> 16u);
    let outer = (a & 0xFFFFu) * (b >> 16u) + (inner & 0xFFFFu);
    return Wide(a * b, (a >> 16u) * (b >> 16u) + (inner >> 16u) + (outer >> 16u));
}

fn high_product(a: u32, b: u32) -> u32 {
    return wide_product(a, b).y;
}
