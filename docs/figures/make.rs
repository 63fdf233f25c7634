//! Regenerates the figures of Specht and Shen's paper in `docs/figures`.
//!
//! `cargo run --release --example paper_figures [FOLDER]` also prints Table 1, given a folder
//! with the paper's networks as `Karate.mtx` and so on.

use std::path::Path;

use hgm_graphs::analysis::DegreeCounts;
use hgm_graphs::infer::{Degrees, Em, Fit, Study};
use hgm_graphs::law::{Family, Shape};
use hgm_graphs::plot::{Figure, Mark, Panel};
use hgm_graphs::theory::DegreeLaw;
use hgm_graphs::{Backend, Hierarchical, Result, figures, io};

const LAWS: [(f64, f64); 3] = [(3.0, 1.0), (3.0, 3.0), (1.0, 5.0)];

fn save(name: &str, svg: &str) -> Result<()> {
    hgm_graphs::write_file(
        &Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/figures")).join(name),
        svg.as_bytes(),
    )
}

fn save_row(name: &str, panels: Vec<Panel>) -> Result<()> {
    save(name, &Figure { columns: panels.len(), panels }.to_svg())
}

fn axes(nodes: u32, alpha: f64, beta: f64) -> Panel {
    Panel::new(&format!("n = {nodes}, Beta({alpha}, {beta})"), "degree", "probability")
}

fn pmf(nodes: u32, alpha: f64, beta: f64) -> Result<impl Iterator<Item = (f64, f64)>> {
    Ok((0..)
        .map(f64::from)
        .zip(DegreeLaw::of(&Hierarchical::new(nodes, alpha, beta)?)?.into_pmf()?)
        .filter(|point| point.1 > 1e-9))
}

/// The paper's open question: a latent law that gives power-law degrees.
fn power_laws() -> Result<()> {
    const NODES: u32 = 1_000_000;
    let mut panels = Vec::new();
    for exponent in [2.1, 2.5, 3.0] {
        let law = Shape::Pareto { exponent, max_degree: None }.with_mean_degree(NODES, 16.0)?;
        let model = Hierarchical::with_law(NODES, law);
        let degrees = Degrees::of(&hgm_graphs::sample(&model, 1, Backend::Cpu)?, true)?;
        // Bins that widen with the degree leave a few nodes in each.
        let (counts, mut bins, mut from) = (degrees.counts().counts(), Vec::new(), 1);
        while from < counts.len() {
            let to = (from + 1 + from / 3).min(counts.len());
            let nodes = f64::from(counts[from..to].iter().sum::<u32>());
            let middle = ((from * (to - 1)) as f64).sqrt();
            bins.extend(
                (nodes >= 5.0).then(|| (middle, nodes / f64::from(NODES) / (to - from) as f64)),
            );
            from = to;
        }
        let exact = DegreeLaw::of_up_to(&model, degrees.counts().largest())?;
        let line = bins.iter().map(|bin| (bin.0.round(), exact.ln_pmf(bin.0.round() as u32).exp()));
        let panel = Panel::new(&format!("Pareto, exponent {exponent}"), "degree", "share of nodes");
        panels.push(panel.log(true, true).with("sampled", Mark::Dots, bins.clone()).with(
            "exact",
            Mark::Line,
            line,
        ));
        let fit = Fit::of_family(degrees, Family::Pareto, None, &())?;
        println!("Pareto {exponent}: {:.3?}", fit.parameters()?.map(|both| both[0]));
    }
    save_row("pareto.svg", panels)
}

fn main() -> Result<()> {
    let bars = |nodes, alpha, beta| {
        Ok::<_, hgm_graphs::Error>(axes(nodes, alpha, beta).with(
            "",
            Mark::Bars(1.0),
            pmf(nodes, alpha, beta)?,
        ))
    };
    save_row("1.svg", vec![bars(50, 3.0, 3.0)?, bars(40, 3.0, 1.0)?])?;
    save_row(
        "2.svg",
        vec![
            bars(100, 1.0, 5.0)?,
            axes(100, 1.0, 5.0).log(true, true).with("", Mark::Dots, pmf(100, 1.0, 5.0)?),
        ],
    )?;

    let mut histograms = Vec::new();
    for ((alpha, beta), letter) in LAWS.into_iter().zip('a'..) {
        let small = hgm_graphs::sample(&Hierarchical::new(25, alpha, beta)?, 1, Backend::Cpu)?;
        save(
            &format!("3{letter}.svg"),
            &hgm_graphs::measures::figures::network(
                &small.into(),
                &format!("Beta({alpha}, {beta})"),
                None,
                None,
                &(),
            )?,
        )?;
        let mut degrees = Vec::new();
        for seed in 0..100 {
            degrees.extend(
                hgm_graphs::sample(&Hierarchical::new(1000, alpha, beta)?, seed, Backend::Cpu)?
                    .degrees(),
            );
        }
        let largest = f64::from(degrees.iter().copied().collect::<DegreeCounts>().largest());
        let panel = figures::with_histogram(
            axes(1000, alpha, beta),
            "100 graphs",
            degrees.into_iter().map(f64::from),
        );
        histograms.push(panel.with(
            "exact",
            Mark::Line,
            pmf(1000, alpha, beta)?.take_while(|point| point.0 <= largest),
        ));
    }
    save_row("4.svg", histograms)?;

    let study = Study::run(Hierarchical::new(100, 2.0, 5.0)?, 1000, false, 1, &())?;
    for outcome in &study.outcomes {
        println!(
            "{}: mean estimates {:.2?}",
            outcome.estimator.name(),
            outcome.performance.map(|both| both.map(|of| of.mean))
        );
    }
    save("5.svg", &figures::study(&[study]).to_svg())?;

    let graph = hgm_graphs::sample(&Hierarchical::new(1000, 2.0, 7.0)?, 1, Backend::Cpu)?;
    let em = Em::run(&graph, &Fit::of(Degrees::of(&graph, true)?, &())?, &())?;
    println!(
        "EM: {:.2?} after {} sweeps",
        em.estimate.map(|estimate| estimate.values()),
        em.trace.len() - 1
    );
    save_row("6.svg", figures::em_trace(&em))?;

    power_laws()?;

    let Some(folder) = std::env::args().nth(1) else { return Ok(()) };
    for name in ["CoAuthor", "Dolphin", "Karate", "Polbooks", "UKFaculty"] {
        let network = io::read(
            &[Path::new(&folder).join(format!("{name}.mtx"))],
            &io::ReadOptions::default(),
        )?;
        let fit = Fit::of(Degrees::of(&network.graph, true)?, &())?;
        let [moments, likelihood] = [fit.moments, fit.likelihood]
            .map(|estimate| estimate.ok().map(|estimate| estimate.values()).unwrap_or_default());
        println!("{name}: moments {moments:.3?}, likelihood {likelihood:.3?}");
    }
    Ok(())
}
