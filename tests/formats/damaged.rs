//! Damaged and endless input ends in an error or a graph, never in a panic or a hang.

use std::io::Read;

use hgm_core::rng::CounterRng;
use hgm_graphs::io::{Format, ReadOptions, read_from};
use rand::RngExt;

use crate::round_trips::written;
use crate::structured::{GML, GRAPHML, METIS, MTX, PAJEK};
use crate::{read, read_with};

/// `pattern` for ever.
struct Endless(&'static [u8], usize);

impl Read for Endless {
    fn read(&mut self, out: &mut [u8]) -> std::io::Result<usize> {
        out.iter_mut()
            .zip(self.0.iter().cycle().skip(self.1 % self.0.len()))
            .for_each(|(out, byte)| *out = *byte);
        self.1 += out.len();
        assert!(self.1 < 200 << 20, "the input was not refused");
        Ok(out.len())
    }
}

#[test]
fn endless_input_is_refused() {
    for (start, pattern, cause) in [
        ("", "7", "longer than"),
        ("", "1 ", "longer than"),
        ("", "\0", "not text"),
        ("1 2\n", "x", "longer than"),
        ("a,b\nb,\"", "x\n", "longer than"),
        ("graph [ ", "a [ ", "nested"),
        ("graph [ a \"", "x", "longer than"),
        ("graph [ ", " ", "longer than"),
        ("<graphml>", "<a>", "nested"),
        ("<graphml><a b=\"", "x", "longer than"),
        (
            "<graphml><graph><node id=\"a\"><data key=\"k\">",
            "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx&amp;",
            "longer than",
        ),
        ("*Vertices 1\n1 ", "x", "longer than"),
        ("% METIS graph\n1 0\n", "1 ", "longer than"),
    ] {
        let error = read_from(
            start.as_bytes().chain(Endless(pattern.as_bytes(), 0)),
            "endless",
            &ReadOptions::default(),
        )
        .unwrap_err();
        assert!(error.to_string().contains(cause), "{start}{pattern}…: {error}");
    }
}

fn samples() -> Vec<(String, Vec<u8>)> {
    let network = read("edges", "a,b\nb,c\nc,d\nd,a\n");
    let ours = Format::writable()
        .map(|format| format!("g.{format}"))
        .chain(["g.tsv.gz".into(), "g.csv.zst".into()]);
    let tables = [
        "Title,,\n,from,to\n0,\"a\",1\n1,b,NA\n",
        ",a,b,c\na,0,1,0\nb,1,0,NA\nc,0,1,0\n",
        "% sym positive\n% 2 3 3\n1 2 1 5\n2 3\n",
    ];
    let theirs = [GML, GRAPHML, PAJEK, MTX]
        .into_iter()
        .chain(tables)
        .map(|text| ("g".to_owned(), text.into()));
    ours.map(|name| (name.clone(), written(&network, &name, |_| {})))
        .chain(theirs)
        .chain([("g.graph".into(), METIS.into())])
        .collect()
}

#[test]
fn a_truncated_file_is_never_read_as_a_smaller_graph() {
    // The other formats have nothing to tell their end by.
    let checked = ["tsv", "mtx", "metis", "graphml", "gml", "npy", "npz", "parquet", "gz", "zst"];
    for (name, bytes) in
        samples().into_iter().filter(|(name, _)| checked.iter().any(|end| name.ends_with(end)))
    {
        for len in 24..bytes.len() {
            let edges =
                read_with(&name, &bytes[..len], |_| {}).map(|network| network.graph.edges());
            assert!(matches!(edges, Err(_) | Ok(4)), "{name} cut to {len} bytes: {edges:?}");
        }
    }
}

#[test]
fn mutated_files_never_panic() {
    let (mut rng, mut refused) = (CounterRng::new(1, 0), 0);
    for (name, original) in samples() {
        for _ in 0..1000 {
            let mut bytes = original.clone();
            for _ in 0..rng.random_range(1..4) {
                let (at, other) =
                    (rng.random_range(0..bytes.len()), rng.random_range(0..bytes.len()));
                match rng.random_range(0..4) {
                    0 => bytes[at] = rng.random(),
                    1 => bytes.insert(at, b"\n\r\t ,;\"[]<>#%*0-"[other % 16]),
                    2 => drop(bytes.remove(at)),
                    _ => bytes.swap(at, other),
                }
            }
            refused += u32::from(
                read_with(&name, &bytes, |options| options.directed = bytes.len() % 2 == 0)
                    .is_err(),
            );
        }
    }
    assert!((5000..18_000).contains(&refused), "{refused}");
}
