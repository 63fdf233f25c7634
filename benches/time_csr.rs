//! Samples one graph to a CSR in a fresh process, for `peers/compare.py`.
//!
//! `time_csr NODES ALPHA BETA SEED` prints the seconds, the edges and the CSR's bytes.

use std::time::Instant;

use hgm_graphs::{Backend, Hierarchical};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers =
        std::env::args().skip(1).map(|text| text.parse()).collect::<Result<Vec<f64>, _>>()?;
    let [nodes, alpha, beta, seed] = numbers[..] else {
        return Err("usage: time_csr NODES ALPHA BETA SEED".into());
    };
    let start = Instant::now();
    let graph = hgm_graphs::sample(
        &Hierarchical::new(nodes as u32, alpha, beta)?,
        seed as u64,
        Backend::Cpu,
    )?;
    let seconds = start.elapsed().as_secs_f64();
    println!(
        "{seconds} {} {}",
        graph.edges(),
        size_of_val(graph.csr().0) + size_of_val(graph.csr().1)
    );
    Ok(())
}
