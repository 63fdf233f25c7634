//! Finds communities.
//!
//! ```
//! use hgm_core::Graph;
//! use hgm_infer::communities::{Communities, Method};
//!
//! let pairs = vec![[0, 1], [1, 2], [2, 0], [2, 3], [3, 4], [4, 5], [5, 3]];
//! let (graph, _) = Graph::from_pairs(7, vec![pairs], false)?;
//! let found = Communities::find(&graph, Some(2), Method::default(), 1, &())?.partition;
//! assert_eq!((found.sizes(), found.get(2), found.get(3), found.get(6)), (&[3, 3][..], Some(0), Some(1), None));
//! # Ok::<(), hgm_core::Error>(())
//! ```

mod agreement;
mod kmeans;
mod method;
mod shares;
mod suggestion;

pub use agreement::Agreement;
use hgm_analysis::{Cut, Partition};
use hgm_core::{Graph, Monitor, Result};
pub use method::Method;
use shares::Share;

/// The most communities that can be asked for.
pub const MOST_COMMUNITIES: u32 = 256;

/// The communities of a graph, ignoring directions.
///
/// Only large components take part: from the largest down, each must have half as many nodes and
/// edges as a community of those before it would have on average, or half as many nodes as they
/// have together. Each gets one community, and the rest go first to components that show more, in
/// proportion to their edges. Nodes of other components have none.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Communities {
    /// Each node's community. They are numbered from the largest down.
    pub partition: Partition,
    /// The number of communities that was given or suggested.
    pub k: u32,
    /// The components that took part.
    pub components: u32,
}

impl Communities {
    /// Finds `k` communities, or as many as [`Communities::suggest`] gives.
    pub fn find(
        graph: &Graph,
        k: Option<u32>,
        method: Method,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        method.check(k)?;
        let graph = graph.undirected()?;
        let shares = match k.or((method == Method::Sweep).then_some(2)) {
            Some(k) => shares::given(&graph, k, method, monitor)?,
            None => shares::suggested(&graph, monitor)?,
        };
        let (mut labels, mut k) = (vec![None; graph.nodes() as usize], 0);
        for share in &shares {
            let found = divide(share, method, seed, monitor)?;
            for (&node, label) in share.members.iter().zip(found) {
                labels[node as usize] = Some(k + label);
            }
            k += share.communities;
        }
        Ok(Self {
            partition: Partition::from_iter(labels).by_size(),
            k,
            components: shares.len() as u32,
        })
    }

    /// A number of communities, summed over the large components. It is 1 for a graph that shows
    /// none.
    ///
    /// The negative eigenvalues of the Bethe Hessian count those that stand out from chance. Real
    /// networks have many weak ones, so the suggestion is the number, up to that count, after which
    /// the eigenvalues fall the most. It is raised if that leaves much of the modularity unfound.
    pub fn suggest(graph: &Graph, monitor: &dyn Monitor) -> Result<u32> {
        let graph = graph.undirected()?;
        let shares = shares::suggested(&graph, monitor)?;
        Ok(shares.iter().map(|share| share.communities).sum())
    }
}

/// The labels of one component's communities.
fn divide(share: &Share, method: Method, seed: u64, monitor: &dyn Monitor) -> Result<Vec<u32>> {
    let (graph, k) = (&*share.graph, share.communities as usize);
    if k == 1 || method == Method::Sweep {
        let mut labels = vec![0; graph.nodes() as usize];
        if k > 1 {
            Cut::spectral(graph, monitor)?.nodes.iter().for_each(|&node| labels[node as usize] = 1);
        }
        return Ok(labels);
    }
    let problem = method.eigenproblem(graph, k);
    let (points, dimensions) = match share.spectrum.as_ref().filter(|_| method == Method::Spectral)
    {
        Some(spectrum) => method.points(&problem, spectrum, k),
        None => method.points(&problem, &problem.solve(graph, monitor)?, k),
    };
    kmeans::cluster(&points, dimensions, k, kmeans::Effort::Full, seed, monitor)
}
