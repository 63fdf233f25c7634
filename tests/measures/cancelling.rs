//! Long work stops soon after its monitor says so.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hgm_analysis::{Components, Cycles, Embedding, Stats, diameter};
use hgm_core::law::Family;
use hgm_core::{Error, Hierarchical, Model, Monitor, Result, Sampler};
use hgm_infer::communities::{Communities, Method};
use hgm_infer::{BlockFit, BlockKind, Check, Comparison, Degrees, Em, Fit, Likeness};

/// Cancels at its second look, and counts the looks.
#[derive(Default)]
struct Impatient(AtomicU32);

impl Monitor for Impatient {
    fn is_cancelled(&self) -> bool {
        self.0.fetch_add(1, Relaxed) > 0
    }
}

#[test]
fn work_that_has_begun_is_cancelled() {
    let plan = Hierarchical::new(10_000, 2.0, 70.0).unwrap().plan(1, &()).unwrap();
    let graph = &hgm_cpu::Cpu::new().graph(&plan, &()).unwrap();
    let degrees = || Degrees::of(graph, true).unwrap();
    let fit = &Fit::of(degrees(), &()).unwrap();
    let stops = |name: &str, work: &dyn Fn(&dyn Monitor) -> Result<()>| {
        assert!(matches!(work(&Impatient::default()), Err(Error::Cancelled)), "{name}");
    };
    stops("stats", &|monitor| Stats::of(graph, monitor).map(drop));
    stops("components", &|monitor| Components::of(graph, monitor).map(drop));
    stops("cycles", &|monitor| Cycles::of(graph, monitor).map(drop));
    stops("diameter", &|monitor| diameter(graph, monitor).map(drop));
    stops("embedding", &|monitor| Embedding::of(graph, 2, None, monitor).map(drop));
    stops("communities", &|monitor| {
        Communities::find(graph, None, Method::Spectral, 1, monitor).map(drop)
    });
    stops("fit", &|monitor| Fit::of_family(degrees(), Family::Gamma, None, monitor).map(drop));
    stops("misfits", &|monitor| fit.misfits(Some(graph), monitor).map(drop));
    stops("likeness", &|monitor| Likeness::of(graph, degrees().counts(), monitor).map(drop));
    stops("comparison", &|monitor| Comparison::of(fit, fit, monitor).map(drop));
    stops("EM", &|monitor| Em::run(graph, fit, monitor).map(drop));
    stops("check", &|monitor| Check::run(graph, fit, None, 1, monitor).map(drop));
    stops("blocks", &|monitor| {
        BlockFit::of(graph, vec![0; 10_000], BlockKind::Additive, monitor).map(drop)
    });
}
