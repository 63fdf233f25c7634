//! The tables that rows read when hubs keep them from the whole table.

use std::sync::Arc;

use rayon::prelude::*;

use super::table::CHUNK;
use super::{Plan, Table};
use crate::math::{floor_log2, power_of_two};
use crate::stream::{
    BAND_OCTAVES, BAND_SLOT_BITS, BODY_LABEL, BODY_PROBABILITY, DUST_PER_MEAN, LABELS_PER_LAYER,
};
use crate::{Monitor, Result, memory};

/// One more than the label of the heaviest band that `f32` allows.
const LABELS: usize = 254usize.div_ceil(BAND_OCTAVES as usize) + 1;

impl Plan {
    /// Adds a layer's bands, lightest first, and then its body if one would help.
    pub(super) fn build_bands(&mut self, layer: usize, monitor: &dyn Monitor) -> Result<()> {
        // A clipped hub could find a band of very unequal weights neither sparse nor dense.
        let runs = self.runs.iter().flatten().filter(|run| run.layer == layer);
        let factor = runs.map(|run| run.factor).fold(0.0, f64::max);
        let (weights, first, bounds) =
            (&self.layers[layer], self.tables.len(), self.blocks.bounds());
        let can_clip = weights.bound.powi(2) * factor > 1.0;
        let dust = if can_clip { 0.0 } else { weights.typical * DUST_PER_MEAN };
        let first_label = layer as u32 * LABELS_PER_LAYER;
        for ((nodes, values), label) in
            members(weights.values(), dust, monitor)?.into_iter().zip(0..)
        {
            if !nodes.is_empty() {
                let top = (label * BAND_OCTAVES) as i32 - 126;
                let (values, units) = (Arc::new(values), [top - BAND_SLOT_BITS, top]);
                self.tables.push(Table::new(
                    first_label + label,
                    values,
                    Some(nodes),
                    units,
                    bounds,
                    monitor,
                )?);
            }
        }
        self.bands[layer] = first..self.tables.len();

        // Until a node is beyond it, the body is the whole table, so later nodes change no row.
        let exponent = floor_log2(BODY_PROBABILITY / (weights.typical * factor));
        let limit = power_of_two(exponent - (exponent + 126).rem_euclid(BAND_OCTAVES as i32));
        let beyond = self.bands[layer].clone().find(|&band| self.tables[band].top() > limit);
        self.beyond_body[layer] = beyond.filter(|_| limit >= 8.0 * weights.typical);
        if self.beyond_body[layer].is_some() {
            let mut body = memory::zeroed(weights.values().len())?;
            body.par_chunks_mut(CHUNK).zip(weights.values().par_chunks(CHUNK)).try_for_each(
                |(body, all)| {
                    for (kept, &weight) in body.iter_mut().zip(all) {
                        *kept = if f64::from(weight) < limit { weight } else { 0.0 };
                    }
                    monitor.check()
                },
            )?;
            let units = [self.tables[layer].slot(), self.tables[layer].top()].map(floor_log2);
            self.tables.push(Table::new(
                first_label + BODY_LABEL,
                Arc::new(body),
                None,
                units,
                bounds,
                monitor,
            )?);
        }
        Ok(())
    }
}

/// The nodes and weights of each band, by label. A weight of 0 is in none, and the lightest band
/// takes all weights below its top, which is at most `dust`.
fn members(theta: &[f32], dust: f64, monitor: &dyn Monitor) -> Result<Vec<(Vec<u32>, Vec<f32>)>> {
    let lightest = (floor_log2(dust.max(f64::MIN_POSITIVE)) + 126).max(0) as u32 / BAND_OCTAVES;
    let labels: [u8; 256] = std::array::from_fn(|exponent| match exponent as u32 {
        0 => 0,
        exponent => exponent.div_ceil(BAND_OCTAVES).max(lightest) as u8,
    });
    let label_of = |weight: f32| usize::from(labels[usize::from((weight.to_bits() >> 23) as u8)]);
    let count = |chunk: &[f32]| {
        let mut sizes = [0; LABELS];
        chunk.iter().for_each(|&weight| sizes[label_of(weight)] += 1);
        sizes[0] = 0;
        monitor.check().map(|()| sizes)
    };
    let sizes: Vec<_> = theta.par_chunks(CHUNK).map(count).collect::<Result<_>>()?;
    let empty_band = |label: usize| {
        let size = sizes.iter().map(|sizes| sizes[label]).sum();
        Ok((memory::zeroed(size)?, memory::zeroed(size)?))
    };
    let mut members: Vec<(Vec<u32>, Vec<f32>)> =
        (0..LABELS).map(empty_band).collect::<Result<_>>()?;

    // Each chunk of nodes fills its own part of every band.
    let mut rest: Vec<_> =
        members.iter_mut().map(|(nodes, weights)| (&mut nodes[..], &mut weights[..])).collect();
    let cut = |sizes: &[usize; LABELS]| -> Vec<_> {
        let parts = rest.iter_mut().zip(sizes);
        parts
            .filter_map(|((nodes, weights), &size)| {
                nodes.split_off_mut(..size).zip(weights.split_off_mut(..size))
            })
            .collect()
    };
    let parts: Vec<_> = sizes.iter().map(cut).collect();
    parts.into_par_iter().zip(theta.par_chunks(CHUNK)).enumerate().try_for_each(
        |(index, (mut parts, chunk))| {
            let mut filled = [0; LABELS];
            for (node, &weight) in (index * CHUNK..).zip(chunk).filter(|member| *member.1 > 0.0) {
                let label = label_of(weight);
                (parts[label].0[filled[label]], parts[label].1[filled[label]]) =
                    (node as u32, weight);
                filled[label] += 1;
            }
            monitor.check()
        },
    )?;
    Ok(members)
}
