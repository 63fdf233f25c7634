//! Pictures: histograms for a terminal, and figures as SVG.

mod axis;
mod figure;
mod layout;
mod network;
mod terminal;

pub use figure::{Figure, Mark, Panel};
pub use network::{Drawing, MOST_DRAWN_EDGES, MOST_DRAWN_NODES};
pub use terminal::histogram;
