//! The exact theory.

use hgm_graphs::Hierarchical;
use hgm_graphs::analysis::{Mixing, Stats, four_cycles};
use hgm_graphs::theory::{DegreeLaw, Theory};

use crate::{rows, sample};

#[test]
fn the_degree_law_matches_the_reference_tails_included() {
    let table: Vec<Vec<f64>> = rows(include_str!("degree_pmf.tsv"))
        .map(|row| row.iter().map(|cell| cell.parse().unwrap()).collect())
        .collect();
    assert_eq!(table.len(), 151);
    for group in table.chunk_by(|a, b| a[..3] == b[..3]) {
        let model = Hierarchical::new(group[0][0] as u32, group[0][1], group[0][2]).unwrap();
        let law = DegreeLaw::of_up_to(&model, group.iter().map(|row| row[3] as u32).max().unwrap())
            .unwrap();
        group.iter().for_each(|row| {
            assert!((law.ln_pmf(row[3] as u32) / row[5] - 1.0).abs() < 1e-10, "{row:?}")
        });
        drop(law);
        let (pmf, theory) =
            (DegreeLaw::of(&model).unwrap().into_pmf().unwrap(), Theory::of(&model).unwrap());
        for row in group {
            let ours = pmf.get(row[3] as usize).copied().unwrap_or(0.0);
            assert!((ours - row[4]).abs() <= 1e-10 * row[4] + 1e-304, "{row:?}: {ours:e}");
            assert!(
                row[3] > 0.0
                    || (theory.isolated_nodes / row[0] - row[4]).abs() <= 1e-10 * row[4] + 1e-304,
                "{row:?}: {theory:?}"
            );
        }
        let moment = |power| {
            pmf.iter()
                .zip(0..)
                .map(|(chance, degree)| {
                    chance * (f64::from(degree) - theory.mean_degree).powi(power)
                })
                .sum::<f64>()
        };
        assert!(
            moment(1).abs() < 1e-8 * theory.mean_degree
                && (moment(2) / theory.degree_variance - 1.0).abs() < 1e-8,
            "{model:?}"
        );
    }
}

/// Each mean is within five standard errors, which fails once in 10⁶; a 6% bias is caught.
#[test]
fn expected_counts_match_sampled_graphs() {
    let theory = Theory::of(&Hierarchical::new(12, 1.5, 1.5).unwrap()).unwrap();
    let counts = (0..100_000).map(|seed| {
        let graph = sample(12, 1.5, 1.5, seed);
        let stats = Stats::of(&graph, &()).unwrap();
        [
            stats.edges,
            stats.wedges,
            stats.triangles,
            four_cycles(&graph, &()).unwrap() as u64,
            stats.degrees.isolated().into(),
        ]
        .map(|count| count as f64)
    });
    let counts: Vec<_> = rayon::scope(|_| counts.collect());
    for (index, expected) in
        [theory.edges, theory.wedges, theory.triangles, theory.four_cycles, theory.isolated_nodes]
            .into_iter()
            .enumerate()
    {
        let mean = counts.iter().map(|row| row[index]).sum::<f64>() / 1e5;
        let error =
            (counts.iter().map(|row| (row[index] - mean).powi(2)).sum::<f64>()).sqrt() / 1e5;
        assert!(
            (mean - expected).abs() < 5.0 * error && (mean - 1.06 * expected).abs() > 5.0 * error,
            "{index}: {mean} {expected}"
        );
    }
}

#[test]
fn assortativity_matches_networkx_on_the_karate_club() {
    let Some(graph) = crate::paper_network("Karate") else { return };
    assert!(
        (Mixing::of(&graph).unwrap().assortativity.unwrap() + 0.475_613_097_684_614).abs() < 1e-12
    );
    assert_eq!(four_cycles(&graph, &()).unwrap(), 154);
}
