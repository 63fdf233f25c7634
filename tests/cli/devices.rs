//! The GPU through the command line.

use crate::{Folder, assert_refused, skip, text};

#[test]
fn the_gpu_writes_the_same_bytes_and_is_named() {
    let folder = Folder::new();
    let Some(adapter) = skip::unless_gpu(folder.json("devices")["adapters"].get(0).cloned()) else {
        return;
    };
    for job in [
        "sample -n 1e5 --alpha 2 --mean-degree 16 --seed 1",
        "sample -n 3000 --alpha 2 --beta 5 --seed 1",
    ] {
        folder.run(&format!("{job} -o cpu.tsv --backend cpu --degrees-out cpu.txt"));
        let summary = text(&folder.run(&format!("{job} -o gpu.tsv --backend gpu")).stdout);
        assert!(summary.contains(adapter["name"].as_str().unwrap()), "{summary}");
        assert_eq!(
            folder.json(&format!("{job} --degrees-out gpu.txt --backend gpu"))["backend"],
            "gpu"
        );
        assert!(
            folder.read("gpu.tsv") == folder.read("cpu.tsv")
                && folder.read("gpu.txt") == folder.read("cpu.txt")
        );
    }
}

#[test]
fn a_missing_driver_is_an_error_only_for_the_gpu() {
    let folder = Folder::new();
    let without_drivers = |arguments| {
        let mut command = folder.command(arguments);
        command.env("WGPU_BACKEND", "none");
        command
    };
    assert_refused(
        &mut without_drivers("sample -n 9 --alpha 1 --beta 1 --backend gpu -o g.tsv"),
        1,
        &["no adapter"],
    );
    assert!(folder.names().is_empty());
    assert!(text(&without_drivers("devices").output().unwrap().stdout).contains("No GPU adapter"));
}

#[test]
fn bench_compares_every_backend() {
    let bench = Folder::new().json("bench -n 2000 --dense-nodes 2000");
    let results = bench["results"].as_array().unwrap();
    assert!(
        bench["equal"] == true && results.len() >= 8 * bench["backends"].as_array().unwrap().len()
    );
    let Some(gpu) = skip::unless_gpu(
        results.iter().find(|run| run["backend"] == "gpu" && run["output"] == "delivered"),
    ) else {
        return;
    };
    assert!(
        gpu["transfer_seconds"].as_f64().unwrap() > 0.0
            && bench["backends"][1]["start_up_seconds"].as_f64().unwrap() > 0.0
    );
    let same_checksum = results.iter().filter(|run| run["checksum"] == gpu["checksum"]);
    assert!(
        same_checksum
            .map(|run| &run["case"])
            .eq(vec![&gpu["case"]; bench["backends"].as_array().unwrap().len()])
    );
}
