//! Reads a saved fit.

use super::Input;
use super::fault::fault;
use crate::{Result, SavedFit};

impl Input {
    /// Reads what [`SavedFit::to_json`] wrote.
    pub fn fit(&self) -> Result<SavedFit> {
        #[derive(serde::Deserialize)]
        struct Head {
            fit_version: u32,
        }
        let bytes = self.text()?;
        let fit = serde_json::from_slice(&bytes).and_then(|Head { fit_version }| {
            (fit_version == SavedFit::VERSION).then(|| serde_json::from_slice(&bytes)).transpose()
        });
        let problem = match fit {
            Ok(Some(fit)) => return Ok(fit),
            Ok(None) => format!("this release reads only fit_version {}", SavedFit::VERSION),
            Err(error) => format!("it is not a fit as `hgm fit --save` writes one: {error}"),
        };
        Err(self.blame(fault(None, problem)))
    }
}
