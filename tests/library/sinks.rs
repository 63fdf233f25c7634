//! The CSR, and what happens when a sink fails or the caller cancels.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hgm_core::sink::{Csr, Discard};
use hgm_core::{Error, Graph, Hierarchical, Model, Monitor, Plan, Rows, Sampler, Sink, Weights};
use hgm_graphs::{Backend, Cpu};
use proptest::prelude::*;

use crate::cases::{self, any_case, config};

proptest! {
    #![proptest_config(config(150))]

    /// The expected edge count only chooses how the graph is stored on the way.
    #[test]
    fn the_csr_is_symmetric_and_sorted(case in any_case(), expected_bits in 0..30, task_bits in 4..16u32) {
        let (plan, cpu) = (case.plan(), Cpu::new().with_task_size(1 << task_bits));
        let edges = cases::edges(&cpu, &plan, plan.rows());
        let mut rows = vec![Vec::new(); plan.nodes() as usize];
        for &(i, j) in &edges {
            rows[i as usize].push(j);
            rows[j as usize].push(i);
        }
        let sink = Csr::new(plan.nodes(), f64::from(1 << expected_bits)).unwrap();
        prop_assert_eq!(cpu.sample(&plan, plan.rows(), &sink, &()).unwrap(), edges.len() as u64);
        let graph = sink.finish(&()).unwrap();
        prop_assert!(plan.rows().map(|node| graph.neighbours(node)).eq(&rows));
        prop_assert!(graph.pairs().eq(edges) && rows.iter().all(|row| row.is_sorted_by(|a, b| a < b)));
    }
}

#[test]
fn a_large_csr_is_its_own_transpose_and_reaches_sprs_without_a_copy() {
    let model = Hierarchical::with_mean_degree(300_000, 0.5, 20.0).unwrap();
    let graph = hgm_graphs::sample(&model, 1, Backend::Auto).unwrap();
    let plan = model.plan(1, &()).unwrap();
    assert!(graph.pairs().eq(cases::edges(&Cpu::new(), &plan, plan.rows())));
    let addresses = (graph.csr().0.as_ptr(), graph.csr().1.as_ptr());
    let matrix: sprs::CsStructureI<u32, u64> = graph.into_sprs();
    assert_eq!(addresses, (matrix.indptr().raw_storage().as_ptr(), matrix.indices().as_ptr()));
    assert!(matrix.transpose_view().to_csr() == matrix);
}

/// These rows are longer than the dense kernel's span, and the matrix takes several tasks.
#[test]
fn a_large_dense_csr_is_its_own_transpose() {
    let plan = cases::beta(13_000, 2.0, 8.0, 1);
    let graph = Cpu::new().graph(&plan, &()).unwrap();
    assert!(graph.pairs().eq(cases::edges(&Cpu::new(), &plan, plan.rows())));
    let matrix = graph.into_sprs();
    assert!(matrix.transpose_view().to_csr() == matrix);
}

#[test]
fn a_graph_too_large_for_memory_is_refused() {
    let error =
        hgm_graphs::sample(&Hierarchical::new(10_000_000, 2.0, 5.0).unwrap(), 1, Backend::Auto)
            .unwrap_err();
    assert!(error.to_string().contains("4.08e12 edges needs 38.9 TB of memory"), "{error}");
}

/// Fails, panics or cancels on its fifth call.
struct Fifth(AtomicUsize, bool);

impl Sink for Fifth {
    fn accept(&self, _: Rows<'_>, bytes: &mut Vec<u8>) -> hgm_core::Result<()> {
        *bytes = vec![0];
        Ok(())
    }

    fn commit(&self, _: &[u8]) -> hgm_core::Result<()> {
        if self.is_cancelled() {
            assert!(!self.1, "a sink's own bug");
            return Err(std::io::Error::other("full").into());
        }
        Ok(())
    }
}

impl Monitor for Fifth {
    fn is_cancelled(&self) -> bool {
        self.0.fetch_add(1, Relaxed) == 4
    }
}

#[test]
fn a_failure_stops_every_thread() {
    let (plan, cpu) = (cases::beta(5000, 2.0, 5.0, 1), Cpu::new().with_task_size(100));
    rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap().install(|| {
        let sink = Fifth(0.into(), false);
        assert_eq!(cpu.sample(&plan, plan.rows(), &sink, &()).unwrap_err().to_string(), "full");
        assert_eq!(sink.0.into_inner(), 5);
        assert!(matches!(
            cpu.sample(&plan, plan.rows(), &Discard, &Fifth(0.into(), false)),
            Err(Error::Cancelled)
        ));
        assert!(
            std::panic::catch_unwind(|| cpu.sample(
                &plan,
                plan.rows(),
                &Fifth(0.into(), true),
                &()
            ))
            .is_err()
        );
    });
    assert!(matches!(cpu.count(&plan, 0..5001, &()), Err(Error::Parameter { name: "rows", .. })));
}

/// Cancels from one of its checks on.
struct Later(usize, AtomicUsize);

impl Monitor for Later {
    fn is_cancelled(&self) -> bool {
        self.1.fetch_add(1, Relaxed) >= self.0
    }
}

/// Asserts that `work` asks its monitor at least `least` times, and heeds it wherever it says stop.
fn assert_cancels<T>(least: usize, work: impl Fn(&dyn Monitor) -> hgm_core::Result<T>) {
    let never = Later(usize::MAX, 0.into());
    work(&never).unwrap();
    let checks = never.1.into_inner();
    assert!(checks >= least, "{checks} checks");
    for from in [0, 1, 2, 3, 4].map(|fifths| checks * fifths / 5) {
        assert!(
            matches!(work(&Later(from, 0.into())), Err(Error::Cancelled)),
            "{from} of {checks}"
        );
    }
}

#[test]
fn every_long_phase_can_be_cancelled() {
    let model = Hierarchical::with_mean_degree(500_000, 2.0, 4.0).unwrap();
    assert_cancels(30, |monitor| model.law().draw(500_000, 1, monitor));
    let hubs = Weights::new(cases::pareto(500_000, 2.1, 0.001, 1)).unwrap();
    assert_cancels(60, |monitor| Plan::new(hubs.clone(), 1, monitor));
    for plan in [model.plan(1, &()).unwrap(), cases::beta(3000, 2.0, 5.0, 1)] {
        assert_cancels(20, |monitor| {
            let sink = Csr::new(plan.nodes(), plan.work(&plan.rows()).edges)?;
            Cpu::new().sample(&plan, plan.rows(), &sink, &())?;
            sink.finish(monitor)
        });
    }
    let pairs: Vec<_> = (0..500_000).map(|node| [node, node * 7 % 500_000]).collect();
    for directed in [false, true] {
        assert_cancels(30, |monitor| {
            Graph::from_pairs_with_monitor(500_000, vec![pairs.clone()], directed, monitor)
        });
    }
}
