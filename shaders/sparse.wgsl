// The sparse kernel: one invocation walks the points of one cell. `hgm_core::Reference` is its
// plain twin.

// `hgm_core::plan::SparseSegment`.
struct Segment {
    start: Wide,
    end: Wide,
    origin: Wide,
    limit: Wide,
    scale: Scale,
    step: u32,
    share: u32,
    row: u32,
    table_and_doublings: u32,
}

@group(0) @binding(2) var<storage> segments: array<Segment>;

const NONE = 0xFFFFFFFFu;

// The segment and rank of the latest edge, which is not reported until it is known not to repeat.
var<private> held = vec2(NONE);

fn table_of(segment: u32) -> u32 {
    return segments[segment].table_and_doublings & 0xFFFFu;
}

// The first segment from `start` on that ends after `tick`, or `end`. It is usually near.
fn segment_at(tick: Wide, start: u32, end: u32) -> u32 {
    var low = start;
    var high = start;
    while high < end && !wide_less(tick, segments[high].end) {
        low = high + 1u;
        high = min(2u * low - start - 1u, end);
    }
    while low < high {
        let middle = (low + high) / 2u;
        if wide_less(tick, segments[middle].end) {
            high = middle;
        } else {
            low = middle + 1u;
        }
    }
    return low;
}

// `SparseSegment::keeps`.
fn keeps(segment: Segment, table: Table, at: Wide, rank: u32, in_last_slot: bool) -> bool {
    let doublings = i32(segment.table_and_doublings >> 16u);
    let place = place_in_slot(at.x);
    if !in_last_slot & (doublings == 0) & (place < segment.share) {
        return true;
    }
    let weight = heap_word(table.weights, rank);
    if place >= segment.share && place >= kept_part(segment.share, probability(segment.scale, weight)) {
        return false;
    }
    let fill = select(ONE, last_slot_fill(weight, table.slot_exponent), in_last_slot);
    return wide_less(random_fraction(THINNING, vec4(at, segment.row, table.label)), wide_shift(fill, -doublings));
}

// Replaces the held edge, and reports the old one.
fn hold(edge: vec2<u32>) {
    if held.x != NONE {
        found(held.x, held.y);
        if held.x != edge.x {
            close_segment(held.x);
        }
    }
    held = edge;
}

// Walks one cell's points. With `peek`, only until it is known whether the cell repeats the held
// edge, which then belongs to that cell.
fn walk(group: Group, cell: u32, first_segment: u32, peek: bool) {
    let zero = wide_product(cell, CELL_TICKS);
    var index = segment_at(zero, first_segment, group.end_segment);
    if index == group.end_segment {
        return;
    }
    var segment = segments[index];
    var table = tables[table_of(index)];
    let strip = segment.row / STRIP_ROWS;
    // Only the first segment of a group can start after the cell does with nothing before it.
    var start = LEAD_TICKS;
    if wide_less(zero, segment.start) {
        start += wide_sub(segment.start, zero).x;
    }
    var words = random_block(POINTS, vec4(0u, 0u, cell, strip));
    var local = words.x >> (32u - TICK_BITS);
    for (var point = 1u;; point++) {
        if point % 2u == 0u {
            words = random_block(POINTS, vec4(point / 2u, 0u, cell, strip));
        } else {
            words = words.zwzw;
        }
        local += gap(words.x);
        if local >= LEAD_TICKS + CELL_TICKS {
            return;
        }
        if local < start {
            continue;
        }
        let tick = wide_add(zero, Wide(local - LEAD_TICKS, 0u));
        if !wide_less(tick, segment.end) {
            index = segment_at(tick, index + 1u, group.end_segment);
            if index == group.end_segment {
                return;
            }
            segment = segments[index];
            table = tables[table_of(index)];
        }
        let at = position(segment.origin, segment.step, tick, words.y);
        if !wide_less(at, segment.limit) {
            continue;
        }
        let word = wide_shift(at, -i32(POSITION_BITS + 5u)).x;
        let pair = heap(table.axis + word / 2u);
        let axis_word = select(pair.xy, pair.zw, word % 2u == 1u);
        let up_to_here = axis_word.x << (~(at.x >> POSITION_BITS) & 31u);
        let edge = vec2(index, axis_word.y + countOneBits(up_to_here << 1u));
        // Only a new edge matters, or when peeking only a repeat.
        if all(edge == held) != peek {
            if peek {
                return;
            }
        } else if keeps(segment, table, at, edge.y, up_to_here >> 31u == 1u) {
            if peek {
                close_segment(held.x);
                held = vec2(NONE);
                return;
            }
            hold(edge);
        }
    }
}

fn sample_item(group: Group, cell: u32) {
    walk(group, cell, group.first_segment, false);
    if held.x != NONE {
        walk(group, cell + 1u, held.x, true);
    }
    hold(vec2(NONE));
}
