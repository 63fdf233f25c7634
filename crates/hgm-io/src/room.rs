//! Refuses jobs that the machine has no room for.

use hgm_core::memory::Bytes;
use hgm_core::{Error, Result};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::Target;

/// An error unless `bytes` of memory are free for `job`.
pub fn require_memory(bytes: f64, job: &str) -> Result<()> {
    // Asking the system would take longer than a small job does.
    let free = if bytes > 64e6 { free_memory() } else { None };
    require(job, "memory".to_owned(), bytes, free)
}

/// An error unless `target`'s disk has room for `bytes`.
pub fn require_disk(target: &Target, bytes: f64, job: &str) -> Result<()> {
    require(job, format!("disk space for {}", target.path().display()), bytes, target.free_bytes())
}

fn require(job: &str, resource: String, needed: f64, free: Option<u64>) -> Result<()> {
    match free.map(|free| free as f64) {
        Some(free) if needed > free => Err(Error::TooLarge {
            job: job.to_owned(),
            resource,
            needed: Bytes(needed),
            available: Bytes(free),
        }),
        _ => Ok(()),
    }
}

/// The memory that this process could still take, within its container's limit and its own.
fn free_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let machine = Some(system.available_memory() + system.free_swap()).filter(|&free| free > 0)?;
    let process = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[process]),
        false,
        ProcessRefreshKind::nothing().with_memory(),
    );
    let process = system.process(process);
    // The container's own figure for free memory counts the page cache as used.
    let container = process
        .and_then(|process| process.cgroup_limits())
        .map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let own = process
        .zip(address_space_limit())
        .map(|(process, limit)| limit.saturating_sub(process.virtual_memory()));
    [Some(machine), container, own].into_iter().flatten().min()
}

#[cfg(target_os = "linux")]
fn address_space_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(target_os = "linux"))]
fn address_space_limit() -> Option<u64> {
    None
}
