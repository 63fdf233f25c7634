//! Edge lists and matrices as people save them.

use hgm_graphs::io::{FirstRow, Format};

use crate::{assert_reads, assert_refuses, describe, read, read_with};

const PATH: &str = "1-2 2-3";
const NAMED: &str = "Ann Lee-José José-Wu";

#[test]
fn numbered_lists_read_like_the_clean_file() {
    let texts = [
        "1 2\n2 3\n",
        "1 2\n2 3",
        "1\t2\r\n2\t3\r\n",
        "1,2\r2,3\r",
        "1,2\r\r\n2,3\r\r\n",
        "\u{feff}1;2\n2;3\n",
        "  1   2  \n\n\t2 \t 3\n\n",
        "1 2\n2\t3\n",
        "1, 2\n2, 3\n",
        "1|2\n2|3\n",
        "\"1\",\"2\"\n\"2\",\"3\"\n",
        "1.0,2.0\n2.0,3e+00\n",
        "1.000000000000000000e+00 2.000000000000000000e+00\n2.000000000000000000e+00 3.000000000000000000e+00\n",
        "# a comment\n1 2 # another\n% a third\n2 3\n",
        "a b\n1 2\n2 3\n",
        "V1,V2\n1,2\n2,3\n",
        "Source,Target,Type,Id,Label,Weight\n1,2,Undirected,0,,1.0\n2,3,Undirected,1,,1.0\n",
        "id,weight,target,source\n7,0.5,2,1\n8,0.5,3,2\n",
        "weight,left,right\n9,1,2\n9,2,3\n",
        ",source,target\n0,1,2\n1,2,3\n",
        ",0,1\n0,1,2\n1,2,3\n",
        "\"\",\"V1\",\"V2\"\n\"1\",1,2\n\"2\",2,3\n",
        "\"from\" \"to\"\n\"1\" 1 2\n\"2\" 2 3\n",
        "My network of friends\n\n1 2\n2 3\n",
        "My network,,\n,,\nExported 2024,,\nfrom,to,w\n1,2,1\n2,3,1\n,,\n",
        ",,\n,from,to\n,1,2\n,2,3\n",
        "sep=;\nfrom;to;weight\n1;2;0,5\n2;3;1,5\n",
        "1;2;0,5\n2;3;1,5\n",
        "1 2 {'weight': 3, 'kind': 'a'}\n2 3 {}\n",
        "source,target\n1,2\nsource,target\n2,3\n",
        "source,target\n1,2\n2,3\n3,NA\n,1\n",
        "source,target,note\n1,2,\"two\n4,5\nlines\"\n2,3,x\n",
        "% sym unweighted\n% 2 3 3\n1 2\n2 3\n",
        "# Nodes: 3 Edges: 2\n1 2\n2 1\n2 3\n3 2\n",
    ];
    assert_reads(&texts.map(|text| ("edges", text, PATH)));
}

#[test]
fn named_lists_read_like_the_clean_file() {
    let texts = [
        "Ann Lee,José\nJosé,Wu\n",
        "Ann Lee\tJosé\nJosé\tWu\n",
        "\"Ann Lee\" José\nJosé Wu\n",
        "Source;Target\r\n\"Ann Lee\";José\r\n José ; Wu \r\n",
        "Friendships\n\nfrom,to\nAnn Lee,José\nJosé,Wu\n",
        "person1,person2\nAnn Lee,José\nJosé,Wu\n",
        "who,whom,years\nAnn Lee,José,3\nJosé,Wu,4\n",
        "kind,Target,Source\nfriend,José,Ann Lee\nfriend,Wu,José\n",
        "\"\",\"x\",\"y\"\n\"1\",\"Ann Lee\",\"José\"\n\"2\",\"José\",\"Wu\"\n",
        "# source, target\nAnn Lee,José\nJosé,Wu\n",
        ":START_ID,:END_ID,:TYPE\nAnn Lee,José,KNOWS\nJosé,Wu,KNOWS\n",
    ];
    assert_reads(&texts.map(|text| ("edges", text, NAMED)));
    let little: Vec<u8> =
        "\u{feff}Ann Lee\tJosé\r\nJosé\tWu\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = little.chunks(2).flat_map(|unit| [unit[1], unit[0]]).collect();
    assert_eq!([describe(&read("edges", little)), describe(&read("edges", big))], [NAMED; 2]);

    // Without its encoding, a name keeps its bytes.
    let western = b"Ann Lee,Jos\xe9\nJos\xe9,Wu\n";
    assert_eq!(*read("edges", western).names.get(1), *b"Jos\xe9");
    assert_eq!(
        describe(
            &read_with("edges", western, |options| options.encoding = Some("windows-1252".into()))
                .unwrap()
        ),
        NAMED
    );
}

#[test]
fn names_are_not_mistaken_for_anything_else() {
    assert_reads(&[
        ("edges", "a#1 b\na#2 b\n", "a#1-b a#2-b"),
        (
            "edges",
            "9007199254740993 9007199254740992\n1 9007199254740993\n",
            "1-9007199254740993 9007199254740992-9007199254740993",
        ),
        ("edges", "1 4000000000\n1 999999999\n", "1-4000000000 1-999999999"),
        ("edges", "1e+05,100000\n1e+05,2\n", "100000-2"),
        ("edges", "007 7\n7 8\n", "007-7 7-8"),
        ("edges", "1.0 1.5\n1 1.0\n", "1-1.0 1.0-1.5"),
        ("edges", "-1 2\n2 3\n", "-1-2 2-3"),
        ("edges", "a 1\n1 2\n", "1-2 1-a"),
        ("edges", "a b\nc d\n", "a-b c-d"),
        ("edges", "node1 node2\nnode3 node4\n", "node1-node2 node3-node4"),
        ("edges", "source target\ntarget sink\n", "sink-target source-target"),
        ("edges", "from,to\nNA,ZA\nZA,BW\n", "BW-ZA NA-ZA"),
        (
            "edges",
            "from,to\n#rust,#graphs\n# a comment\n#graphs,#maths\n",
            "#graphs-#maths #graphs-#rust",
        ),
        (
            "edges",
            "\"Lee, Ann\",\"5'11\"\"\"\n\"Weird\" Al,5'11\"\n",
            "\"Weird\" Al-5'11\" 5'11\"-Lee, Ann",
        ),
        ("edges", "Lee, Ann\tWu, Bo\nWu, Bo\tDoe, Jo\n", "Doe, Jo-Wu, Bo Lee, Ann-Wu, Bo"),
        ("out.two", "% bip unweighted\n% 2 2 1\n1 1\n2 1\n", "u1-v1 u2-v1"),
        ("edges", "1 2 1\n2 3 1\n1 3 1\n", "1-2 1-3 2-3"),
        ("edges", "0 1 5\n1 2 3\n2 0 4\n", "0-1 0-2 1-2"),
        ("edges.net", "1 2\n", "1-2"),
        ("edges", "#a #b\n#b c\n", "#a-#b #b-c"),
        ("edges", "Ann,Bo\n#Bo,Cy\nBo,Di\n", "Ann-Bo Bo-Di"),
        ("edges", "from,to\n#rust,Ann\n", "#rust-Ann"),
        ("edges", "5 5\n1 2\n", "1-2 5"),
        ("edges", "sep=,\n1,2\n", "1-2"),
        ("edges", "from,to,weight\n-,-,-\n1,2,3\n", "1-2"),
        ("edges", "1\t2\n2\t3\n3\t4\n4 5\n", "1-2 2-3 3-4 4-5"),
        ("edges", "# Nodes: 3\n# Stream version: 1\n2\t1", "1-2 0"),
    ]);
}

#[test]
fn matrices_read_with_or_without_names() {
    assert_reads(&[
        ("m.csv", "0,1,0\n1,0,1\n0,1,0\n", "0-1 1-2"),
        (
            "m.txt",
            "0.0 2.5 0.0 0.0\n0.0 0.0 1.0 0.0\n0.0 0.0 0.0 0.0\n0.0 0.0 0.0 0.0\n",
            "0-1 1-2 3",
        ),
        ("m.csv", ",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n", "0-1 1-2"),
        ("m.csv", "0,1,2\n0,1,0\n1,0,1\n0,1,0\n", "0-1 1-2"),
        ("m.csv", ",a,b\na,0,1\nb,1,0\n", "a-b"),
        ("m.csv", "a,b,c\n0,1,0\n1,0,0\n0,0,0\n", "a-b c"),
        ("m.csv", "Who knows whom;;;\nname;a;b;c\na;;1;\nb;1;;0,5\nc;;;\n", "a-b b-c"),
        (
            "m.csv",
            "\"\",\"A.B\",\"X2\",\"C\"\n\"A B\",0,1,NA\n\"2\",0,0,TRUE\n\"C\",NA,NA,NA\n",
            "2-A B 2-C",
        ),
        ("m.csv", "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",1,0,1\n\"3\",0,1,0\n", PATH),
        ("m.txt", "\"a\" \"b\" \"c\"\n\"a\" 0 1 0\n\"b\" 1 0 0\n\"c\" 0 0 0\n", "a-b c"),
        ("m.csv", ",c,b,a\na,0,1,0\nb,0,0,1\nc,0,0,0\n", "a-b c"),
        ("m.csv", "a,0,1,0\nb,1,0,1\nc,0,1,0\n", "a-b b-c"),
    ]);
    let forced =
        read_with("m", "1,2,1\n0,3,0\n0,0,1\n", |options| options.format = Some(Format::Matrix));
    assert_eq!(describe(&forced.unwrap()), "0-1 0-2");
}

#[test]
fn isolated_nodes_come_from_a_stated_count() {
    assert_reads(&[
        ("edges", "# Nodes: 4\n1 2\n", "1-2 0 3"),
        ("edges", "# Nodes: 4\n1 4\n", "1-4 2 3"),
        ("edges", "# Nodes: 3\n10 20\n", "10-20 21"),
        ("edges", "# Nodes: 3\na b\n", "a-b unnamed-1"),
        ("edges", "% asym unweighted\n% 1 3 3\n1 2\n", "1-2 3"),
    ]);
    assert!(
        !read("edges", "1 2\n").node_count_stated
            && read("edges", "# Nodes: 2\n").node_count_stated
    );
    let given = read_with("edges", "1 2\n", |options| options.node_count = Some(5)).unwrap();
    assert!(given.node_count_stated && given.graph.nodes() == 5);
    assert!(
        read_with("edges", "# Nodes: 4\n1 2\n", |options| options.node_count = Some(5))
            .unwrap_err()
            .contains("4 as edges states")
    );
}

#[test]
fn what_is_set_aside_is_counted() {
    let text = "Title\nsource,target,weight\n1,2,5\n1,2,6\n2,1,\n3,3,1\n4,,\n";
    assert_eq!(
        read("edges", text).set_aside.to_string(),
        "1 loop, 1 repeat, 1 reverse edge, 3 weights, 1 missing cell, 1 title line"
    );
    let directed = read_with("edges", text, |options| options.directed = true).unwrap();
    assert_eq!(
        (describe(&directed).as_str(), directed.set_aside.pairs.reverses),
        ("1>2 2>1 3 4", 0)
    );
}

#[test]
fn an_unclear_or_broken_table_is_refused_with_its_line() {
    let chain = |from: u32, to: u32, prefix: &str| {
        (from..to).map(|node| format!("{prefix}{node},{prefix}{}\n", node + 1)).collect::<String>()
    };
    let unknown_header = format!("person,friend\n{}", chain(0, 12, "p"));
    let (footer, title) =
        (chain(0, 30, "") + "Total,30\n", format!("Table,1\n{}", chain(2, 30, "")));
    assert_refuses(&[
        ("edges", "1 2\n2 3\n3", "line 3: expected two nodes"),
        ("edges", "1 2 0.5\n2 3 0.5\n3 4", "line 3: the last line is cut short"),
        (
            "edges",
            "# Nodes: 90\n# Stream version: 1\n30\t12\n31\t1",
            "line 4: the last line is cut short",
        ),
        (
            "edges",
            "# Nodes: 4 Edges: 3\n1 2\n2 3\n",
            "line 3: the file ends after 2 edges, but line 1 states 3",
        ),
        (
            "edges",
            "# Nodes: 4 Edges: 1\n1 2\n2 3\n",
            "line 1: it states 1 edges, but the file has 2",
        ),
        (
            "edges",
            "# Nodes: 2\n1 2\n2 3\n",
            "line 1: the node count is given as 2, but the edges name 3",
        ),
        ("edges", "# Nodes: 1e18\n1 2\n", "line 1: it states 1000000000000000000 nodes"),
        ("edges", "a,b\nb,\"c\n", "line 2: a quote is never closed"),
        (
            "edges",
            "Ann Lee Bo Wu\nBo Wu Jo Doe\n",
            "line 1: \"Ann Lee Bo Wu\" may hold names with spaces",
        ),
        ("edges", "1 2 3 4 5\n2 1\n3 1\n", "line 1: rows have from 2 to 5 numbers"),
        ("edges", "4 5\n1 2\n2 3\n3 4\n4 1\n1 3\n", "line 1: this may be the node and edge counts"),
        ("edges", &unknown_header, "line 1: \"person\" and \"friend\" occur nowhere else"),
        ("edges", &footer, "line 31: \"Total,30\" follows rows of numbers"),
        ("edges", &title, "line 1: \"Table 1\" stands above rows of numbers"),
        ("edges", "", "holds no edges"),
        ("edges", "source,target\n", "holds no edges"),
        (
            "m.csv",
            &"0,1,0,0,1,0,ok\n".repeat(6).replacen("ok", "1", 1),
            "line 2: the matrix entry \"ok\"",
        ),
        ("edges", "just\nsome\nwords\n", "line 1: expected two nodes"),
        ("edges", "\0\0\0\0\x01\0\0\0", "not text"),
        ("edges.xlsx", "PK\x03\x04 and so on", "workbook"),
        (
            "m.csv",
            ",a,b,c\na,0,1,0\nb,1,0,1\n",
            "line 3: a matrix with 3 columns ends after 2 rows",
        ),
        ("m.csv", ",a,b,c\na,0,1,0\nb,1,0,1\nc,0", "line 4: the row has 1 entries"),
        (
            "m.csv",
            ",x,y,z\na,0,1,0\nb,1,0,1\nc,0,1,0\n",
            "line 1: the column \"x\" and the row \"a\" differ",
        ),
    ]);
    // The flags that those messages name settle the matter.
    let nodes = |text: &str, first_row| {
        read_with("edges", text, |options| options.first_row = Some(first_row))
            .unwrap()
            .graph
            .nodes()
    };
    assert_eq!(
        [nodes(&unknown_header, FirstRow::Header), nodes(&unknown_header, FirstRow::Data)],
        [13, 15]
    );
    assert_eq!([nodes(&title, FirstRow::Header), nodes(&footer, FirstRow::Data)], [29, 32]);
    for (text, columns) in
        [("a knows b\nb knows c\n", ["1", "3"]), ("p,q,r\nb,x,a\nc,x,b\n", ["R", "p"])]
    {
        assert_eq!(
            describe(
                &read_with("edges", text, |options| options.columns =
                    Some(columns.map(String::from)))
                .unwrap()
            ),
            "a-b b-c"
        );
    }
}

/// Files of many blocks, whose rows, quotes and line endings fall on every boundary.
#[test]
fn large_tables_keep_their_rows_and_line_numbers() {
    let rows = 300_000;
    let numbered: String = (0..rows).map(|row| format!("{row},{}\r\n", row + 1)).collect();
    let named: String = (0..rows)
        .map(|row| format!("\"a long name\n{row}\",\"a long name\n{}\"\n", row + 1))
        .collect();
    for (text, lines) in
        [(numbered.clone(), rows), (numbered.replace('\n', ""), rows), (named, 3 * rows)]
    {
        let network = read("edges", &text);
        assert!(network.graph.pairs().eq((0..rows).map(|row| (row + 1, row))));
        assert!(
            read_with("edges", text + "oops\n", |_| {})
                .unwrap_err()
                .starts_with(&format!("edges, line {}:", lines + 1))
        );
    }
    // One name, far down, makes names of all the numbers.
    let mixed = read("edges", format!("{numbered}x,7\n{numbered}"));
    assert_eq!((mixed.graph.nodes(), mixed.graph.edges()), (rows + 2, u64::from(rows) + 1));
}
