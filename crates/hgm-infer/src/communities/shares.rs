//! Which components take part, and how many communities each gets.

use std::borrow::Cow;

use hgm_analysis::{Components, Eigenproblem, Spectrum, subgraph};
use hgm_core::{Error, Graph, Monitor, Result};

use super::{MOST_COMMUNITIES, Method, suggestion};

/// A component that takes part.
pub struct Share<'a> {
    pub members: Vec<u32>,
    pub graph: Cow<'a, Graph>,
    pub communities: u32,
    /// What the spectral method needs, if suggesting a number has found it.
    pub spectrum: Option<Spectrum>,
}

/// The large components, each with the number that is suggested for it.
pub fn suggested<'a>(graph: &'a Graph, monitor: &dyn Monitor) -> Result<Vec<Share<'a>>> {
    large(graph, None, monitor)
}

/// The large components, with `k` communities between them.
///
/// Eigenvalues of different components cannot be compared: those of a path fall more slowly than
/// those of clear blocks. So each is only asked how many communities it shows.
pub fn given<'a>(
    graph: &'a Graph,
    k: u32,
    method: Method,
    monitor: &dyn Monitor,
) -> Result<Vec<Share<'a>>> {
    let mut shares = large(graph, Some(k), monitor)?;
    let nodes: usize = shares.iter().map(|share| share.members.len()).sum();
    if nodes < k as usize {
        return Err(Error::parameter("k", k, format!("at most the {nodes} nodes that have edges")));
    }
    if shares.len() > 1 {
        deal(&mut shares, k, |graph| Ok(suggestion::of(graph, monitor)?.0))?;
        deal(&mut shares, k, |graph| {
            let above_chance = Eigenproblem {
                by_magnitude: method.eigenproblem(graph, 1).by_magnitude,
                optional: k as usize - 1,
                relative_floor: 0.0,
                ..Method::Spectral.eigenproblem(graph, 1)
            };
            Ok(above_chance.solve(graph, monitor)?.values.len() as u32)
        })?;
    }
    deal(&mut shares, k, |graph| Ok(graph.nodes()))?;
    Ok(shares)
}

/// Adds communities until there are `k`, or each component has its `limit`. Each goes where the
/// communities would then have the most edges.
fn deal(shares: &mut [Share], k: u32, limit: impl Fn(&Graph) -> Result<u32>) -> Result<()> {
    let spare = k - shares.iter().map(|share| share.communities).sum::<u32>();
    if spare == 0 {
        return Ok(());
    }
    let limits = shares.iter().map(|share| limit(&share.graph)).collect::<Result<Vec<_>>>()?;
    let claim = |share: &Share| share.graph.edges() as f64 / f64::from(share.communities + 1);
    for _ in 0..spare {
        let open =
            shares.iter_mut().zip(&limits).filter(|(share, most)| share.communities < **most);
        if let Some((share, _)) = open.min_by(|a, b| claim(b.0).total_cmp(&claim(a.0))) {
            share.communities += 1;
        }
    }
    Ok(())
}

/// The components that are large beside `k` communities, with one each, or else beside those that
/// are suggested for the components before them.
fn large<'a>(graph: &'a Graph, k: Option<u32>, monitor: &dyn Monitor) -> Result<Vec<Share<'a>>> {
    if graph.edges() == 0 {
        return Err(Error::Unanswerable("a graph without edges has no communities".to_owned()));
    }
    let components = Components::of(graph, monitor)?;
    let mut volumes = vec![0; components.sizes.len()];
    for (&component, degree) in components.labels.iter().zip(graph.degrees()) {
        volumes[component as usize] += u64::from(degree);
    }
    let most = k.unwrap_or(MOST_COMMUNITIES);
    let (mut shares, mut dealt, mut all_nodes, mut all_volume) = (Vec::new(), 0, 0, 0);
    for component in components.by_size() {
        let nodes = u64::from(components.sizes[component as usize]);
        let volume = volumes[component as usize];
        if nodes == 1 || dealt == most {
            break;
        }
        let among = u64::from(k.unwrap_or(dealt));
        let is_large = 2 * nodes >= all_nodes
            || (2 * nodes * among >= all_nodes && 2 * volume * among >= all_volume);
        if is_large || all_nodes < among {
            let members = components.members(component);
            let graph = subgraph(graph, &members)?;
            let (communities, spectrum) =
                if k.is_some() { (1, None) } else { suggestion::of(&graph, monitor)? };
            let communities = communities.min(most - dealt);
            shares.push(Share { members, graph, communities, spectrum });
            dealt += communities;
            all_nodes += nodes;
            all_volume += volume;
        }
    }
    Ok(shares)
}
