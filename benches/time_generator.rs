//! Samples one graph of a generator to a CSR in a fresh process, for `peers/run`.
//!
//! `time_generator MODEL NODES DEGREE SEED [SETTING]` prints the seconds and the edges. The setting
//! is the model's one further parameter, such as its number of blocks.

use std::time::Instant;

use hgm_cpu::generators::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    const USAGE: &str = "usage: time_generator MODEL NODES DEGREE SEED [SETTING]";
    let name = std::env::args().nth(1).ok_or(USAGE)?;
    let numbers =
        std::env::args().skip(2).map(|text| text.parse()).collect::<Result<Vec<f64>, _>>()?;
    let [nodes, degree, seed, ref setting @ ..] = numbers[..] else { return Err(USAGE.into()) };
    let (nodes, half) = (nodes as u32, degree as u32 / 2);
    let setting = |default: f64| setting.first().copied().unwrap_or(default);
    // Blocks that keep about three quarters of their edges inside.
    let blocks = |count: f64| {
        let row = |k| (0..count as u32).map(move |l| if k == l { 3.0 * count } else { 1.0 });
        (0..count as u32).map(|k| row(k).collect()).collect()
    };
    let fitness =
        |exponent| if exponent > 0.0 { Fitness::Pareto { exponent } } else { Fitness::Uniform };
    let network = (name == "rewire").then(|| BarabasiAlbert::new(nodes, half)?.graph(0, &()));
    let network = network.transpose()?;

    let start = Instant::now();
    let model: Box<dyn Generator> = match name.as_str() {
        "ba" => Box::new(BarabasiAlbert::new(nodes, half)?),
        "bb" => Box::new(BianconiBarabasi::new(nodes, half, fitness(setting(0.0)))?),
        "ws" => Box::new(WattsStrogatz::new(nodes, 2 * half, setting(0.1))?),
        "noh" => Box::new(Hierarchy::noh(setting(10.0) as u32, nodes.ilog(setting(10.0) as u32))?),
        "product" => Box::new(StaticFitness::product_for(nodes, fitness(setting(2.5)), degree)?),
        "threshold" => Box::new(StaticFitness::threshold_for(nodes, Fitness::Exponential, degree)?),
        "graphon" => {
            Box::new(Graphon::with_mean_degree(nodes, blocks(setting(10.0)), None, degree)?)
        }
        "mmsbm" => Box::new(MixedMembership::with_mean_degree(
            nodes,
            blocks(setting(10.0)),
            &[0.1],
            degree,
        )?),
        "latent-space" => {
            Box::new(LatentSpace::with_mean_degree(nodes, setting(2.0) as u32, 0.0, degree)?)
        }
        "mag" => {
            let attribute = Attribute::new(0.5, vec![vec![0.9, 0.6], vec![0.6, 0.8]])?;
            let attributes = vec![attribute; setting(20.0) as usize];
            Box::new(MultiplicativeAttributes::new(nodes, attributes)?.with_mean_degree(degree)?)
        }
        "regular" => {
            let model = Configuration::from_degrees(vec![2 * half; nodes as usize])?;
            Box::new(model.with_swaps(setting(Configuration::SWAPS))?)
        }
        "rewire" => {
            let model = Configuration::of(network.ok_or(USAGE)?)?;
            Box::new(model.with_swaps(setting(Configuration::SWAPS))?)
        }
        _ => return Err(USAGE.into()),
    };
    let graph = model.graph(seed as u64, &())?;
    println!("{} {}", start.elapsed().as_secs_f64(), graph.edges());
    Ok(())
}
