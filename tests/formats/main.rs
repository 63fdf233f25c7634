//! Tests of reading and writing files.

mod arrays;
mod damaged;
mod datasets;
mod node_tables;
mod round_trips;
mod structured;
mod tables;

use hgm_graphs::io::{Network, ReadOptions, read_from};

fn read_with(
    name: &str,
    bytes: impl AsRef<[u8]>,
    change: impl FnOnce(&mut ReadOptions),
) -> Result<Network, String> {
    let mut options = ReadOptions::default();
    change(&mut options);
    read_from(bytes.as_ref(), name, &options).map_err(|error| error.to_string())
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Network {
    read_with(name, &bytes, |_| {})
        .unwrap_or_else(|error| panic!("{:?}: {error}", String::from_utf8_lossy(bytes.as_ref())))
}

fn name(network: &Network, node: u32) -> String {
    String::from_utf8_lossy(&network.names.get(node)).into_owned()
}

/// The edges by name, then the isolated nodes, sorted: `a-b b-c d`, or `a>b` for an arc.
fn describe(network: &Network) -> String {
    let graph = &network.graph;
    let edge = |(from, to)| {
        let mut ends = [name(network, from), name(network, to)];
        if !graph.is_directed() {
            ends.sort();
        }
        ends.join(if graph.is_directed() { ">" } else { "-" })
    };
    let simple = graph.undirected().unwrap();
    let isolated = (0..graph.nodes())
        .filter(|&node| simple.neighbours(node).is_empty())
        .map(|node| name(network, node));
    let sorted = |mut parts: Vec<String>| {
        parts.sort();
        parts
    };
    [sorted(graph.pairs().map(edge).collect()), sorted(isolated.collect())].concat().join(" ")
}

/// Checks every case before failing, so that one run shows them all.
fn assert_reads(cases: &[(&str, &str, &str)]) {
    let outcome = |&(name, text, _): &(&str, &str, &str)| {
        read_with(name, text, |_| {}).map(|network| describe(&network))
    };
    let wrong = cases.iter().filter(|case| outcome(case).as_deref() != Ok(case.2));
    let wrong: String =
        wrong.map(|case| format!("{:?} gave {:?}\n", case.1, outcome(case))).collect();
    assert!(wrong.is_empty(), "{wrong}");
}

/// Each message must start with the file's name, and hold the text given.
fn assert_refuses(cases: &[(&str, &str, &str)]) {
    let outcome = |&(name, text, _): &(&str, &str, &str)| {
        read_with(name, text, |_| {}).map(|network| describe(&network))
    };
    let wrong = cases.iter().filter(|case| {
        !outcome(case).is_err_and(|message| message.starts_with(case.0) && message.contains(case.2))
    });
    let wrong: String = wrong
        .map(|case| format!("{:.200?} gave {:.200}\n", case.1, format!("{:?}", outcome(case))))
        .collect();
    assert!(wrong.is_empty(), "{wrong}");
}
