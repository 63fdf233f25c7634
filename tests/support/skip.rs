//! How tests that need a GPU say that they did not run.

use std::io::Write;

/// Reports a skipped test. It bypasses the harness, which hides what passing tests print.
pub fn say(reason: &str) {
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    std::io::stderr().write_all(format!("skipped {test}: {reason}\n").as_bytes()).unwrap();
}

/// Passes `gpu` on. If there is none, reports a skip, or fails if `HGM_REQUIRE_GPU` is set.
pub fn unless_gpu<T>(gpu: Option<T>) -> Option<T> {
    if gpu.is_none() {
        assert!(
            std::env::var_os("HGM_REQUIRE_GPU").is_none(),
            "HGM_REQUIRE_GPU is set, but there is no adapter"
        );
        say("no GPU adapter");
    }
    gpu
}
