//! Bad input gets a message that names its cause, and changes nothing.

use crate::Folder;

#[test]
fn a_bad_value_names_its_flag_and_range() {
    let folder = Folder::new();
    for bad in ["0", "-1", "-1e-3", "NaN", "inf", "1e300"] {
        folder.refuses(
            &format!("sample -n 10 --alpha {bad} --beta 1 -o g.tsv"),
            2,
            &["--alpha", "1e-12 to 1e18"],
        );
        folder.refuses(
            &format!("sample -n 10 --alpha {bad} --mean-degree 1"),
            2,
            &["--alpha", "1e-12 to 1e18"],
        );
        folder.refuses(
            &format!("sample -n 10 --alpha 1 --beta {bad}"),
            2,
            &["--beta", "1e-12 to 1e18"],
        );
        folder.refuses(
            &format!("sample -n 10 --alpha 1 --mean-degree {bad}"),
            2,
            &["--mean-degree", "above 0 and below 9"],
        );
    }
    for bad in ["-5", "1.5", "5e9", "many"] {
        folder.refuses(
            &format!("sample -n {bad} --alpha 1 --beta 1"),
            2,
            &["--nodes", "0 to 4294967295"],
        );
    }
    for (flags, words) in [
        ("--mean-degree 9", &["--mean-degree", "below 9"][..]),
        ("--mean-degree 1e-60", &["--mean-degree", "1e18"]),
        ("", &["--beta", "--mean-degree"]),
        ("--beta 1 --mean-degree 2", &["--beta", "--mean-degree"]),
        ("--beta 1 --threads 0", &["--threads", "1 to 4096"]),
        ("--beta 1 --seed -1", &["--seed"]),
        ("--beta 1 --backend tpu", &["--backend", "gpu"]),
        ("--beta 1 --shard 0/2", &["--seed"]),
        ("--beta 1 --seed 1 --shard 2/2", &["--shard", "0 to N - 1"]),
        ("--beta 1 --seed 1 --shard 0/2 --degrees-out d.txt", &["--degrees-out", "shard"]),
        ("--beta 1 -o g.xyz", &["--format", ".xyz", "tsv"]),
        ("--beta 1 --format bin", &["--format", "-o"]),
        ("--beta 1 -o g.tsv --theta-out ./g.tsv", &["--theta-out", "no other output"]),
    ] {
        folder.refuses(&format!("sample -n 10 --alpha 1 {flags}"), 2, words);
    }
    let mut ranks =
        folder.command("sample -n 10 --alpha 1 --beta 1 --seed 1 --shard auto -o g.tsv");
    crate::assert_refused(ranks.env("PMI_RANK", "0").env("PMI_SIZE", "2"), 2, &["{shard}"]);
    assert!(folder.names().is_empty());
}

#[test]
fn a_bad_file_is_named_with_its_line() {
    let folder = Folder::new();
    for bad in ["-0.1", "NaN", "1e39", "0,5", "1 2"] {
        folder.write("theta.txt", format!("0.5\n\n{bad}\n"));
        folder.refuses("sample --theta theta.txt", 1, &["theta.txt, line 3", bad, "from 0 to"]);
    }
    folder.refuses("sample --theta missing.txt", 1, &["could not read missing.txt"]);
    folder.refuses(
        "sample -n 9 --alpha 1 --beta 1 -o missing/g.tsv",
        1,
        &["could not write missing/g.tsv"],
    );
    folder.refuses("sample -n 9 --alpha 1 --beta 1 -o .", 1, &["folder"]);
}

#[test]
fn a_job_too_large_for_the_disk_is_refused_with_its_size() {
    let folder = Folder::new();
    folder.write("graph.tsv", "old");
    folder.refuses(
        "sample -n 1e9 --alpha 2 --beta 5 -o graph.tsv",
        1,
        &["4.08e16 edges", "807 PB of disk space"],
    );
    assert_eq!(folder.read("graph.tsv"), "old");
}
