//! Other people's networks, which the repository does not hold.

use std::io::Write;
use std::path::PathBuf;

/// A folder under `HGM_DATASETS`. If that is unset, reports that the test was skipped.
pub fn folder(name: &str) -> Option<PathBuf> {
    let root = std::env::var_os("HGM_DATASETS");
    if root.is_none() {
        let notice = format!(
            "skipped {}: HGM_DATASETS is not set\n",
            std::thread::current().name().unwrap_or("a test")
        );
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    root.map(|root| PathBuf::from(root).join(name))
}
