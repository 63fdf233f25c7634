//! One node's neighbours, in one cache line if they are few.

use smallvec::SmallVec;

/// Past this length a sieve has too many bits set to be worth keeping exact.
const MOST_SIEVED: usize = 24;

/// A neighbour, and the number of the edge to it.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub node: u32,
    pub edge: u32,
}

#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub struct List {
    pub links: SmallVec<[Link; 6]>,
    /// It has the [`bit`] of every neighbour, so most other nodes are ruled out without a search.
    pub sieve: u64,
}

/// A node's place in a sieve.
#[inline(always)]
pub fn bit(node: u32) -> u64 {
    1 << (node.wrapping_mul(0x9e37_79b9) >> 26)
}

impl List {
    /// The edge to `node`.
    #[inline(always)]
    pub fn find(&self, node: u32) -> Option<u32> {
        self.links.iter().find(|link| link.node == node).map(|link| link.edge)
    }

    /// Adds a link, and returns its place.
    #[inline(always)]
    pub fn push(&mut self, link: Link) -> u32 {
        self.sieve |= bit(link.node);
        self.links.push(link);
        self.links.len() as u32 - 1
    }

    /// Removes the link at `place`, and returns the last, which takes that place.
    #[inline(always)]
    pub fn swap_remove(&mut self, place: u32) -> Link {
        let last = self.links[self.links.len() - 1];
        self.links.swap_remove(place as usize);
        last
    }

    /// Clears the sieve of links that were removed.
    #[inline(always)]
    pub fn tidy(&mut self) {
        if self.links.len() <= MOST_SIEVED {
            self.sieve = self.links.iter().fold(0, |sieve, link| sieve | bit(link.node));
        }
    }
}
