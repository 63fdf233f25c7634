//! Statistics drawn along chains.

use hgm_analysis::Diagnostics;

/// Some statistics, at equal intervals along chains of one length.
#[derive(Clone, Debug)]
pub struct Draws {
    /// Each chain's draws, one after another.
    chains: Vec<Vec<f64>>,
    width: usize,
    interval: u64,
}

impl Draws {
    pub(crate) fn new(chains: Vec<Vec<f64>>, width: usize, interval: u64) -> Self {
        Self { chains, width, interval }
    }

    /// The number of chains.
    pub fn chains(&self) -> usize {
        self.chains.len()
    }

    /// The number of draws, in all chains together.
    pub fn count(&self) -> usize {
        self.chains.iter().map(Vec::len).sum::<usize>() / self.width
    }

    /// The proposals from one draw to the next.
    pub fn interval(&self) -> u64 {
        self.interval
    }

    /// One statistic along one chain.
    pub fn trace(&self, chain: usize, statistic: usize) -> impl ExactSizeIterator<Item = f64> {
        self.chains[chain].chunks(self.width).map(move |draw| draw[statistic])
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[f64]> + Clone {
        self.chains.iter().flat_map(|chain| chain.chunks(self.width))
    }

    /// The diagnostics of a function of the draws.
    pub(crate) fn diagnose(&self, value: impl Fn(&[f64]) -> f64) -> Diagnostics {
        let series = |chain: &Vec<f64>| chain.chunks(self.width).map(&value).collect();
        Diagnostics::of(&self.chains.iter().map(series).collect::<Vec<_>>())
    }

    pub(crate) fn diagnostics(&self) -> Vec<Diagnostics> {
        (0..self.width).map(|statistic| self.diagnose(|draw| draw[statistic])).collect()
    }

    /// The proposals that are worth one independent draw, if these are worth `effective_size`.
    pub(crate) fn correlation_time(&self, effective_size: f64) -> f64 {
        self.interval as f64 * self.count() as f64 / effective_size
    }

    pub(crate) fn append(&mut self, later: Self) {
        self.chains.iter_mut().zip(later.chains).for_each(|(chain, later)| chain.extend(later));
    }

    /// Keeps every second draw.
    pub(crate) fn thin(&mut self) {
        for chain in &mut self.chains {
            let kept = chain.rchunks(2 * self.width).rev();
            *chain = kept.flat_map(|two| &two[two.len() - self.width..]).copied().collect();
        }
        self.interval *= 2;
    }
}
