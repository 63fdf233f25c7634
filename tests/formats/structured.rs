//! Matrix Market, METIS, GML, GraphML and Pajek.

use crate::{assert_reads, assert_refuses, describe, read, read_with};

pub const GML: &str = "Creator \"x\"\ngraph\n[\n# a comment\n directed 1\n edge [ source 7 target 3 value 2.5 ]\n node [ id 3 label \"Jos&eacute; &amp; [co]\" group 1 graphics [ x 1.0 ] ]\n node[id 7 label \"B\" source \"web\"]\n node [ id 9 label \"C\" group 2 ]\n edge [ source 7 target 3 ]\n]\n";
pub const GRAPHML: &str = "<?xml version=\"1.0\"?>\n<!-- x -->\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n<key id=\"d0\" for=\"node\" attr.name=\"group\"><default>0</default></key>\n<graph edgedefault=\"undirected\">\n<node id=\"A &amp; B\"><data key=\"d0\">x &lt; <![CDATA[y]]></data></node>\n<node id=\"C\"/><node id=\"D\"/><node id=\"E\"/>\n<edge source=\"A &amp; B\" target=\"C\"/>\n<edge source=\"D\" target=\"C\" directed=\"true\"></edge>\n</graph>\n</graphml>\n";
pub const PAJEK: &str = "% x\n*Network demo\n*vertices 5\n1 \"Lee, Ann\" 0.1 0.2\n2 b\n3 \"c\"\n4 \"d\"\n5 e\n*Arcs :1 \"likes\"\n1 2 1.0 c Blue\n*Edgeslist\n3 1 4\n\n*Partition club\n*Vertices 5\n1\n1\n2\n2\n3\n";
pub const MTX: &str = "%%MatrixMarket matrix coordinate real general\n% x\n\n4 4 4\n1 2 0.5\n3 2 -1\n1 4 0.0\n2 2 1\n";
pub const METIS: &str = "% x\n4 2 011 2\n5 5 2 9\n% y\n5 5 1 9 3 8\n5 5 2 8\n5 5\n";

#[test]
fn each_format_reads_in_its_variety() {
    assert_reads(&[
        ("g", GML, "B-José & [co] C"),
        (
            "g",
            "graph [ node [ id 1 label \"same\" ] node [ id 0 label \"same\" ] edge [ source 0 target 1 ] ]",
            "0-1",
        ),
        ("g", GRAPHML, "A & B-C C-D E"),
        (
            "g",
            "<graphml><key id=\"v_name\" for=\"node\" attr.name=\"name\"/><graph><node id=\"n0\"><data key=\"v_name\">a</data></node><node id=\"n1\"><data key=\"v_name\">b</data></node><edge source=\"n0\" target=\"n1\"/></graph></graphml>",
            "a-b",
        ),
        (
            "g",
            "<graphml><graph><node id=\"a\"><graph><node id=\"b\"/></graph></node><edge source=\"a\" target=\"b\"/></graph></graphml>",
            "a-b",
        ),
        (
            "g",
            "<graphml><graph><node id=\"1\"/><node id=\"1.0\"/><node id=\"NA\"/></graph></graphml>",
            "1 1.0 NA",
        ),
        ("g", PAJEK, "Lee, Ann-b Lee, Ann-c c-d e"),
        ("g", "*Vertices 4\r\n*Edges\r\n1 2\r\n", "1-2 3 4"),
        ("g", "*Vertices 3\n*Matrix\n0 1 0\n0 0 2\n0 0 0\n", "1-2 2-3"),
        ("g", "*Vertices 3 1\n*Matrix\n1 1\n", "1-2 1-3"),
        ("g", MTX, "1-2 2-3 4"),
        ("g", "%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n", "1-2 3"),
        ("g.mtx", "3 3 1\n2 1", "1-2 3"),
        (
            "g",
            "%%MatrixMarket matrix coordinate complex hermitian\n3 3 2\n2 1 0 1\n3 1 0 0\n",
            "1-2 3",
        ),
        ("g", "%%MatrixMarket matrix array real general\n2 2\n0\n1\n0\n0\n", "1-2"),
        ("g", "%%MatrixMarket matrix array integer symmetric\n3 3\n0\n0\n1\n0\n0\n0\n", "1-3 2"),
        ("g", "%%MatrixMarket matrix coordinate pattern general\n0 0 0\n", ""),
        ("g.graph", METIS, "1-2 2-3 4"),
        ("g.graph", "5 1\n\n3\n2\n", "2-3 1 4 5"),
    ]);
}

#[test]
fn directions_are_kept_on_request() {
    let arcs =
        |name, text| describe(&read_with(name, text, |options| options.directed = true).unwrap());
    assert_eq!(arcs("g", GML), "B>José & [co] C");
    assert_eq!(arcs("g", GRAPHML), "A & B>C C>A & B D>C E");
    assert_eq!(arcs("g", PAJEK), "Lee, Ann>b Lee, Ann>c c>Lee, Ann c>d d>c e");
    assert_eq!(arcs("g", MTX), "1>2 3>2 4");
    assert_eq!(arcs("g.graph", METIS), "1>2 2>1 2>3 3>2 4");
}

#[test]
fn attributes_follow_their_nodes() {
    let values = |text, attribute| {
        let network = read("g", text);
        let value = |node| {
            String::from_utf8_lossy(network.attribute(attribute).unwrap().get(node).unwrap_or(b"?"))
                .into_owned()
        };
        (0..network.graph.nodes())
            .map(|node| format!("{}={}", crate::name(&network, node), value(node)))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(values(GML, "group"), "B=? José & [co]=1 C=2");
    assert_eq!(values(GRAPHML, "group"), "A & B=x < y C=0 D=0 E=0");
    assert_eq!(values(PAJEK, "club"), "Lee, Ann=1 b=1 c=2 d=2 e=3");
    assert_eq!(values("graph [ node [ id 9 size 1 ] node [ id 2 size 5 ] ]", "size"), "2=5 9=1");
}

#[test]
fn a_file_that_contradicts_itself_is_refused_with_its_line() {
    let banner = "%%MatrixMarket matrix coordinate pattern general\n";
    assert_refuses(&[
        (
            "g",
            &format!("{banner}3 3 2\n1 2\n"),
            "line 3: the file has 1 entries, but line 2 states 2",
        ),
        ("g", &format!("{banner}3 3 1\n1 2\n2 3\n"), "line 4: the file has 2 entries"),
        ("g", &format!("{banner}3 3 2\n0 2\n1 2\n1 2\n1 2\n"), "line 3: \"0 2\" is not an entry"),
        ("g", &format!("{banner}3 4 0\n"), "line 2: the matrix is 3 × 4"),
        (
            "g",
            &format!("{banner}3 3 1000000000000000000\n"),
            "line 2: it states 1000000000000000000 entries",
        ),
        ("g", &format!("{banner}1e18 1e18 1\n"), "line 2: it states 1000000000000000000 nodes"),
        ("g.graph", "3 2\n2\n1 3\n", "line 3: the file lists 1 edges for 2 nodes"),
        ("g.graph", "3 1\n2\n3\n\n", "listed at only one of its ends"),
        ("g.graph", "2 1\n2\n3\n", "line 3: \"3\" is not a node"),
        ("g.graph", "2 1\n2\n1\n1\n", "line 4: there are more rows"),
        (
            "g",
            "graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ]\n]",
            "line 3: the edge's node \"2\" is not declared",
        ),
        (
            "g",
            "graph [\nnode [ id 1 ]\nnode [ id 1 ]\n]",
            "line 3: the node \"1\" is declared twice",
        ),
        ("g", "graph [\nnode [ id 1 ]\n", "line 3: the file ends inside a list"),
        ("g", "<graphml><graph>\n<node id=\"a\"/>\n", "line 3: the file ends inside an element"),
        ("g", "<graphml><graph/>\n<graph/></graphml>", "line 2: a second graph"),
        ("g", "<!DOCTYPE html>\n<html></html>", "line 2: this is \"<html>\", not GraphML"),
        ("g", "*Vertices 2\n*Edges\n1 3\n", "line 3: \"3\" is not a node from 1 to 2"),
        ("g", "*Vertices 3\n1 a\n2 b\n", "line 3: the file ends among its vertices"),
    ]);
}
