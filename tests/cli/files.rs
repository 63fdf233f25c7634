//! `hgm convert` and `hgm stats`.

use crate::{Folder, text};

const FRIENDS: &str = "from,to,weight\nAnn,Bo,1\nBo,Cy,2\nCy,Ann,3\nAnn,Cy,3\nCy,Di,4\nEd,Ed,5\n";

#[test]
fn stats_describes_a_file_and_says_what_it_set_aside() {
    let folder = Folder::new();
    folder.write("friends.csv", FRIENDS);
    let stats = folder.json("stats friends.csv --plot degrees.svg");
    let counts = ["nodes", "edges", "wedges", "triangles", "components", "isolated_nodes"]
        .map(|key| &stats[key]);
    assert_eq!(counts, [5, 4, 5, 1, 2, 1]);
    assert!(stats["transitivity"] == 0.6 && stats["density"] == 0.4 && stats["degree"]["max"] == 3);
    assert!(folder.read("degrees.svg").contains("Degree distribution"));

    let output = folder.run("stats friends.csv");
    assert_eq!(text(&output.stderr), "set aside: 1 loop, 1 reverse edge, 6 weights\n");
    assert!(
        text(&output.stdout).contains('█') && folder.run("stats friends.csv -q").stderr.is_empty()
    );
    let directed = folder.json("stats friends.csv --directed --node-count 7");
    assert_eq!([&directed["nodes"], &directed["edges"], &directed["out_degree"]["max"]], [7, 5, 2]);
    folder.write("empty.tsv", "# Nodes: 0");
    assert!(
        folder.json("stats empty.tsv")["density"].is_null()
            && !text(&folder.run("stats empty.tsv").stdout).contains("NaN")
    );
}

#[test]
fn convert_says_what_a_format_cannot_hold() {
    let folder = Folder::new();
    folder.write("friends.csv", FRIENDS);
    let notes = text(&folder.run("convert friends.csv g.el").stderr);
    assert!(notes.contains("--nodes-out") && notes.contains("--node-count 5"), "{notes}");
    assert_eq!(folder.read("g.el"), "1 0\n2 0\n2 1\n3 2\n");
    folder.run("convert friends.csv g.mtx --nodes-out nodes.csv --no-header");
    assert_eq!(
        folder.read("g.mtx"),
        "%%MatrixMarket matrix coordinate pattern symmetric\n5 5 4\n2 1\n3 1\n3 2\n4 3\n"
    );
    assert_eq!(folder.read("nodes.csv"), "node,index\nAnn,0\nBo,1\nCy,2\nDi,3\nEd,4\n");
}

#[test]
fn convert_does_not_overwrite_an_input() {
    let folder = Folder::new();
    ["a.tsv", "b.tsv", "c.tsv"].into_iter().for_each(|name| folder.write(name, "1 2\n"));
    folder.refuses("convert a.tsv b.tsv c.tsv", 2, &["c.tsv", "-o"]);
    folder.refuses("convert a.tsv ./a.tsv", 2, &["being read"]);
    folder.refuses("stats a.tsv --plot b.tsv", 2, &["--plot", ".svg"]);
    folder.refuses("convert a.tsv", 2, &["IN OUT"]);
    folder.refuses("convert a.tsv g.bin --edge-weights uniform:1,9", 2, &["--edge-weights", "npy"]);
    folder.refuses(
        "convert a.tsv g.tsv --edge-weights uniform:0,1",
        2,
        &["--edge-weights", "whole numbers"],
    );
    folder.refuses(
        "sample -n 9 --alpha 1 --beta 1 --seed 1 --shard 0/2 -o g.metis",
        2,
        &["metis", "shard"],
    );
    folder.write("bad.tsv", "1 2\n3\n");
    folder.refuses("convert bad.tsv c.tsv", 1, &["bad.tsv, line 2"]);
    assert!(folder.names().len() == 4 && folder.read("c.tsv") == "1 2\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_claim_is_refused_under_a_memory_cap() {
    let folder = Folder::new();
    folder.write(
        "g.mtx",
        "%%MatrixMarket matrix coordinate pattern symmetric\n400000000 400000000 1\n2 1\n",
    );
    let mut capped = std::process::Command::new("sh");
    capped.current_dir(folder.path(".")).args([
        "-c",
        "ulimit -v 1000000; exec \"$0\" stats g.mtx --threads 2",
        env!("CARGO_BIN_EXE_hgm"),
    ]);
    crate::assert_refused(&mut capped, 1, &["g.mtx, line 2", "400000000 nodes needs"]);
}
