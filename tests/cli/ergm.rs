//! `hgm ergm`.

use serde_json::Value;

use crate::{Folder, text};

const GWESP: &str = "--terms edges+gwesp(0.25,fixed=TRUE)";

/// A folder with the karate club, and a table that puts its nodes in two groups.
fn with_karate() -> Folder {
    let folder = Folder::new();
    folder.write("karate.tsv", include_str!("../ergm/karate.tsv"));
    let rows = (0..34).map(|node| format!("{node},{}\n", if node < 17 { "<a>" } else { "b" }));
    folder.write("nodes.csv", "id,half\n".to_owned() + &rows.collect::<String>());
    folder
}

fn column(report: &Value, key: &str) -> Vec<f64> {
    report["terms"].as_array().unwrap().iter().map(|term| term[key].as_f64().unwrap()).collect()
}

#[test]
fn a_fit_reports_its_errors_and_draws_its_checks() {
    let folder = with_karate();
    let command =
        format!("ergm fit karate.tsv --nodes nodes.csv {GWESP}+nodematch('half',diff=T) --seed 1");
    let fit = folder.json(&format!("{command} --plot fit.svg"));
    assert_eq!(fit["terms"][2]["name"], "nodematch.half.<a>");
    let errors = column(&fit, "standard_error").into_iter().zip(column(&fit, "monte_carlo_error"));
    assert!(errors.into_iter().all(|(error, noise)| noise > 0.0 && noise < 0.04 * error));
    assert!(fit["r_hat"].as_f64() < Some(1.05) && fit["effective_size"].as_f64() > Some(500.0));
    let value = |key: &str| fit[key].as_f64().unwrap();
    assert!((value("aic") - 8.0 + 2.0 * value("log_likelihood")).abs() < 1e-9);
    assert_eq!((&fit["stable"], &fit["projective"]), (&true.into(), &false.into()));
    assert_eq!(fit["goodness"]["distance"][0]["observed"], 78.0);
    let svg = folder.read("fit.svg");
    assert!(
        ["degree", "shared partners", "distance", "half.&lt;a&gt;"]
            .iter()
            .all(|word| svg.contains(word))
    );

    let printed = text(&folder.run(&format!("{command} --threads 1")).stdout);
    assert_eq!(printed, text(&folder.run(&format!("{command} --threads 3")).stdout));
    assert!(printed.contains("R-hat") && printed.contains("Not projective: gwesp"), "{printed}");
}

#[test]
fn no_answer_is_printed_without_a_converged_fit() {
    let folder = with_karate();
    folder.write(
        "cycle.tsv",
        (0..10).map(|node| format!("{node}\t{}\n", (node + 1) % 10)).collect::<String>(),
    );
    folder.refuses("ergm fit karate.tsv --terms edges+triangle --seed 1", 1, &["degenerate"]);
    folder.refuses(
        "ergm fit cycle.tsv --terms edges+triangle --json",
        1,
        &["no finite estimate exists"],
    );
    folder.refuses(
        &format!("ergm fit karate.tsv {GWESP} --max-proposals 5e4"),
        1,
        &["did not converge"],
    );
    folder.refuses(
        "ergm fit karate.tsv --terms edges+trangle",
        2,
        &["trangle", "triangle", "gwesp"],
    );
    folder.refuses(
        "ergm fit karate.tsv --nodes nodes.csv --terms nodematch('Half')",
        2,
        &["have: half"],
    );
    folder.refuses(
        "ergm fit karate.tsv --nodes nodes.csv --terms edges --within half",
        1,
        &["from 17 to 0"],
    );
    folder.refuses("ergm fit karate.tsv", 2, &["--terms"]);
}

#[test]
fn a_fit_is_sampled_and_says_when_it_does_not_carry_over() {
    let folder = with_karate();
    folder.write(
        "fit.json",
        folder.run(&format!("ergm fit karate.tsv {GWESP} --seed 1 --json")).stdout,
    );
    let same = folder.json("ergm sample --fit fit.json --count 400 --seed 1");
    // The mean of 400 graphs varies by about 0.6 edges.
    assert!((column(&same, "mean")[0] - 78.0).abs() < 3.0 && same["transfer"].is_null());
    for source in ["--fit fit.json".to_owned(), format!("--like karate.tsv {GWESP}")] {
        let said = text(&folder.run(&format!("ergm sample {source} -n 60 --seed 1")).stderr);
        assert!(said.contains("fitted on 34 nodes and don't carry over to 60"), "{said}");
    }
    folder.refuses("ergm sample --fit nodes.csv", 1, &["nodes.csv: it is not"]);
}

#[test]
fn graphs_are_written_with_their_names_and_within_their_restriction() {
    let folder = Folder::new();
    folder.write("people.csv", "name,side\nAda,x\nBo,x\nCy,y\nDi,y\n");
    folder.write("never.csv", "source,target\nDi,Ada\n");
    let model = "ergm sample --nodes people.csv --terms edges --coefficients 30 --between side";
    folder.run(&format!("{model} --forbidden never.csv --count 2 -o g{{draw}}.csv --no-header"));
    assert_eq!(folder.read("g1.csv"), "Cy,Ada\nCy,Bo\nDi,Bo\n");
    assert_eq!(folder.json(&format!("{model} --allowed never.csv"))["edges"], 1);
    folder.refuses(&format!("{model} --count 2 -o g.csv"), 2, &["{draw}"]);
    folder.refuses(&format!("{model} -o people.csv"), 2, &["not being read"]);
    folder.refuses(&format!("{model} -n 5"), 2, &["-n is 5"]);
    folder.refuses(
        "ergm sample -n 9 --terms edges+triangle --coefficients -1",
        2,
        &["edges and triangle"],
    );
    folder.refuses("ergm sample -n 1e7 --terms edges --coefficients 0", 1, &["memory"]);
}

#[test]
fn p1_and_p2_are_sampled_and_fitted() {
    let folder = Folder::new();
    folder.run("ergm sample --model p2 -n 30 --coefficients -1.5,1,0.5,0.5,0 --seed 1 -o arcs.tsv");
    for (model, method, width) in [("p1", "exact", 60), ("p2", "laplace", 5)] {
        let fit = folder.json(&format!("ergm fit arcs.tsv --model {model}"));
        assert_eq!(
            (fit["method"].as_str(), fit["terms"].as_array().unwrap().len()),
            (Some(method), width)
        );
        folder.write("fit.json", fit.to_string());
        let drawn = folder.json("ergm sample --fit fit.json --count 200 --seed 1");
        assert!(
            (drawn["edges"].as_f64().unwrap() / fit["edges"].as_f64().unwrap() - 1.0).abs() < 0.1
        );
    }
    folder.write("named.txt", "a b\nb c\nc a\nb a\nd a\nc d\n");
    let named = folder.json("ergm fit named.txt --directed --terms edges+sender");
    assert!(named["terms"][1]["name"] == "sender2" && named["terms"][1]["node"] == "b");
    folder.write("gaps.csv", ",a,b,c\na,0,1,NA\nb,0,0,1\nc,1,0,0\n");
    folder.refuses("ergm fit gaps.csv --directed --terms edges", 1, &["1 missing"]);
    folder.write("effects.csv", "node,sender,receiver\n0,60,0\n1,0,0\n2,0,0\n");
    let arcs = folder
        .run("ergm sample --model p1 --nodes effects.csv --coefficients -30,0 -o - --no-header");
    assert_eq!(text(&arcs.stdout), "0\t1\n0\t2\n");
}
