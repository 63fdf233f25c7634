//! A write that fails or is interrupted leaves the old file whole, and no partial one.

use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::{Folder, assert_refused, text};

const JOB: &str = "sample -n 2e5 --alpha 2 --mean-degree 16 --seed 1";

#[test]
fn a_signal_leaves_the_old_file() {
    let signals: &[&str] =
        if cfg!(target_os = "linux") { &["-INT", "-TERM", "-KILL"] } else { &["-INT", "-TERM"] };
    for signal in signals {
        let folder = Folder::new();
        folder.write("g.tsv", "old");
        // The edges are written by the time θ starts, and θ then waits on the full pipe.
        let mut child = folder
            .command(&format!("{JOB} -o g.tsv --theta-out -"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill {signal} {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        assert!(!child.wait().unwrap().success());
        assert_eq!(
            (folder.names(), folder.read("g.tsv")),
            (vec!["g.tsv".to_owned()], "old".to_owned())
        );
    }
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("g.tsv", "old");
    let script =
        format!("trap '' XFSZ; ulimit -f 2000; exec \"$0\" {JOB} -o g.tsv --degrees-out d.txt");
    let mut limited = Command::new("sh");
    limited.current_dir(folder.path(".")).args(["-c", &script, env!("CARGO_BIN_EXE_hgm")]);
    assert_refused(&mut limited, 1, &["could not write", "g.tsv", "too large"]);
    assert_eq!(
        (folder.names(), folder.read("g.tsv")),
        (vec!["g.tsv".to_owned()], "old".to_owned())
    );
}

#[test]
fn a_closed_pipe_ends_the_program_silently() {
    let folder = Folder::new();
    let mut child = folder
        .command(&format!("{JOB} -o -"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 1000]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), String::new()));
}

#[test]
fn links_modes_and_devices_survive() {
    let folder = Folder::new();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode();
    folder.write("plain", "");
    std::os::unix::fs::symlink("real.tsv", folder.path("link.tsv")).unwrap();
    folder.run(
        "sample -n 50 --alpha 1 --beta 1 -o link.tsv --theta-out /dev/null --degrees-out /dev/null",
    );
    assert_eq!(mode("real.tsv"), mode("plain"));

    fs::set_permissions(folder.path("real.tsv"), fs::Permissions::from_mode(0o600)).unwrap();
    folder.run("sample -n 60 --alpha 1 --beta 1 -o link.tsv");
    assert!(
        folder.path("link.tsv").is_symlink() && folder.read("real.tsv").starts_with("# Nodes: 60")
    );
    assert_eq!(mode("real.tsv") & 0o777, 0o600);
    assert!(!fs::metadata("/dev/null").unwrap().is_file());
}
