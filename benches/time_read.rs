//! Reads one file in a fresh process, for `peers/reading.py`.
//!
//! `time_read FILE` prints the seconds, the edges and the CSR's bytes. With a second argument it
//! prints the seconds that counting triangles takes, and their number.

use std::time::Instant;

use hgm_graphs::{analysis, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: time_read FILE [triangles]")?;
    let start = Instant::now();
    let graph = io::read(&[path], &io::ReadOptions::default())?.graph;
    let (seconds, start) = (start.elapsed().as_secs_f64(), Instant::now());
    if std::env::args().len() > 2 {
        let triangles = analysis::triangles(&graph, &())?;
        println!("{} {triangles}", start.elapsed().as_secs_f64());
    } else {
        println!(
            "{seconds} {} {}",
            graph.edges(),
            size_of_val(graph.csr().0) + size_of_val(graph.csr().1)
        );
    }
    Ok(())
}
