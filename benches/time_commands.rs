//! Times the library's side of one `hgm` command in a fresh process, for `peers/run`.
//!
//! It prints the seconds. Except for `read` and `convert`, the network is in memory before the
//! clock starts.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use hgm_graphs::infer::{Check, Comparison, Degrees, Fit, LookAlike, Study};
use hgm_graphs::io::{self, Network, ReadOptions};
use hgm_graphs::theory::{DegreeLaw, Theory};
use hgm_graphs::{Backend, GraphOutput, Hierarchical, Job, Law, analysis, ergm, law, terms};

type Outcome<T> = Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: time_commands
    read FILE | convert FILE OUT | write NODES LAW OUT | small NODES LAW
    stats|fit|check FILE | compare FILE FILE | like FILE NODES
    theory NODES LAW | study NODES LAW REPLICATES
    ergm-fit FILE TABLE TERMS | ergm-sample TABLE TERMS COEFFICIENTS [PROPOSALS]";

const SEED: u64 = 1;

/// The seconds of `work`, without freeing its result.
fn timed<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<f64> {
    let start = Instant::now();
    let _kept = black_box(work()?);
    Ok(start.elapsed().as_secs_f64())
}

fn model(nodes: &str, law: &str) -> Outcome<Hierarchical> {
    Ok(Hierarchical::with_law(nodes.parse()?, law.parse::<Law>()?))
}

fn read(path: &str) -> Outcome<Network> {
    Ok(io::read(&[path], &ReadOptions::default())?)
}

fn with_nodes(table: &str) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.nodes = Some(table.into());
    options
}

fn degrees(network: &Network) -> Outcome<Degrees> {
    Ok(Degrees::of(&network.graph, network.node_count_stated)?)
}

fn fit(network: &Network) -> Outcome<Fit> {
    Ok(Fit::of(degrees(network)?, &())?)
}

/// A command that starts from a network.
fn on_network(command: &str, network: &Network, rest: &[&str]) -> Outcome<f64> {
    let graph = &network.graph;
    match (command, rest) {
        ("stats", []) => timed(|| Ok(analysis::Stats::of(graph, &())?)),
        ("fit", []) => timed(|| fit(network)),
        ("check", []) => timed(|| Ok(Check::run(graph, &fit(network)?, None, SEED, &())?)),
        ("compare", [other]) => {
            let other = read(other)?;
            timed(|| Ok(Comparison::of(&fit(network)?, &fit(&other)?, &())?))
        }
        ("like", [nodes]) => timed(|| {
            let like =
                LookAlike::of(&degrees(network)?, nodes.parse()?, law::Family::Empirical, &())?;
            Ok(hgm_graphs::sample(&like.model, SEED, Backend::Cpu)?)
        }),
        _ => Err(USAGE.into()),
    }
}

/// With `proposals`, one tie/no-tie chain makes exactly so many.
fn ergm_sample(table: &str, formula: &str, values: &str, proposals: Option<&str>) -> Outcome<f64> {
    let nodes = io::read_from(std::io::empty(), "none.bin", &with_nodes(table))?;
    let coefficients = values.split(',').map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    let mut options = ergm::SampleOptions::default();
    if let Some(proposals) = proposals {
        (options.burn_in, options.proposal) = (Some(proposals.parse()?), ergm::Proposal::TieNoTie);
    }
    timed(|| {
        let model = ergm::Model::new(formula, &terms::nodes_of(&nodes))?;
        Ok(ergm::Sampler::new(&model, &coefficients, &options, SEED)?.run(&())?)
    })
}

fn seconds(words: &[&str]) -> Outcome<f64> {
    match *words {
        ["read", path] => timed(|| read(path)),
        ["convert", path, out] => timed(|| Ok(GraphOutput::to(out).write(&read(path)?, &())?)),
        ["write", nodes, law, out] => timed(|| {
            let model = model(nodes, law)?;
            let mut job = Job::new(&model, SEED);
            (job.backend, job.output) = (Backend::Cpu, GraphOutput::to(out));
            job.output.format = (out == "/dev/null").then_some(io::Format::Bin);
            Ok(job.run(&())?)
        }),
        ["small", nodes, law] => {
            let one = |seed| Ok(hgm_graphs::sample(&model(nodes, law)?, seed, Backend::Auto)?);
            let times = (0..201).map(|seed| timed(|| one(seed)));
            let mut times = times.collect::<Outcome<Vec<_>>>()?;
            Ok(*times.select_nth_unstable_by(100, f64::total_cmp).1)
        }
        ["theory", nodes, law] => timed(|| {
            let model = model(nodes, law)?;
            Ok((Theory::of(&model)?, DegreeLaw::of(&model)?.into_pmf()?))
        }),
        ["study", nodes, law, replicates] => {
            timed(|| Ok(Study::run(model(nodes, law)?, replicates.parse()?, false, SEED, &())?))
        }
        ["ergm-fit", path, table, formula] => {
            let network = io::read(&[path], &with_nodes(table))?;
            timed(|| {
                let model = ergm::Model::new(formula, &terms::nodes_of(&network))?;
                Ok(ergm::Fit::of(&model, &network.graph, &Default::default(), SEED, &())?)
            })
        }
        ["ergm-sample", table, formula, values, ref proposals @ ..] => {
            ergm_sample(table, formula, values, proposals.first().copied())
        }
        [command, path, ref rest @ ..] => on_network(command, &read(path)?, rest),
        _ => Err(USAGE.into()),
    }
}

fn main() -> Outcome<()> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    println!("{}", seconds(&words.iter().map(String::as_str).collect::<Vec<_>>())?);
    Ok(())
}
