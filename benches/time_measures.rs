//! Times one measure of a graph that is in memory, for `peers/run`.
//!
//! `time_measures FILE.bin NODES directed|undirected MEASURE [NUMBER]` prints the seconds and a
//! summary of the result, and saves its values as doubles in `FILE.out`. `NUMBER` is the error of
//! a sampled centrality, the node of personalised PageRank, or the number of groups.

use std::path::Path;
use std::time::Instant;

use hgm_analysis::centrality::{Centrality, Options, Sampling};
use hgm_analysis::{Components, Cut, Embedding, Locality, Mixing, Partition, Propagation, Quality};
use hgm_core::Graph;
use hgm_infer::communities::Communities;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [path, nodes, direction, measure, rest @ ..] = &arguments[..] else {
        return Err(
            "usage: time_measures FILE.bin NODES directed|undirected MEASURE [NUMBER]".into()
        );
    };
    let number = rest.first().map(|number| number.parse::<f64>()).transpose()?;
    let (nodes, groups) = (nodes.parse()?, number.map(|groups| groups as u32));
    let pair = |bytes: &[u8; 8]| [0, 32].map(|shift| (u64::from_le_bytes(*bytes) >> shift) as u32);
    let pairs = std::fs::read(path)?.as_chunks().0.iter().map(pair).collect();
    let graph = Graph::from_pairs(nodes, vec![pairs], direction == "directed")?.0;
    let block = |node: u32| node / nodes.div_ceil(groups.unwrap_or(1).max(1));
    let blocks: Partition = (0..nodes).map(block).collect();
    let known: Partition = (0..nodes).map(|node| (node % 100 == 0).then(|| block(node))).collect();
    let values =
        |labels: Partition| labels.iter().map(|label| label.map_or(-1.0, f64::from)).collect();

    let start = Instant::now();
    let values: Vec<f64> = match measure.as_str() {
        "assortativity" => Mixing::of(&graph)?.assortativity.into_iter().collect(),
        "components" => {
            vec![Components::of(&graph, &())?.sizes.into_iter().max().unwrap_or(0).into()]
        }
        "diameter" => vec![hgm_analysis::diameter(&graph, &())?.into()],
        "cycles" => vec![hgm_analysis::Cycles::of(&graph, &())?.four as f64],
        "modularity" => Quality::of(&graph, &blocks)?.modularity.into_iter().collect(),
        "label" => values(Propagation::of(&graph, &known, false, &())?.labels),
        "embed" => Embedding::of(&graph, groups.unwrap_or(2) as usize, None, &())?.eigenvalues,
        "around" => Cut::around(&graph, &[0], Locality::default(), &())?
            .nodes
            .into_iter()
            .map(f64::from)
            .collect(),
        "spectral" | "score" | "score+" | "sweep" => {
            values(Communities::find(&graph, groups, measure.parse()?, 1, &())?.partition)
        }
        centrality => {
            let mut options = Options::default();
            options.sampling = number
                .filter(|_| centrality != "personalised")
                .map(|error| Sampling { error, seed: 1 });
            options.personalise = (centrality == "personalised").then(|| vec![groups.unwrap_or(0)]);
            let measure = centrality.replace("personalised", "pagerank").parse()?;
            Centrality::of(&graph, measure, &options, &())?.columns.swap_remove(0).1
        }
    };
    println!(
        "{} {}",
        start.elapsed().as_secs_f64(),
        values.iter().copied().fold(f64::MIN, f64::max)
    );
    let bytes: Vec<_> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    Ok(std::fs::write(Path::new(path).with_extension("out"), bytes)?)
}
