//! The pairs that a reader has found, and the graph that they make.

use fearless_simd::dispatch;
use hgm_core::sink::Csr;
use hgm_core::{Graph, Monitor, Pair, Redundant, Result, Rows, Sink};
use rayon::prelude::*;

/// Pairs, in parts that are never moved.
#[derive(Default)]
pub struct Pairs(pub Vec<Vec<Pair>>);

impl Pairs {
    /// The pairs of a full part.
    pub const PART: usize = 1 << 17;

    #[inline]
    pub fn push(&mut self, pair: Pair) {
        match self.0.last_mut() {
            Some(part) if part.len() < Self::PART => part.push(pair),
            _ => self.0.push(vec![pair]),
        }
    }

    pub fn len(&self) -> u64 {
        self.0.iter().map(|part| part.len() as u64).sum()
    }

    /// The least node and the greatest.
    pub fn range(&self) -> (u32, u32) {
        let (level, none) = (hgm_core::simd::best(), (u32::MAX, 0));
        let widen = |a: (u32, u32), b: (u32, u32)| (a.0.min(b.0), a.1.max(b.1));
        let range = |part: &Vec<Pair>| {
            dispatch!(level, _ => {
                let mut range = none;
                for &node in part.as_flattened() {
                    range = widen(range, (node, node));
                }
                range
            })
        };
        self.0.par_iter().map(range).reduce(|| none, widen)
    }

    /// Adds the reverse of every pair.
    pub fn mirror(&mut self) {
        let reverse =
            |part: &Vec<Pair>| part.iter().filter(|[a, b]| a != b).map(|&[a, b]| [b, a]).collect();
        let mirrored: Vec<_> = self.0.par_iter().map(reverse).collect();
        self.0.extend(mirrored);
    }

    pub fn renumber(&mut self, to: impl Fn(u32) -> u32 + Sync) {
        let level = hgm_core::simd::best();
        self.0.par_iter_mut().for_each(|part| {
            dispatch!(level, _ => for node in part.as_flattened_mut() {
                *node = to(*node);
            })
        });
    }

    /// As [`Graph::from_pairs`], but pairs that are already a lower triangle, row by row, are not
    /// sorted again. Symmetric matrices, METIS files and hgm's own give that order.
    pub fn into_graph(
        mut self,
        nodes: u32,
        directed: bool,
        monitor: &dyn Monitor,
    ) -> Result<(Graph, Redundant)> {
        self.0.retain(|part| !part.is_empty());
        if directed || !self.is_lower_triangle(nodes) {
            return Graph::from_pairs_with_monitor(nodes, self.0, directed, monitor);
        }
        let sink = Csr::new(nodes, self.len() as f64)?;
        // A part's last row may go on in the next part, so it is carried over to that.
        let (mut blocks, mut carried, mut first) = (Vec::new(), Vec::new(), 0);
        for mut part in self.0 {
            let last = part[part.len() - 1][0];
            let mut tail = part.split_off(part.partition_point(|pair| pair[0] < last));
            if last == first {
                carried.append(&mut tail);
            } else {
                blocks.push((first..last, [std::mem::replace(&mut carried, tail), part]));
                first = last;
            }
        }
        blocks.push((first..nodes, [carried, Vec::new()]));

        let buffers = || (Vec::new(), Vec::new());
        blocks.into_par_iter().try_for_each_init(
            buffers,
            |(offsets, columns), (rows, parts)| {
                offsets.clear();
                offsets.resize(rows.len() + 1, 0);
                columns.clear();
                for part in parts {
                    for (end, pair) in (columns.len() + 1..).zip(&part) {
                        offsets[(pair[0] - rows.start) as usize + 1] = end;
                    }
                    columns.extend(part.iter().map(|pair| pair[1]));
                }
                (1..offsets.len())
                    .for_each(|row| offsets[row] = offsets[row].max(offsets[row - 1]));
                monitor.check()?;
                sink.accept(Rows::new(rows.start, offsets, columns), &mut Vec::new())
            },
        )?;
        Ok((sink.finish(monitor)?, Redundant::default()))
    }

    /// Whether there are pairs, all (i, j) with j < i < `nodes`, in strictly increasing order. No
    /// part may be empty.
    fn is_lower_triangle(&self, nodes: u32) -> bool {
        let key = |[row, column]: Pair| u64::from(row) << 32 | u64::from(column);
        let is_in_order = |part: &Vec<Pair>| {
            part[0][1] < part[0][0] && part.is_sorted_by(|&a, &b| key(a) < key(b) && b[1] < b[0])
        };
        self.0.last().and_then(|part| part.last()).is_some_and(|pair| pair[0] < nodes)
            && self.0.is_sorted_by(|a, b| a.last() < b.first())
            && self.0.par_iter().all(is_in_order)
    }
}

#[cfg(test)]
#[test]
fn ordered_pairs_give_the_same_graph_however_they_are_cut() {
    let is_edge = |&[i, j]: &Pair| i == 40 || (i * i + 3 * j) % 11 == 0 && i % 7 > 1;
    let ordered: Vec<_> =
        (0..90).flat_map(|i| (0..i).map(move |j| [i, j])).filter(is_edge).collect();
    for (len, nodes) in [(1, 90), (2, 5000), (7, 91), (30, 300), (1000, 90)] {
        let cut = |pairs: &[Pair]| Pairs(pairs.chunks(len).map(<[_]>::to_vec).collect());
        assert!(cut(&ordered).is_lower_triangle(nodes));
        for (at, fault) in [(0, ordered[0]), (14, ordered[13]), (14, [80, 80]), (0, [0, 1])] {
            let mut pairs = ordered.clone();
            pairs[at] = fault;
            let plain = Graph::from_pairs(nodes, vec![pairs.clone()], false).unwrap();
            assert_eq!(cut(&pairs).into_graph(nodes, false, &()).unwrap(), plain);
        }
        assert!(cut(&ordered).into_graph(60, false, &()).is_err());
    }
}
