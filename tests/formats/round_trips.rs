//! All that hgm writes, it reads back.

use std::collections::BTreeMap;

use hgm_graphs::io::{self, Contents, EdgeWeights, Format, Network, ReadOptions, Style};
use hgm_graphs::{Backend, GraphOutput, Hierarchical, Job, Shard};
use proptest::prelude::*;

use crate::{describe, read, read_with};

pub fn written(network: &Network, name: &str, change: impl FnOnce(&mut Style)) -> Vec<u8> {
    let (mut style, mut bytes) = (Style::of_path(name.as_ref(), None).unwrap(), Vec::new());
    change(&mut style);
    assert_eq!(
        style.write(&mut bytes, &Contents::of(network), &network.graph).unwrap(),
        network.graph.edges()
    );
    bytes
}

fn sampled(nodes: u32, mean_degree: f64) -> (Hierarchical, Network) {
    let model = Hierarchical::with_mean_degree(nodes, 2.0, mean_degree).unwrap();
    (model.clone(), hgm_graphs::sample(&model, 1, Backend::Cpu).unwrap().into())
}

fn every_name() -> impl Iterator<Item = (Format, String)> {
    let compressed = [
        (Format::Tsv, "g.tsv.gz"),
        (Format::Mtx, "g.mtx.zst"),
        (Format::Bin, "g.bin.gz"),
        (Format::GraphMl, "g.GraphML.gz"),
    ];
    Format::writable()
        .map(|format| (format, format!("g.{format}")))
        .chain(compressed.map(|(format, name)| (format, name.to_owned())))
}

#[test]
fn isolated_nodes_survive_every_format_that_can_state_them() {
    let network = sampled(1000, 1.3).1;
    assert!(network.graph.degrees().filter(|&degree| degree == 0).count() > 300);
    for (format, name) in every_name() {
        let bytes = written(&network, &name, |_| {});
        let back = read(&name, &bytes);
        assert_eq!(
            (back.node_count_stated, back.graph.nodes() == 1000),
            (format.states_node_count(), format.states_node_count()),
            "{name}"
        );
        let name = if format == Format::Bin { &name } else { "-" };
        assert!(
            read_with(name, &bytes, |options| options.node_count = Some(1000)).unwrap().graph
                == network.graph,
            "{name}"
        );
    }
}

#[test]
fn weights_directions_and_empty_graphs_survive() {
    let arcs =
        read_with("edges", "0 1\n1 0\n2 1\n0 3\n", |options| options.directed = true).unwrap();
    let (small, empty) = (sampled(60, 20.0).1, read("edges", "# Nodes: 0"));
    let weights = Some(EdgeWeights::parse("uniform:1,255", 1).unwrap());
    for (format, name) in every_name() {
        for (network, both_directions, weights) in [
            (&arcs, false, None),
            (&small, true, None),
            (&small, false, weights),
            (&empty, false, None),
        ] {
            let directed = network.graph.is_directed();
            let change = |style: &mut Style| {
                (style.both_directions, style.weights) = (both_directions, weights)
            };
            let mut style = Style::new(format);
            change(&mut style);
            if style.check(directed).is_ok() {
                let back = read_with(&name, written(network, &name, change), |options| {
                    (options.directed, options.node_count) = (directed, Some(network.graph.nodes()))
                });
                let back = back.unwrap_or_else(|error| panic!("{error}"));
                assert!(
                    back.graph == network.graph
                        && (back.set_aside.weights > 0) == weights.is_some(),
                    "{name}"
                );
                assert!(
                    !both_directions
                        || format.needs_whole_rows()
                        || back.set_aside.pairs.reverses == network.graph.edges()
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 400, failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_names_survive(names in prop::collection::hash_set("[ a1#%,;|\"'=@(<&\\\\\n\té.{*-]{0,3}[a1é\" ]", 2..7), star: bool) {
        let names: Vec<_> = names.into_iter().chain(["z".to_owned()]).collect();
        let cell = |node: usize| format!("<edge source=\"{}\" ", names[node].chars().map(|letter| format!("&#{};", u32::from(letter))).collect::<String>());
        let edges: String = (1..names.len()).map(|node| cell(node) + &cell(if star { 0 } else { node - 1 })[6..].replacen("source", "target", 1) + "/>").collect();
        let network = read("g", format!("<graphml><graph>{edges}</graph></graphml>"));
        for format in Format::writable().filter(|format| format.keeps_names()) {
            let name = format!("g.{format}");
            prop_assert_eq!(describe(&read(&name, written(&network, &name, |_| {}))), describe(&network), "{}", name);
        }
    }
}

#[test]
fn a_formula_stays_text() {
    let network = read("edges", "source,target\n=1+1,@ada\n-5,@SUM(A1)\n");
    assert_eq!(written(&network, "g.csv", |_| {}), b"source,target\n@ada,'=1+1\n'@SUM(A1),-5\n");
}

/// Each of 255 values is expected 784 times; a correct sampler fails with probability below 10⁻⁶.
#[test]
fn a_weight_is_uniform_and_belongs_to_its_pair() {
    let network = sampled(20_000, 20.0).1;
    let weights = |seed, both_directions| {
        let law = Some(EdgeWeights::parse("uniform:1,255", seed).unwrap());
        let text = written(&network, "g.el", |style| {
            (style.weights, style.both_directions) = (law, both_directions)
        });
        let row = |line: &str| {
            <[u32; 3]>::try_from(
                line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<_>>(),
            )
            .unwrap()
        };
        String::from_utf8(text)
            .unwrap()
            .lines()
            .map(row)
            .map(|[from, to, weight]| ((from, to), weight))
            .collect::<BTreeMap<_, _>>()
    };
    let (once, twice, other) = (weights(1, false), weights(1, true), weights(2, false));
    assert!(once.iter().all(
        |(&(from, to), weight)| twice[&(from, to)] == *weight && twice[&(to, from)] == *weight
    ));
    let expected = once.len() as f64 / 255.0;
    let is_plausible = |count: usize| (count as f64 - expected).abs() < 6.5 * expected.sqrt();
    let is_uniform = |change: fn(u32) -> u32| {
        (1..=255).all(|value| {
            is_plausible(once.values().filter(|&&weight| change(weight) == value).count())
        })
    };
    assert!(is_uniform(|weight| weight) && !is_uniform(|weight| weight.min(254)));
    assert!(is_plausible(once.iter().filter(|(pair, weight)| other[pair] == **weight).count()));
}

#[test]
fn a_sampled_file_is_the_same_on_any_threads_and_holds_the_graph() {
    let (folder, (model, network)) = (tempfile::tempdir().unwrap(), sampled(120_000, 20.0));
    for (format, name) in
        every_name().filter(|(format, _)| !matches!(format, Format::GraphMl | Format::Gml))
    {
        let path = folder.path().join(&name);
        let mut job = Job::new(&model, 1);
        job.output = GraphOutput::to(&path);
        let on_threads = |threads| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| job.run(&()))
                .unwrap();
            std::fs::read(&path).unwrap()
        };
        let bytes = on_threads(1);
        assert!(bytes == on_threads(3), "{name}");
        let ratio = bytes.len() as f64 / job.estimate().unwrap().file.0;
        assert!(
            (if format == Format::Parquet || name.contains(".g") || name.contains(".z") {
                0.7..2.0
            } else {
                0.95..1.05
            })
            .contains(&ratio),
            "{name}: {ratio}"
        );
        assert!(
            read_with(&name, bytes, |options| options.node_count = Some(120_000)).unwrap().graph
                == network.graph,
            "{name}"
        );
    }
}

#[test]
fn shards_read_as_one_graph_only_if_they_are_one() {
    let (folder, (model, network)) = (tempfile::tempdir().unwrap(), sampled(3000, 2.0));
    let path = |name: &str| folder.path().join(name);
    let write = |name: &str, seed, index| {
        let mut job = Job::new(&model, seed);
        (job.output, job.shard, job.command) = (
            GraphOutput::to(path(name)),
            Some(Shard::new(index, 3).unwrap()),
            format!("hgm sample --seed {seed}"),
        );
        job.run(&()).unwrap();
    };
    let read = |names: &[&str]| {
        io::read(&names.iter().map(|name| path(name)).collect::<Vec<_>>(), &ReadOptions::default())
            .map_err(|error| error.to_string())
    };
    for format in Format::writable().filter(|format| !format.needs_whole_rows()) {
        let pattern = format!("part-{{shard}}.{format}");
        (0..3).for_each(|index| write(&pattern, 1, index));
        assert!(read(&[&pattern]).unwrap().graph == network.graph, "{format}");
    }
    assert!(
        read(&["part-2.bin", "part-2.bin.json", "part-0.bin", "part-1.bin"]).unwrap().graph
            == network.graph
    );
    write("other.tsv", 2, 1);
    for _ in 0..2 {
        assert!(
            read(&["part-0.tsv", "part-2.tsv"]).unwrap_err().contains("shard 1 of 3 is missing")
        );
        assert!(
            read(&["part-0.tsv", "part-1.tsv", "part-1.tsv"])
                .unwrap_err()
                .contains("part-1.tsv: it repeats shard 1")
        );
        assert!(
            read(&["part-0.tsv", "other.tsv", "part-2.tsv"])
                .unwrap_err()
                .contains("other.tsv: it is not a shard of")
        );
        // The headers alone tell the same.
        ["part-0", "part-1", "part-2", "other"]
            .into_iter()
            .for_each(|name| drop(std::fs::remove_file(path(&format!("{name}.tsv.json")))));
    }
    std::fs::write(path("part-1.bin"), [0; 16]).unwrap();
    assert!(read(&["part-{shard}.bin"]).unwrap_err().contains("part-1.bin: it has 2 edges"));
}
