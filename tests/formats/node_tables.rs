//! Tables of nodes beside an edge list.

use hgm_graphs::io::{Contents, Network, write_nodes};

use crate::{describe, name, read, read_with};

fn joined(edges: impl AsRef<[u8]>, table: impl AsRef<[u8]>) -> Result<Network, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, table).unwrap();
    read_with("edges", edges, |options| options.nodes = Some(file.path().into()))
}

fn values(network: &Network, attribute: &str) -> String {
    let value = |node| {
        String::from_utf8_lossy(network.attribute(attribute).unwrap().get(node).unwrap_or(b"?"))
            .into_owned()
    };
    (0..network.graph.nodes())
        .map(|node| format!("{}={}", name(network, node), value(node)))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_table_adds_attributes_and_isolated_nodes() {
    for table in [
        "name,club\nBo Wu,y\nAnn,x\nCy,NA\n",
        "Members\n\nclub;Id\r\ny;Bo Wu\r\nx;Ann\r\n;Cy\r\n",
        "\"\",\"who\",\"club\"\n\"1\",\"Bo Wu\",\"y\"\n\"2\",\"Ann\",\"x\"\n\"3\",\"Cy\",NA\n",
    ] {
        let network = joined("Ann,Bo Wu\n", table).unwrap();
        assert!(network.node_count_stated);
        assert_eq!(values(&network, "club"), "Ann=x Bo Wu=y Cy=?", "{table}");
    }
    assert_eq!(values(&joined("1 2\n", "2.0 5\n1 6\n0 7\n").unwrap(), "column2"), "1=6 2=5 0=7");
    assert_eq!(
        values(&joined("1 2\n2 3\n", "size\tnode\n1\t3\n3\t1\n2\t2\n").unwrap(), "size"),
        "1=3 2=2 3=1"
    );
    assert_eq!(describe(&joined("Ann,Bo Wu\n", "Cy\nAnn\nBo Wu\n").unwrap()), "Ann-Bo Wu Cy");
    assert_eq!(
        describe(&joined("# Nodes: 4\nAnn,Bo\n", "name\nCy\nAnn\n").unwrap()),
        "Ann-Bo Cy unnamed-2"
    );
    assert!(!joined("Ann,Bo\n", "name,club\nAnn,x\n").unwrap().node_count_stated);
}

#[test]
fn a_table_that_does_not_belong_is_refused() {
    assert!(
        joined("Ann,Bo\n", "name,club\nAnn,x\nAnn,y\n")
            .unwrap_err()
            .contains("line 3: the node \"Ann\" is listed twice")
    );
    assert!(
        joined("Ann,Bo\n", "id,club\n1,x\n2,y\n")
            .unwrap_err()
            .contains("no column holds the graph's nodes")
    );
    assert!(
        joined("# Nodes: 2\n0 1\n", "id,club\n1,x\n2,y\n")
            .unwrap_err()
            .contains("line 3: \"2\" is not one of the graph's 2 nodes")
    );
}

#[test]
fn our_own_table_brings_back_what_csv_leaves_out() {
    let network = read("g", crate::structured::GML);
    let mut table = Vec::new();
    write_nodes(&mut table, "nodes.tsv".as_ref(), &Contents::of(&network)).unwrap();
    assert_eq!(
        String::from_utf8_lossy(&table),
        "node\tindex\tgroup\tsource\nB\t0\t\tweb\nJosé & [co]\t1\t1\t\nC\t2\t2\t\n"
    );
    let back = joined(crate::round_trips::written(&network, "g.csv", |_| {}), table).unwrap();
    assert_eq!(
        (describe(&back), values(&back, "group")),
        (describe(&network), "José & [co]=1 B=? C=2".to_owned())
    );
}
