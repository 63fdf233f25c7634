//! Writes an ERGM's graphs to files.

use std::sync::{Mutex, PoisonError};

use hgm_core::{Error as SampleError, Monitor};
use hgm_ergm::{Sample, Sampler};
use hgm_io::{Network, Result, room};

use crate::GraphOutput;

/// Stands for a graph's index in a file's name.
const DRAW: &str = "{draw}";

/// An error unless `output` can take `count` graphs.
pub fn check_output(output: &GraphOutput, count: u32, directed: bool) -> Result<()> {
    output.style(directed)?;
    match &output.path {
        Some(path) if count > 1 && !path.to_str().is_some_and(|name| name.contains(DRAW)) => {
            let expected =
                format!("a name with {DRAW} in it, or the graphs would overwrite each other");
            Err(SampleError::parameter("output", path.display(), expected).into())
        }
        _ => Ok(()),
    }
}

/// Draws the graphs, and writes each to `output` with the names and attributes of `network`.
/// `{draw}` in the file's name becomes the graph's index. With `keep` they are also returned.
pub fn sample(
    sampler: &Sampler,
    network: &Network,
    output: &GraphOutput,
    keep: bool,
    monitor: &dyn Monitor,
) -> Result<(Sample, Vec<Network>)> {
    check_output(output, sampler.count(), network.graph.is_directed())?;
    if let Some(edges) = sampler.expected_edges() {
        let at_once = rayon::current_num_threads().min(sampler.count() as usize);
        let kept = if keep { f64::from(sampler.count()) } else { 0.0 };
        let kept = 8.0 * kept * (edges + f64::from(network.graph.nodes()));
        room::require_memory(28.0 * edges * at_once as f64 + kept, &crate::describe_job(edges))?;
    }
    if output.path.is_none() && output.nodes_out.is_none() && !keep {
        return Ok((sampler.run(monitor)?, Vec::new()));
    }
    let kept = Mutex::new(Vec::new());
    let write = |index: u32, graph| {
        let (mut drawn, mut output) = (network.clone(), output.clone());
        (drawn.graph, drawn.node_count_stated) = (graph, true);
        if let Some(name) = output.path.as_ref().and_then(|path| path.to_str()) {
            output.path = Some(name.replace(DRAW, &index.to_string()).into());
        }
        output.nodes_out.take_if(|_| index > 0);
        output.write(&drawn, &())?;
        if keep {
            kept.lock().unwrap_or_else(PoisonError::into_inner).push((index, drawn));
        }
        Ok::<_, hgm_io::Error>(())
    };
    let sample = sampler.run_with(write, monitor)?;
    let mut kept = kept.into_inner().unwrap_or_else(PoisonError::into_inner);
    kept.sort_unstable_by_key(|graph| graph.0);
    Ok((sample, kept.into_iter().map(|graph| graph.1).collect()))
}
