// Threefry4x32 with 13 rounds. The twin of `hgm_core::rng`. It has no loop, because software
// drivers ration loop iterations.

const_assert ROUNDS == 13u;

fn rotate(x: u32, bits: u32) -> u32 {
    return (x << bits) | (x >> (32u - bits));
}

fn even_round(x: vec4<u32>, first: u32, second: u32) -> vec4<u32> {
    let a = x.x + x.y;
    let c = x.z + x.w;
    return vec4(a, rotate(x.y, first) ^ a, c, rotate(x.w, second) ^ c);
}

fn odd_round(x: vec4<u32>, first: u32, second: u32) -> vec4<u32> {
    return even_round(x.xwzy, first, second).xwzy;
}

fn first_four_rounds(x: vec4<u32>) -> vec4<u32> {
    return odd_round(even_round(odd_round(even_round(x, 10u, 26u), 11u, 21u), 13u, 27u), 23u, 5u);
}

fn second_four_rounds(x: vec4<u32>) -> vec4<u32> {
    return odd_round(even_round(odd_round(even_round(x, 6u, 20u), 17u, 11u), 25u, 10u), 18u, 20u);
}

fn random_block(purpose: u32, counter: vec4<u32>) -> vec4<u32> {
    let key = vec4(job.seed, purpose, VERSION);
    let parity = 0x1BD11BDAu ^ key.x ^ key.y ^ key.z ^ key.w;
    var x = first_four_rounds(counter + key) + vec4(key.yzw, parity + 1u);
    x = second_four_rounds(x) + vec4(key.zw, parity, key.x + 2u);
    x = first_four_rounds(x) + vec4(key.w, parity, key.x, key.y + 3u);
    return even_round(x, 6u, 20u);
}

// A uniform fraction of 2^63.
fn random_fraction(purpose: u32, counter: vec4<u32>) -> Wide {
    return wide_shift(random_block(purpose, counter).yx, -1);
}
