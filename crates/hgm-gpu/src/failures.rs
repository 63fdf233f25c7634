//! Every way that a device can fail must end in an error.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hgm_core::sink::Discard;
use hgm_core::{Hierarchical, Model, Monitor, Plan, Sampler};

use crate::{Gpu, Settings, adapters};

#[path = "../../../tests/support/skip.rs"]
mod skip;

fn open(settings: Settings) -> Option<Gpu> {
    skip::unless_gpu(adapters().into_iter().next())
        .map(|adapter| Gpu::open(adapter, settings).unwrap())
}

fn plan() -> Plan {
    Hierarchical::new(3000, 2.0, 10.0).unwrap().plan(1, &()).unwrap()
}

fn assert_fails(gpu: &Gpu, monitor: &dyn Monitor, cause: &str) {
    let plan = plan();
    let errors = [
        gpu.sample(&plan, plan.rows(), &Discard, monitor).unwrap_err(),
        gpu.count(&plan, plan.rows(), monitor).unwrap_err(),
        gpu.degrees(&plan, monitor).unwrap_err(),
    ];
    for error in errors {
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_device_lost_in_mid_run_is_an_error() {
    /// Destroys the device when asked about the second batch, while the first is running.
    struct Destroy(wgpu::Device, AtomicBool);
    impl Monitor for Destroy {
        fn is_cancelled(&self) -> bool {
            if self.1.swap(true, Relaxed) {
                self.0.destroy();
            }
            false
        }
    }
    let Some(gpu) = open(Settings { batch_edges: 10_000, ..Settings::default() }) else { return };
    let monitor = Destroy(gpu.engine.lock().unwrap().device.handle.clone(), false.into());
    assert_fails(&gpu, &monitor, "lost");
}

#[test]
fn a_truncated_loop_is_an_error() {
    let Some(gpu) = open(Settings::default()) else { return };
    if !gpu.adapter().name.contains("llvmpipe") {
        return skip::say("only lavapipe truncates loops");
    }
    gpu.engine.lock().unwrap().device.guard_rounds = 70_000;
    assert_fails(&gpu, &(), "cut a shader loop short");
}

#[test]
fn a_refused_allocation_is_an_error() {
    let Some(gpu) = open(Settings::default()) else { return };
    let error =
        gpu.engine.lock().unwrap().device.buffer(1 << 50, wgpu::BufferUsages::STORAGE).unwrap_err();
    assert!(error.to_string().contains("could not allocate 1.1 PB"), "{error}");
}

#[test]
fn tables_that_cannot_be_bound_are_an_error() {
    let Some(gpu) = open(Settings { binding_bytes: 1 << 10, ..Settings::default() }) else {
        return;
    };
    let plan = Hierarchical::new(100_000, 2.0, 500.0).unwrap().plan(1, &()).unwrap();
    let error = gpu.count(&plan, plan.rows(), &()).unwrap_err();
    assert!(error.to_string().contains("can bind only"), "{error}");
}

#[test]
fn a_cancelled_run_leaves_the_device_usable() {
    struct StopEarly(AtomicBool);
    impl Monitor for StopEarly {
        fn advance(&self, _: f64) {
            self.0.store(true, Relaxed);
        }
        fn is_cancelled(&self) -> bool {
            self.0.load(Relaxed)
        }
    }
    let Some(gpu) = open(Settings { batch_edges: 10_000, ..Settings::default() }) else { return };
    let (plan, monitor) = (plan(), StopEarly(AtomicBool::new(false)));
    assert_fails(&gpu, &monitor, "cancelled");
    assert_eq!(gpu.graph(&plan, &()).unwrap(), hgm_core::Reference.graph(&plan, &()).unwrap());
}
