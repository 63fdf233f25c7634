//! What `hgm sample` writes.

use hgm_graphs::{Backend, Hierarchical};

use crate::{Folder, text};

const SMALL: &str = "sample -n 3000 --alpha 2 --beta 12 --seed 5";

fn pairs(tsv: &str) -> Vec<(u32, u32)> {
    let lines = tsv
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split_once('\t').unwrap());
    lines.map(|(i, j)| (i.parse().unwrap(), j.parse().unwrap())).collect()
}

#[test]
fn every_output_describes_the_librarys_graph() {
    let folder = Folder::new();
    let graph =
        hgm_graphs::sample(&Hierarchical::new(3000, 2.0, 12.0).unwrap(), 5, Backend::Cpu).unwrap();
    let summary = folder.json(&format!("{SMALL} -o g.tsv --degrees-out d.txt"));
    assert!(graph.pairs().eq(pairs(&folder.read("g.tsv"))));
    assert_eq!(
        (&summary["nodes"], &summary["edges"], &summary["seed"]),
        (&3000.into(), &graph.edges().into(), &5.into())
    );
    assert!(summary["backend"] == "cpu" && summary["seconds"].as_f64().unwrap() > 0.0);

    folder.run(&format!("{SMALL} --degrees-out alone.txt"));
    let degrees: String = graph.degrees().map(|degree| format!("{degree}\n")).collect();
    assert!(folder.read("d.txt") == degrees && folder.read("alone.txt") == degrees);
    assert_eq!(folder.json(SMALL)["edges"], graph.edges());

    let binary: Vec<u8> =
        graph.pairs().flat_map(|(i, j)| [i, j]).flat_map(u32::to_le_bytes).collect();
    folder.run(&format!("{SMALL} -o g.bin --threads 3"));
    assert!(std::fs::read(folder.path("g.bin")).unwrap() == binary);
    let piped = folder.run(&format!("{SMALL} -o - --format bin --threads 1"));
    assert!(piped.stdout == binary && text(&piped.stderr).contains("mean degree"));
    let bare = folder.run(&format!("{SMALL} -o - --no-header --quiet"));
    assert!(
        bare.stderr.is_empty()
            && !bare.stdout.contains(&b'#')
            && graph.pairs().eq(pairs(&text(&bare.stdout)))
    );
}

#[test]
fn the_header_regenerates_a_graph_whose_seed_was_drawn() {
    let folder = Folder::new();
    let seed =
        folder.json("sample -n 2e3 --alpha 0.7 --mean-degree 9 -o first.tsv")["seed"].clone();
    let first = folder.read("first.tsv");
    assert!(
        first.starts_with("# Nodes: 2000\n")
            && first.contains(&format!("--seed {seed}\n# Stream version: 1\n"))
    );
    let command = first.lines().find_map(|line| line.strip_prefix("# Command: hgm ")).unwrap();
    folder.run(&format!("{command} -o second.tsv"));
    assert!(folder.read("second.tsv") == first);
    assert_ne!(folder.json("sample -n 2 --alpha 1 --beta 1")["seed"], seed);
}

#[test]
fn theta_reads_back_exactly() {
    let folder = Folder::new();
    let drawn =
        folder.json("sample -n 5000 --alpha 0.02 --beta 0.5 --seed 1 --theta-out theta.txt");
    let theta = hgm_graphs::Beta::new(0.02, 0.5).unwrap().draw(5000, 1, &()).unwrap();
    let written = folder.read("theta.txt");
    assert!(
        written
            .lines()
            .map(|line| line.parse::<f64>().unwrap())
            .eq(theta.values().iter().map(|&theta| f64::from(theta)))
    );
    let given = folder.json("sample --theta theta.txt --seed 2 --theta-out again.txt");
    assert!(folder.read("again.txt") == written);
    assert_eq!(given["expected_edges"], drawn["expected_edges_given_theta"]);

    folder.write("hubs.txt", "\u{feff}# two hubs\r\n10\r\n10\r\n\r\n0\r\n");
    let hubs = folder.json("sample --theta hubs.txt");
    assert_eq!([&hubs["nodes"], &hubs["edges"], &hubs["clipped_pairs"]], [3, 1, 1]);
}

#[test]
fn shards_join_into_the_whole_graph() {
    let folder = Folder::new();
    let whole = pairs(&text(&folder.run(&format!("{SMALL} -o -")).stdout));
    let (mut union, mut next_row) = (Vec::new(), 0.into());
    for index in 0..3 {
        let mut command = folder.command(&format!("{SMALL} --shard auto -o part-{{shard}}.tsv"));
        command.env("OMPI_COMM_WORLD_RANK", index.to_string()).env("OMPI_COMM_WORLD_SIZE", "3");
        assert!(command.output().unwrap().status.success());
        let part = folder.read(&format!("part-{index}.tsv"));
        assert!(part == text(&folder.run(&format!("{SMALL} --shard {index}/3 -o -")).stdout));
        let manifest: serde_json::Value =
            serde_json::from_str(&folder.read(&format!("part-{index}.tsv.json"))).unwrap();
        assert!(
            manifest["shard"] == index
                && manifest["edges"] == pairs(&part).len()
                && manifest["rows"][0] == next_row
        );
        assert_eq!(manifest["command"], format!("hgm {SMALL}"));
        next_row = manifest["rows"][1].clone();
        union.extend(pairs(&part));
    }
    assert!(union == whole && next_row == 3000);
}

#[test]
fn a_dry_run_forecasts_and_writes_nothing() {
    let folder = Folder::new();
    let huge = folder.json("sample -n 1e6 --alpha 2 --beta 5 -o graph.tsv --dry-run");
    assert!((huge["expected_edges"].as_f64().unwrap() / 4.0816e10 - 1.0).abs() < 1e-4);
    assert!(
        huge["file_bytes"].as_f64().unwrap() > 5e11 && huge["memory_bytes"].as_f64().unwrap() < 5e9
    );
    assert!(folder.names().is_empty());

    let job = "sample -n 2e5 --alpha 2 --mean-degree 16 --seed 1 -o graph.tsv";
    let expected = folder.json(&format!("{job} --dry-run"))["file_bytes"].as_f64().unwrap();
    folder.run(job);
    assert!((folder.read("graph.tsv").len() as f64 / expected - 1.0).abs() < 0.02);
}

#[test]
fn the_smallest_graphs_have_clean_summaries() {
    let folder = Folder::new();
    for nodes in 0..3 {
        for extra in ["", "--dry-run", "--seed 1 --shard 1/5 --overwrite"] {
            let job = format!("sample -n {nodes} --alpha 2 --beta 5 -o g.tsv {extra}");
            let summary = text(&folder.run(&job).stdout);
            assert!(
                !["NaN", "inf", "1 nodes"].iter().any(|flaw| summary.contains(flaw)),
                "{summary}"
            );
            assert_eq!(folder.json(&job)["nodes"], nodes);
        }
    }
}
