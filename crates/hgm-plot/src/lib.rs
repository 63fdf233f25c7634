//! Pictures: histograms for a terminal, and figures as SVG.

mod axis;
mod figure;
mod terminal;

pub use figure::{Figure, Mark, Panel, Series};
pub use terminal::histogram;
