//! Samples one graph to a CSR in a fresh process, for `peers/compare.py`.
//!
//! `time_csr NODES SEED MODEL SETTING [SIMD]` prints the seconds, the edges and the CSR's bytes.
//! The time includes solving for the model's parameters. All but `law` and `chung-lu` have mean
//! degree 16. `SIMD` is a level below the machine's best, such as `avx2`.

use std::error::Error;
use std::time::Instant;

use hgm_graphs::law::Shape;
use hgm_graphs::{BlockModel, Blocks, ErdosRenyi, Hierarchical, Law, Model, Rule, Theta, Weights};

const DEGREE: f64 = 16.0;

fn model(
    nodes: u32,
    name: &str,
    setting: &str,
    weights: &[f32],
) -> Result<Box<dyn Model>, Box<dyn Error>> {
    let with_shape = |shape: Shape| -> Result<Box<dyn Model>, Box<dyn Error>> {
        Ok(Box::new(Hierarchical::with_law(nodes, shape.with_mean_degree(nodes, DEGREE)?)))
    };
    let planted = |theta: Theta, rule| -> Result<Box<dyn Model>, Box<dyn Error>> {
        Ok(Box::new(BlockModel::planted(
            Blocks::even_sizes(nodes, setting.parse()?)?,
            theta,
            rule,
            DEGREE,
            0.2,
        )?))
    };
    let drawn = |law: &str| law.parse::<Law>().map(Theta::from);
    match name {
        "law" => Ok(Box::new(Hierarchical::with_law(nodes, setting.parse::<Law>()?))),
        "pareto" => with_shape(Shape::Pareto { exponent: setting.parse()?, max_degree: None }),
        "log-normal" => with_shape(Shape::LogNormal { sigma: setting.parse()? }),
        "er" => Ok(Box::new(ErdosRenyi::with_mean_degree(nodes, DEGREE)?)),
        "chung-lu" => Ok(Box::new(Weights::chung_lu(weights)?)),
        "sbm" => planted(Theta::ones(), Rule::Product),
        "dcsbm" => planted(drawn("gamma:2,1")?, Rule::Product),
        "rsbm" => planted(drawn("gamma:2,1")?, Rule::Regularised(drawn("gamma:1,1")?)),
        "additive" => planted(drawn("beta:2,1500")?, Rule::Sum),
        "matrix" => {
            // A fifth of the edges lie between blocks, whose entries all differ.
            let (count, p) = (setting.parse::<u32>()?, DEGREE / f64::from(nodes));
            let uneven = |k: u32, l: u32| (f64::from((k + 1) * (l + 1)) * 0.618_034).fract();
            let entry = |k, l| p * if k == l { 0.8 * f64::from(count) } else { 0.4 * uneven(k, l) };
            let matrix = (0..count).map(|k| (0..count).map(|l| entry(k, l)).collect()).collect();
            Ok(Box::new(BlockModel::stochastic(Blocks::new(
                Blocks::even_sizes(nodes, count)?,
                matrix,
            )?)?))
        }
        _ => Err(format!("no model is called {name}").into()),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let ([nodes, seed, name, setting] | [nodes, seed, name, setting, _]) = &words[..] else {
        return Err("usage: time_csr NODES SEED MODEL SETTING [SIMD]".into());
    };
    if let Some(level) = words.get(4) {
        hgm_graphs::simd::limit_to(level)?;
    }
    let listed = if name == "chung-lu" { std::fs::read_to_string(setting)? } else { String::new() };
    let weights = listed.lines().map(str::parse).collect::<Result<Vec<f32>, _>>()?;
    let start = Instant::now();
    let model = model(nodes.parse::<f64>()? as u32, name, setting, &weights)?;
    let graph = hgm_graphs::sample(&*model, seed.parse()?, hgm_graphs::Backend::Cpu)?;
    let seconds = start.elapsed().as_secs_f64();
    println!(
        "{seconds} {} {}",
        graph.edges(),
        size_of_val(graph.csr().0) + size_of_val(graph.csr().1)
    );
    Ok(())
}
