//! Uploads a plan's tables.
//!
//! They lie end to end in one *heap* of 16-byte elements, which is spread over as many bindings
//! as it needs.

use bytemuck::{Pod, Zeroable, cast_slice};
use hgm_core::memory::Bytes;
use hgm_core::plan::Table;
use hgm_core::stream::TILE;
use hgm_core::{Error, Plan, Result};
use rayon::prelude::*;
use wgpu::{Buffer, BufferUsages};

use crate::device::Device;
use crate::shader::{self, INTERLEAVE, JOB_BINDINGS, MAX_TABLES, Pipelines};

/// `Table` in `shaders/job.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub label: u32,
    pub slot_exponent: i32,
    pub is_band: u32,
    pub padding: u32,
    pub weights: u32,
    pub nodes: u32,
    pub axis: u32,
    pub coarse: u32,
}

/// A plan's tables on the device.
pub struct Tables {
    pub bindings: wgpu::BindGroup,
    pub pages: u32,
}

impl Tables {
    pub fn upload(device: &mut Device, pipelines: &mut Pipelines, plan: &Plan) -> Result<Self> {
        let coarse: Vec<_> = plan.tables().iter().map(interleave).collect();
        let (mut arrays, mut size) = (Vec::new(), 0u64);
        let mut entries = Vec::new();
        for (table, coarse) in plan.tables().iter().zip(&coarse) {
            let nodes = table.nodes().unwrap_or_default();
            let parts: [&[u8]; 4] = [
                cast_slice(table.weights()),
                cast_slice(nodes),
                cast_slice(table.axis()),
                cast_slice(coarse),
            ];
            let [weights, nodes, axis, coarse] = parts.map(|bytes| {
                arrays.push((size, bytes));
                let address = size / 16;
                size += (bytes.len() as u64).next_multiple_of(16);
                address as u32
            });
            let (slot_exponent, is_band) =
                (table.slot().log2().round() as i32, table.nodes().is_some().into());
            entries.push(Entry {
                label: table.label(),
                slot_exponent,
                is_band,
                padding: 0,
                weights,
                nodes,
                axis,
                coarse,
            });
        }

        let page_bytes = device.settings.binding_bytes;
        let most_pages = device
            .handle
            .limits()
            .max_storage_buffers_per_shader_stage
            .saturating_sub(JOB_BINDINGS);
        let most = (u64::from(most_pages.min(64)) * page_bytes).min(16 << 32);
        if size.max(1) > most {
            let (size, most) = (Bytes(size as f64), Bytes(most as f64));
            return Err(Error::Device(format!(
                "the tables take {size}, but this device can bind only {most}"
            )));
        }
        let page = |start: u64| {
            device.buffer(
                (size - start).clamp(16, page_bytes),
                BufferUsages::STORAGE | BufferUsages::COPY_DST,
            )
        };
        let pages: Vec<_> =
            (0..size.max(1)).step_by(page_bytes as usize).map(page).collect::<Result<_>>()?;
        for (start, bytes) in arrays {
            write(device, &pages, start, bytes)?;
        }

        let directory = device.buffer(
            u64::from(MAX_TABLES) * size_of::<Entry>() as u64,
            BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        )?;
        device.write(&directory, 0, &[cast_slice(&entries)])?;
        let layout = pipelines.table_layout(device, pages.len() as u32);
        let bindings = shader::bind(device, &layout, [&directory].into_iter().chain(&pages));
        Ok(Self { bindings, pages: pages.len() as u32 })
    }
}

/// Writes `bytes` into the heap, in steps that bound the staging memory.
fn write(device: &mut Device, pages: &[Buffer], mut start: u64, mut bytes: &[u8]) -> Result<()> {
    const STEP: u64 = 1 << 26;
    let page_bytes = device.settings.binding_bytes;
    while !bytes.is_empty() {
        let len = (page_bytes - start % page_bytes).min(STEP).min(bytes.len() as u64);
        let part;
        (part, bytes) = bytes.split_at(len as usize);
        device.write(&pages[(start / page_bytes) as usize], start % page_bytes, &[part])?;
        start += len;
        if len == STEP {
            device.wait(device.submit(None)?)?;
        }
    }
    Ok(())
}

/// The coarse weights as `shaders/dense.wgsl` reads them. An element holds two neighbouring
/// columns of each quarter of a tile, and consecutive elements belong to consecutive tiles.
fn interleave(table: &Table) -> Vec<[[u16; 2]; 4]> {
    const TILES: usize = INTERLEAVE as usize;
    let tiles = table.coarse().as_chunks::<{ TILE as usize }>().0;
    let mut elements = vec![[[0; 2]; 4]; tiles.len().next_multiple_of(TILES) * 32];
    let groups = elements.par_chunks_mut(TILES * 32).zip(tiles.par_chunks(TILES)).with_min_len(16);
    groups.for_each(|(elements, tiles)| {
        for (index, tile) in tiles.iter().enumerate() {
            let pairs = tile.as_chunks::<2>().0;
            for pair in 0..32 {
                elements[pair * TILES + index] =
                    [0, 32, 64, 96].map(|quarter| pairs[quarter + pair]);
            }
        }
    });
    elements
}
