// What both kernels share: the buffers, and what becomes of each edge.
//
// One invocation samples one *item*: a sparse cell or a dense tile. The host fixes MODE.
//   COUNT    adds up the edges.
//   DEGREES  also adds each edge to the degrees of its ends.
//   MEASURE  also counts by item, by workgroup and by segment.
//   EMIT     samples the same items again, and writes each rank at its final place. `scan` runs
//            between MEASURE and EMIT.

// `out` holds the entries from `window_start` of the list of ranks, or of degrees.
struct Job {
    seed: vec2<u32>,
    items: u32,
    groups: u32,
    window_start: u32,
    window_len: u32,
    serial: u32,
    guard_rounds: u32,
}

// Consecutive items that share some segments: the cells of one strip, or the tiles of one segment.
struct Group {
    first_item: u32,
    // The first item's cell in its strip, or its tile in its table.
    first_place: u32,
    first_segment: u32,
    end_segment: u32,
}

// The last four fields are addresses for `heap`, which the host defines over as many bindings as
// the tables need.
struct Table {
    label: u32,
    slot_exponent: i32,
    is_band: u32,
    padding: u32,
    weights: u32,
    nodes: u32,
    axis: u32,
    coarse: u32,
}

struct Report {
    edges: atomic<u32>,
    // With `serial`, this shows the host that every workgroup of this very job ran.
    workgroups_done: atomic<u32>,
    serial: atomic<u32>,
    truncated: atomic<u32>,
    segment_edges: array<atomic<u32>>,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> groups: array<Group>;
// Binding 2 is the kernel's segments.
@group(0) @binding(3) var<storage, read_write> report: Report;
// The edges of each item, then of each workgroup, which `scan` turns into offsets.
@group(0) @binding(4) var<storage, read_write> counts: array<u32>;
@group(0) @binding(5) var<storage, read_write> out: array<atomic<u32>>;
@group(1) @binding(0) var<uniform> tables: array<Table, MAX_TABLES>;

var<workgroup> shared_counts: array<u32, WORKGROUP>;
var<workgroup> shared_total: atomic<u32>;

// This invocation's edges so far, and where its first goes in EMIT.
var<private> edges: u32;
var<private> offset: u32;
// The edges that `close_segment` has already put down to a segment.
var<private> closed_edges: u32;

fn heap_word(address: u32, index: u32) -> u32 {
    return heap(address + index / 4u)[index % 4u];
}

fn add_degree(node: u32, more: u32) {
    if node - job.window_start < job.window_len {
        atomicAdd(&out[node - job.window_start], more);
    }
}

fn found(segment: u32, rank: u32) {
    if MODE == EMIT {
        let place = offset + edges - job.window_start;
        if place < job.window_len {
            atomicStore(&out[place], rank);
        }
    } else if MODE == DEGREES {
        let table = tables[table_of(segment)];
        var node = rank;
        if table.is_band != 0u {
            node = heap_word(table.nodes, rank);
        }
        add_degree(node, 1u);
    }
    edges++;
}

// Follows this invocation's last edge in `segment`.
fn close_segment(segment: u32) {
    if edges > closed_edges {
        if MODE == MEASURE {
            atomicAdd(&report.segment_edges[segment], edges - closed_edges);
        } else if MODE == DEGREES {
            add_degree(segments[segment].row, edges - closed_edges);
        }
    }
    closed_edges = edges;
}

fn group_of(item: u32) -> Group {
    var low = 0u;
    var high = job.groups;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if groups[middle].first_item <= item {
            low = middle;
        } else {
            high = middle;
        }
    }
    return groups[low];
}

fn workgroups() -> u32 {
    return (job.items + WORKGROUP - 1u) / WORKGROUP;
}

fn sum_shared_before(lane: u32) -> u32 {
    var sum = 0u;
    for (var other = 0u; other < lane; other++) {
        sum += shared_counts[other];
    }
    return sum;
}

// Some drivers end loops silently once an invocation has run too many iterations. After that,
// this loop stops short too.
fn check_for_truncation() {
    var rounds = 0u;
    while rounds < job.guard_rounds {
        rounds++;
    }
    if rounds != job.guard_rounds {
        atomicStore(&report.truncated, 1u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn sample(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) grid: vec3<u32>,
    @builtin(local_invocation_index) lane: u32,
) {
    let index = id.y * grid.x + id.x;
    let item = index * WORKGROUP + lane;
    if index >= workgroups() {
        return;
    }
    if MODE == EMIT {
        shared_counts[lane] = counts[min(item, job.items)];
        workgroupBarrier();
        offset = counts[job.items + index] + sum_shared_before(lane);
    }
    if item < job.items {
        let group = group_of(item);
        sample_item(group, group.first_place + item - group.first_item);
        if MODE == MEASURE {
            counts[item] = edges;
        }
    }
    check_for_truncation();
    atomicAdd(&shared_total, edges);
    workgroupBarrier();
    if lane == 0u {
        let total = atomicLoad(&shared_total);
        if MODE == MEASURE {
            counts[job.items + index] = total;
        }
        if MODE != EMIT {
            atomicAdd(&report.edges, total);
        }
        atomicAdd(&report.workgroups_done, 1u);
        if index == 0u {
            atomicStore(&report.serial, job.serial);
        }
    }
}

// Replaces each workgroup's count by the sum of those before it. One workgroup runs this.
@compute @workgroup_size(WORKGROUP)
fn scan(@builtin(local_invocation_index) lane: u32) {
    let each = (workgroups() + WORKGROUP - 1u) / WORKGROUP;
    let start = job.items + min(lane * each, workgroups());
    let end = job.items + min((lane + 1u) * each, workgroups());
    var sum = 0u;
    for (var at = start; at < end; at++) {
        sum += counts[at];
    }
    shared_counts[lane] = sum;
    workgroupBarrier();
    sum = sum_shared_before(lane);
    for (var at = start; at < end; at++) {
        let count = counts[at];
        counts[at] = sum;
        sum += count;
    }
    check_for_truncation();
    workgroupBarrier();
    if lane == 0u {
        atomicAdd(&report.workgroups_done, 1u);
    }
}
