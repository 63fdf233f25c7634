//! Refuses jobs that the machine has no room for.

use hgm_core::memory::Bytes;
use hgm_core::{Error, Result};
use hgm_io::Target;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// About the bytes of a plan: θ and one table. Bands for hubs can double that.
pub fn plan_memory(nodes: u32) -> f64 {
    11.0 * f64::from(nodes)
}

/// An error unless `bytes` of memory are free for a job of `edges` edges.
pub fn require_memory(bytes: f64, edges: f64) -> Result<()> {
    // Asking the system would take longer than a small job does.
    let free = if bytes > 64e6 { free_memory() } else { None };
    require("memory".to_owned(), bytes, free, edges)
}

/// An error unless `target`'s disk has room for `bytes`.
pub fn require_disk(target: &Target, bytes: f64, edges: f64) -> Result<()> {
    require(
        format!("disk space for {}", target.path().display()),
        bytes,
        target.free_bytes(),
        edges,
    )
}

fn require(resource: String, needed: f64, free: Option<u64>, edges: f64) -> Result<()> {
    match free.map(|free| free as f64) {
        Some(free) if needed > free => {
            Err(Error::TooLarge { edges, resource, needed: Bytes(needed), available: Bytes(free) })
        }
        _ => Ok(()),
    }
}

/// The memory that this process could still take, within its container's limit.
fn free_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let machine = Some(system.available_memory() + system.free_swap()).filter(|&free| free > 0)?;
    let process = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[process]),
        false,
        ProcessRefreshKind::nothing(),
    );
    // The container's own figure for free memory counts the page cache as used.
    let limits = system.process(process).and_then(|process| process.cgroup_limits());
    Some(
        limits
            .map_or(machine, |limits| machine.min(limits.total_memory.saturating_sub(limits.rss))),
    )
}
