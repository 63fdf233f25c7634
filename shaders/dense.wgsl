// The dense kernel: one invocation tests the 256 pairs of one tile. `hgm_core::Reference` is its
// plain twin.
//
// A counter's four words serve columns 64 apart, so each vec4 here holds the tile's four quarters.

// `hgm_core::plan::DenseSegment`.
struct Segment {
    scale: Scale,
    start: u32,
    end: u32,
    row: u32,
    table: u32,
    gain_and_unit: u32,
}

@group(0) @binding(2) var<storage> segments: array<Segment>;

fn table_of(segment: u32) -> u32 {
    return segments[segment].table;
}

// For each quarter, a bit for each pair that is an edge, and for each that may be one.
struct Masks {
    sure: vec4<u32>,
    possible: vec4<u32>,
}

// Shifts the verdict on one column of each quarter into `masks`.
fn compare(masks: Masks, segment: Segment, bytes: vec4<u32>, weights: vec4<u32>) -> Masks {
    let unit = 0x10000u << (segment.gain_and_unit >> 16u);
    // How far the random number is above the coarse probability. The sign bits decide.
    let lag = bytes * unit - weights * (segment.gain_and_unit & 0xFFFFu);
    let sure = (lag + (unit - 1u)) >> vec4(31u);
    let possible = (lag - MARGIN * 0x10000u) >> vec4(31u);
    return Masks((masks.sure << vec4(1u)) | sure, (masks.possible << vec4(1u)) | possible);
}

// The bits of 32 columns from `first` that lie before `rank`.
fn bits_before(first: vec4<u32>, rank: u32) -> vec4<u32> {
    let count = max(vec4(rank), first) - first;
    return select((vec4(1u) << (count & vec4(31u))) - 1u, vec4(0xFFFFFFFFu), count >= vec4(32u));
}

// The edges among the first or the last 32 columns of each quarter.
fn half_tile(segment: Segment, table: Table, tile: u32, half: u32) -> vec4<u32> {
    // The host interleaves tiles, so that neighbouring invocations read neighbouring memory.
    let weights = table.coarse + tile / INTERLEAVE * INTERLEAVE * 32u + tile % INTERLEAVE;
    var masks = Masks();
    for (var step = 0u; step < 8u; step++) {
        let lane = 8u * half + 7u - step;
        let words = random_block(DENSE, vec4(16u * tile + lane, 0u, segment.row, table.label));
        let low = heap(weights + 2u * lane * INTERLEAVE);
        let high = heap(weights + (2u * lane + 1u) * INTERLEAVE);
        masks = compare(masks, segment, words >> vec4(24u), high >> vec4(16u));
        masks = compare(masks, segment, (words >> vec4(16u)) & vec4(0xFFu), high & vec4(0xFFFFu));
        masks = compare(masks, segment, (words >> vec4(8u)) & vec4(0xFFu), low >> vec4(16u));
        masks = compare(masks, segment, words & vec4(0xFFu), low & vec4(0xFFFFu));
    }

    let first = TILE * tile + 32u * half + vec4(0u, 64u, 128u, 192u);
    let inside = bits_before(first, segment.end) & ~bits_before(first, segment.start);
    var sure = masks.sure & inside;
    var ties = (masks.possible ^ masks.sure) & inside;
    while any(ties != vec4(0u)) {
        let quarter = select(select(select(3u, 2u, ties.z != 0u), 1u, ties.y != 0u), 0u, ties.x != 0u);
        let chosen = vec4(0u, 1u, 2u, 3u) == vec4(quarter);
        let column = firstTrailingBit(pick(ties, chosen));
        let bit = select(vec4(0u), vec4(1u << column), chosen);
        let rank = first.x + 64u * quarter + column;
        let words = random_block(DENSE, vec4(16u * tile + 8u * half + column / 4u, 0u, segment.row, table.label));
        let byte = (pick(words, chosen) >> (8u * (column % 4u))) & 0xFFu;
        let rest = random_fraction(TIE, vec4(rank, 0u, segment.row, table.label));
        if is_dense_edge(probability(segment.scale, heap_word(table.weights, rank)), byte, rest) {
            sure |= bit;
        }
        ties ^= bit;
    }
    return sure;
}

// A component chosen at run time, without the indexing that would move a vector out of registers.
fn pick(values: vec4<u32>, chosen: vec4<bool>) -> u32 {
    return select(select(select(values.w, values.z, chosen.z), values.y, chosen.y), values.x, chosen.x);
}

fn sample_item(group: Group, tile: u32) {
    let index = group.first_segment;
    let segment = segments[index];
    let table = tables[segment.table];
    let low = half_tile(segment, table, tile, 0u);
    let high = half_tile(segment, table, tile, 1u);
    if MODE == COUNT || MODE == MEASURE {
        edges = dot(countOneBits(low) + countOneBits(high), vec4(1u));
    } else {
        for (var word = 0u; word < 8u; word++) {
            var bits = pick(select(low, high, word % 2u == 1u), vec4(0u, 1u, 2u, 3u) == vec4(word / 2u));
            for (; bits != 0u; bits &= bits - 1u) {
                found(index, TILE * tile + 32u * word + firstTrailingBit(bits));
            }
        }
    }
    close_segment(index);
}
