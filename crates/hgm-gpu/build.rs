//! Finds the shaders: through the link that a package follows, or in the workspace where a
//! checkout has no links.

use std::path::PathBuf;

fn main() {
    let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").expect("set by cargo"));
    let folder = if root.join("shaders").is_dir() { "shaders" } else { "../../shaders" };
    println!("cargo::rustc-env=HGM_SHADERS={folder}");
    println!("cargo::rerun-if-changed=build.rs");
}
