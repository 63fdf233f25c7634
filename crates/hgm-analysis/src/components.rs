//! Connected components.

use hgm_core::{Graph, Monitor, Result};

/// The connected components of a graph, ignoring directions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Components {
    /// Each node's component. They are numbered in the order of their first nodes.
    pub labels: Vec<u32>,
    /// Each component's number of nodes.
    pub sizes: Vec<u32>,
}

impl Components {
    /// Finds them by union and find, in nearly O(n + m) time.
    pub fn of(graph: &Graph, monitor: &dyn Monitor) -> Result<Self> {
        // A parent never has a higher number than its child.
        let mut parents: Vec<u32> = (0..graph.nodes()).collect();
        let root = |parents: &mut [u32], mut node: u32| {
            while parents[node as usize] != node {
                parents[node as usize] = parents[parents[node as usize] as usize];
                node = parents[node as usize];
            }
            node
        };
        for node in 0..graph.nodes() {
            if node % 4096 == 0 {
                monitor.check()?;
            }
            let mut own = root(&mut parents, node);
            for &other in graph.listed(node) {
                if parents[other as usize] != own {
                    let theirs = root(&mut parents, other);
                    parents[own.max(theirs) as usize] = own.min(theirs);
                    own = own.min(theirs);
                }
            }
        }
        let (mut labels, mut sizes) = (parents, Vec::new());
        for node in 0..labels.len() {
            let parent = labels[node] as usize;
            if parent == node {
                sizes.push(0);
            }
            labels[node] = if parent == node { sizes.len() as u32 - 1 } else { labels[parent] };
            sizes[labels[node] as usize] += 1;
        }
        Ok(Self { labels, sizes })
    }

    /// The components from the largest down. Of equal ones, the earlier comes first.
    pub fn by_size(&self) -> Vec<u32> {
        let mut order: Vec<u32> = (0..self.sizes.len() as u32).collect();
        order.sort_by_key(|&component| std::cmp::Reverse(self.sizes[component as usize]));
        order
    }

    /// The nodes of one component, in order. It takes O(n) time.
    pub fn members(&self, component: u32) -> Vec<u32> {
        (0..).zip(&self.labels).filter(|entry| *entry.1 == component).map(|entry| entry.0).collect()
    }
}
