//! Centralities, communities, labels and coordinates.

use serde_json::json;

use crate::{Folder, text};

/// Two triangles joined by Cy and Di, and a pair apart.
fn friends() -> Folder {
    let folder = Folder::new();
    folder.write(
        "g.csv",
        "from,to\nAnn Lee,Bo\nBo,Cy\nCy,Ann Lee\nCy,Di\nDi,Ed\nEd,Flo\nFlo,Di\nGus,Hal\n",
    );
    folder
}

#[test]
fn scores_are_a_table_under_the_files_names() {
    let folder = friends();
    let table =
        "node\tbetweenness\nAnn Lee\t0\nBo\t0\nCy\t6\nDi\t6\nEd\t0\nFlo\t0\nGus\t0\nHal\t0\n";
    assert_eq!(text(&folder.run("centrality g.csv --measure betweenness").stdout), table);
    folder.run("centrality g.csv --directed --top 2 -o top.csv --plot top.svg");
    assert_eq!(folder.read("top.csv"), "node,in_degree,out_degree\nDi,2,1\nAnn Lee,1,1\n");
    let ranks =
        folder.json("centrality g.csv --measure pagerank --personalise Gus --damping 0.5 --top 1");
    assert!(
        ranks["results"]["node"] == json!(["Gus"]) && folder.read("top.svg").contains("out-degree")
    );
    assert!((ranks["results"]["pagerank"][0].as_f64().unwrap() - 2.0 / 3.0).abs() < 1e-10);
}

#[test]
fn an_estimate_reports_its_bound_and_seed() {
    let folder = Folder::new();
    folder.run("sample -n 4000 --alpha 2 --mean-degree 8 --seed 1 -o g.tsv");
    let estimate = &folder
        .json("centrality g.tsv --measure betweenness --normalise --error 0.02 --seed 5")["estimate"];
    assert!(
        estimate["seed"] == 5 && (0.01..=0.02).contains(&estimate["error_bound"].as_f64().unwrap())
    );
}

#[test]
fn communities_are_found_and_compared() {
    let folder = friends();
    folder.write("known.csv", "name,club\nAnn Lee,x\nBo,x\nCy,y\nDi,y\nEd,y\nFlo,y\nGus,x\n");
    folder.write("g.csv", folder.read("g.csv").replace("Gus,Hal", "Gus,Gus"));
    for method in ["spectral", "score", "score+", "sweep"] {
        let found =
            folder.json(&format!("communities g.csv -k 2 --method {method} --labels known.csv"));
        assert_eq!(found["results"]["community"], json!(["0", "0", "0", "1", "1", "1", null]));
        assert_eq!([&found["errors"], &found["compared"], &found["cut"]], [1, 6, 1]);
    }
    folder.run("communities g.csv -k 2 -o found.tsv --plot found.svg");
    let stats = folder.json("stats g.csv --labels found.tsv --diameter");
    assert_eq!(
        [&stats["diameter"], &stats["unlabelled"], &stats["groups"][1]["volume"]],
        [3, 1, 7]
    );
    assert_eq!(folder.json("stats g.csv --nodes known.csv --attribute club")["cut"], 2);
    assert_eq!(
        text(&folder.run("communities g.csv --around Ed").stdout),
        "node\tcommunity\nEd\t0\nFlo\t0\nDi\t0\n"
    );
}

#[test]
fn labels_spread_as_far_as_they_can_reach() {
    let folder = friends();
    folder.write("known.tsv", "Ann Lee\tfirst club\nFlo\tsecond\n");
    let results = &folder.json("label g.csv --known known.tsv --plot labels.svg")["results"];
    assert_eq!(
        results["label"],
        json!(["first club", "first club", "first club", "second", "second", "second", null, null])
    );
    assert!(
        (results["confidence"][2].as_f64().unwrap() - 5.0 / 7.0).abs() < 1e-9
            && results["confidence"][7] == 0.0
    );
    assert!(folder.read("labels.svg").contains("first club"));
    folder.write("known.tsv", "Anne Lee\tfirst\nFlo\tsecond\n");
    folder.refuses("label g.csv --known known.tsv", 1, &["line 1", "Anne Lee"]);
}

#[test]
fn labels_are_read_as_people_save_them() {
    let folder = Folder::new();
    folder.write("g.tsv", "0 1\n1 2\n2 4\n");
    let read = |file: &str, flags: &str| {
        folder.write("labels", file);
        let groups = folder.json(&format!("stats g.tsv --labels labels {flags}"))["groups"].take();
        let group = |group: &serde_json::Value| {
            format!("{}:{}", group["label"].as_str().unwrap(), group["volume"])
        };
        groups.as_array().unwrap().iter().map(group).collect::<Vec<_>>().join(" ")
    };
    for file in [
        "1\n1\n1\n0\n",
        "1\n1\n1\n7\n0\n",
        "# blocks\r\nblock\r\n1\r\n1\r\n1\r\n0\r\n",
        "4 0\n0 1\n1 1\n2 1\n",
        "0 1\n1 1\n2 1\n3 7\n4 0\n",
        "Clubs\n\nwho;label\n0;1\n1;1.0\n2.0;1\n4;0\n",
        "\"\",\"label\",\"id\"\n\"1\",1,0\n\"2\",1,1\n\"3\",1,2\n\"4\",0,4\n",
        ",label\n0,1\n1,1\n2,1\n4,0\n",
        "node\tage\tcommunity\n0\t9\t1\n1\t9\t1\n2\t9\t1\n4\t9\t0\n",
    ] {
        assert_eq!(read(file, ""), "0:1 1:5", "{file}");
    }
    assert_eq!(read("Group 1\nGroup 1\nGroup 2\nGroup 2\n", ""), "Group 1:3 Group 2:3");
    assert_eq!(read("0 Mr. Hi\n4 Officer\n1 NA\n", ""), "Mr. Hi:1 Officer:1");
    assert_eq!(read("id,a,b\n0,10,x\n1,9,x\n", "--attribute a"), "9:2 10:1");
    for (file, words) in [
        ("1\n1\n0\n", "3 labels"),
        ("0 1\n99 0\n", "line 2: \"99\""),
        ("0 1\n0 0\n", "twice"),
        ("id,a,b\n0,1,2\n", "--attribute"),
        ("0 1 2\n", "--attribute"),
        ("100 0\n200 1\n", "no column"),
        ("\n", "no labels"),
        ("0,\n1,\n2,\n4,\n", "column of labels is empty"),
        ("node\n0\n1\n2\n4\n", "no column of labels"),
    ] {
        folder.write("labels", file);
        folder.refuses("stats g.tsv --labels labels", 1, &[words]);
    }
}

#[test]
fn coordinates_and_drawings_separate_the_triangles() {
    let folder = friends();
    let found = folder.json("embed g.csv -d 1 --plot points.svg");
    let side = |node: usize| found["results"]["x1"][node].as_f64().map(|x| x > 0.0);
    assert_eq!([0, 2, 3, 5, 6].map(side), [Some(true), Some(true), Some(false), Some(false), None]);
    assert_eq!(folder.json("draw g.csv -k 2 --size betweenness -o g.svg")["groups"], 2);
    let svg = folder.read("g.svg");
    let discs = |part: &str| {
        svg.lines().filter(|line| line.starts_with("<circle") && line.contains(part)).count()
    };
    // The separate pair is too small to take a community.
    assert_eq!(["#0072B2", "#D55E00", "#009E73", "r=\"55\""].map(discs), [3, 3, 0, 2]);
    folder.refuses("draw g.csv -o g.svg --node-count 30000", 1, &["30000 nodes"]);
}

#[test]
fn wrong_requests_name_their_cause() {
    let folder = friends();
    for (arguments, word) in [
        ("centrality g.csv --measure pagerank --damping 1", "--damping"),
        ("centrality g.csv --measure pagerank --personalise Zed", "Zed"),
        ("centrality g.csv --measure degree --error 0.1", "closeness or betweenness"),
        ("centrality g.csv -o g.csv", "not being read"),
        ("communities g.csv -k 9", "8 nodes"),
        ("communities g.csv -k 3 --method sweep", "2 for a sweep"),
        ("communities g.csv --attribute club", "--nodes"),
        ("label g.csv", "--known"),
        ("embed g.csv -d 6", "from 1 to 5"),
        ("embed g.csv --regularisation -1", "--regularisation"),
    ] {
        folder.refuses(arguments, 2, &[word]);
    }
    folder.write("chain.tsv", "0 1\n1 2\n");
    folder.refuses(
        "centrality chain.tsv --directed --measure eigenvector",
        1,
        &["no directed cycle"],
    );
}
