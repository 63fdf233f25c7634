//! Block models, fitted to a network whose communities are given.

mod additive;

use std::fmt;
use std::str::FromStr;

use hgm_analysis::DegreeCounts;
use hgm_core::{
    Beta, BlockModel, Blocks, Error, Graph, Law, Monitor, Result, Rule, Theta, Weights,
};

use crate::proportion_interval;

/// The most blocks that a fit has. Its matrix then takes 200 MB.
const MOST_BLOCKS: u32 = 5000;

/// A block model that can be fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// Pₖₗ.
    Stochastic,
    /// θᵢθⱼPₖₗ, with a θ for each node.
    DegreeCorrected,
    /// θᵢθⱼ + Pₖₗ, with θ from a Beta law.
    Additive,
}

impl BlockKind {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Stochastic, Self::DegreeCorrected, Self::Additive];

    /// Its name, as in `hgm sample`.
    pub fn name(self) -> &'static str {
        ["sbm", "dcsbm", "additive"][self as usize]
    }
}

impl fmt::Display for BlockKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names =
            ["stochastic block model", "degree-corrected block model", "additive block model"];
        f.write_str(names[*self as usize])
    }
}

impl FromStr for BlockKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|kind| kind.name() == name);
        found.ok_or_else(|| Error::parameter("model", name, "sbm, dcsbm or additive"))
    }
}

/// A block model, fitted so that each pair of blocks expects the edges that it has.
///
/// ```
/// use hgm_core::Graph;
/// use hgm_infer::{BlockFit, BlockKind};
///
/// let pairs = vec![vec![[0, 1], [1, 2], [2, 0], [3, 4], [4, 5], [5, 3]]];
/// let (triangles, _) = Graph::from_pairs(6, pairs, false)?;
/// let fit = BlockFit::of(&triangles, vec![0, 0, 0, 1, 1, 1], BlockKind::Stochastic, &())?;
/// assert_eq!(fit.probabilities, [[1.0, 0.0], [0.0, 1.0]]);
/// # Ok::<(), hgm_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BlockFit {
    /// The model.
    pub kind: BlockKind,
    /// Each node's block.
    pub labels: Vec<u32>,
    /// The nodes in each block.
    pub sizes: Vec<u32>,
    /// The edges between each two blocks, and within each.
    pub edges: Vec<Vec<u64>>,
    /// P.
    pub probabilities: Vec<Vec<f64>>,
    /// For the degree-corrected model, each node's degree over its block's mean.
    pub theta: Option<Vec<f32>>,
    /// For the additive model, the law of θ, unless the best fit has no θ at all.
    pub law: Option<Beta>,
    /// The degrees in each block.
    pub(crate) degrees: Vec<DegreeCounts>,
}

impl BlockFit {
    /// Fits `graph`, whose nodes have these `labels`, counted from 0.
    pub fn of(
        graph: &Graph,
        labels: Vec<u32>,
        kind: BlockKind,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let graph = graph.undirected()?;
        if labels.len() != graph.nodes() as usize {
            let expected = format!("{}, one for each node", graph.nodes());
            return Err(Error::parameter("labels", format!("{} labels", labels.len()), expected));
        }
        let last = labels.iter().copied().max();
        let last = last
            .ok_or_else(|| Error::Unanswerable("a network without nodes has no fit".to_owned()))?;
        if last >= MOST_BLOCKS {
            let found = format!("{} blocks", u64::from(last) + 1);
            return Err(Error::parameter("labels", found, format!("at most {MOST_BLOCKS} blocks")));
        }
        let count = last as usize + 1;
        let (mut edges, mut members) = (vec![vec![0; count]; count], vec![Vec::new(); count]);
        for (node, &label) in (0..).zip(&labels) {
            if node % 4096 == 0 {
                monitor.check()?;
            }
            members[label as usize].push(graph.neighbours(node).len() as u32);
            let row = &mut edges[label as usize];
            graph
                .neighbours(node)
                .iter()
                .for_each(|&other| row[labels[other as usize] as usize] += 1);
        }
        (0..count).for_each(|k| edges[k][k] /= 2);
        let degrees: Vec<DegreeCounts> = members.into_iter().map(FromIterator::from_iter).collect();
        let sizes = degrees.iter().map(DegreeCounts::nodes).collect();
        let mut fit = Self {
            kind,
            labels,
            sizes,
            edges,
            probabilities: Vec::new(),
            theta: None,
            law: None,
            degrees,
        };

        // Each block's θ add up to its size. A node is not its own partner.
        let mut squares: Vec<_> = fit.sizes.iter().map(|&size| f64::from(size)).collect();
        if kind == BlockKind::DegreeCorrected {
            let means: Vec<_> = fit.degrees.iter().map(DegreeCounts::mean).collect();
            let theta =
                |degree: f64, k: usize| if means[k] > 0.0 { degree / means[k] } else { 1.0 };
            for (k, squares) in squares.iter_mut().enumerate() {
                *squares *= fit.degrees[k].mean_of(|degree| theta(degree, k).powi(2));
            }
            let nodes = graph.degrees().zip(&fit.labels);
            fit.theta =
                Some(nodes.map(|(degree, &k)| theta(degree.into(), k as usize) as f32).collect());
        }
        let entry = |k: usize, l: usize| {
            let ordered = f64::from(fit.sizes[k]) * f64::from(fit.sizes[l]);
            let pairs = if k == l { (ordered - squares[k]) / 2.0 } else { ordered };
            if fit.edges[k][l] == 0 { 0.0 } else { fit.edges[k][l] as f64 / pairs }
        };
        fit.probabilities = (0..count).map(|k| (0..count).map(|l| entry(k, l)).collect()).collect();
        if kind == BlockKind::Additive {
            fit.law = additive::law(&fit, monitor)?;
            if let Some(law) = fit.law {
                additive::take_out(law, &mut fit);
            }
        }
        Ok(fit)
    }

    /// The pairs of nodes between two blocks, or within one.
    pub fn pairs(&self, k: usize, l: usize) -> f64 {
        let [one, other] = [k, l].map(|block| f64::from(self.sizes[block]));
        if k == l { one * (one - 1.0).max(0.0) / 2.0 } else { one * other }
    }

    /// For the stochastic block model, the 95% interval of an entry of P.
    pub fn interval(&self, k: usize, l: usize) -> Option<[f64; 2]> {
        (self.kind == BlockKind::Stochastic)
            .then(|| proportion_interval(self.edges[k][l] as f64, self.pairs(k, l)))
    }

    /// The network's nodes, sorted by block and otherwise in order.
    pub fn order(&self) -> Vec<u32> {
        let mut order: Vec<_> = (0..self.labels.len() as u32).collect();
        order.sort_by_key(|&node| self.labels[node as usize]);
        order
    }

    /// How many nodes have each degree, over all blocks.
    pub fn degrees(&self) -> DegreeCounts {
        let all = self.degrees.iter().flat_map(DegreeCounts::iter);
        all.flat_map(|(degree, nodes)| std::iter::repeat_n(degree, nodes as usize)).collect()
    }

    /// The fitted model, whose nodes are in that [`order`](Self::order).
    pub fn model(&self) -> Result<BlockModel> {
        match (&self.theta, self.law) {
            (Some(theta), _) => {
                let weights =
                    Weights::new(self.order().iter().map(|&node| theta[node as usize]).collect())?;
                BlockModel::new(self.blocks()?, weights.into(), Rule::Product)
            }
            (_, Some(law)) => {
                BlockModel::new(self.blocks()?, Theta::from(Law::from(law)), Rule::Sum)
            }
            _ => BlockModel::stochastic(self.blocks()?),
        }
    }

    fn blocks(&self) -> Result<Blocks> {
        Blocks::new(self.sizes.clone(), self.probabilities.clone())
    }
}
