//! Files as users download them.

use hgm_graphs::analysis::Stats;
use hgm_graphs::io::{self, Format, ReadOptions};

#[path = "../support/datasets.rs"]
mod support;

#[test]
fn every_downloaded_file_has_its_counts() {
    let Some(folder) = support::folder("networks/formats") else { return };
    let index = std::fs::read_to_string(folder.join("index.tsv")).unwrap();
    assert!(index.lines().count() > 12);
    for cells in index.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let network = io::read(&[folder.join(cells[0])], &ReadOptions::default()).unwrap();
        let stats = Stats::of(&network.graph, &()).unwrap();
        assert_eq!(
            [stats.nodes.into(), stats.edges, stats.wedges, stats.triangles]
                .map(|count| count.to_string()),
            cells[2..6],
            "{}",
            cells[0]
        );
        for format in [Format::GraphMl, Format::Gml] {
            let back = crate::read(
                "g",
                crate::round_trips::written(&network, &format!("g.{format}"), |_| {}),
            );
            assert!(
                crate::describe(&back) == crate::describe(&network)
                    && back.attributes.len() == network.attributes.len(),
                "{}",
                cells[0]
            );
        }
    }
}
