//! A look-alike has its original's degrees.

use hgm_core::law::Family;
use hgm_graphs::infer::{Degrees, Likeness, LookAlike};
use hgm_graphs::{Backend, Graph};

use crate::{datasets, sample};

fn likeness(graph: &Graph, is_complete: bool) -> [f64; 3] {
    figures(Likeness::of(graph, Degrees::of(graph, is_complete).unwrap().counts(), &()).unwrap())
}

fn figures(of: Likeness) -> [f64; 3] {
    [of.mean_degree, of.degree_sd, of.degree_p99]
}

fn are_within(share: f64, ours: [f64; 3], theirs: [f64; 3]) -> bool {
    ours.into_iter().zip(theirs).all(|(ours, theirs)| (ours / theirs - 1.0).abs() <= share)
}

fn look_alike(graph: &Graph, is_complete: bool, times: u32, family: Family) -> (LookAlike, Graph) {
    let like = LookAlike::of(
        &Degrees::of(graph, is_complete).unwrap(),
        times * graph.nodes(),
        family,
        &(),
    )
    .unwrap();
    let sampled = hgm_graphs::sample(&like.model, 1, Backend::Cpu).unwrap();
    (like, sampled)
}

#[test]
fn real_networks_a_hundred_times_larger_keep_their_degrees() {
    for name in ["CA-GrQc.txt", "polblogs.gml"] {
        let Some(folder) = datasets::folder("networks/formats") else { return };
        let graph = hgm_graphs::io::read(&[folder.join(name)], &Default::default()).unwrap().graph;
        for is_complete in [true, false] {
            let (like, sampled) = look_alike(&graph, is_complete, 100, Family::Empirical);
            let (ours, theirs) = (likeness(&sampled, is_complete), likeness(&graph, is_complete));
            assert!(are_within(0.05, ours, theirs), "{name}: {ours:?} against {theirs:?}");
            assert!(are_within(0.03, figures(like.likeness().unwrap()), ours));
            // It holds too for a program that reads only the edges.
            assert!(are_within(0.1, likeness(&sampled, false), likeness(&graph, false)));
        }
    }
}

#[test]
fn the_noise_in_degrees_is_not_added_twice() {
    // Most of this spread is noise: the degrees as weights would give a third more.
    let graph = sample(20_000, 20.0, 1100.0, 1);
    for family in
        [Family::Empirical, Family::Beta, Family::Uniform, Family::Gamma, Family::LogNormal]
    {
        let (ours, theirs) =
            (likeness(&look_alike(&graph, true, 10, family).1, true), likeness(&graph, true));
        assert!(
            are_within(0.02, [ours[0], ours[1], 1.0], [theirs[0], theirs[1], 1.0]),
            "{family}: {ours:?} against {theirs:?}"
        );
    }
}

#[test]
fn hubs_keep_their_degrees_where_products_are_clipped() {
    let model = hgm_graphs::Hierarchical::with_law(
        5000,
        "pareto:2.1,0.01".parse::<hgm_core::Law>().unwrap(),
    );
    let graph = hgm_graphs::sample(&model, 1, Backend::Cpu).unwrap();
    let like =
        LookAlike::of(&Degrees::of(&graph, true).unwrap(), 5000, Family::Empirical, &()).unwrap();
    assert!(are_within(0.05, figures(like.likeness().unwrap()), likeness(&graph, true)));
}

#[test]
fn a_dense_network_keeps_its_spread_at_any_size() {
    let graph = sample(600, 100.0, 30.0, 1);
    for nodes in [600, 1200] {
        let like =
            LookAlike::of(&Degrees::of(&graph, true).unwrap(), nodes, Family::Empirical, &())
                .unwrap();
        assert!(
            are_within(0.05, figures(like.likeness().unwrap()), likeness(&graph, true)),
            "{nodes}"
        );
    }
}
