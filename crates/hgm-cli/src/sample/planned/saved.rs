//! `hgm sample --fit`.

use hgm_graphs::fitted::Restored;
use hgm_graphs::io::Input;
use hgm_graphs::{Error, SampleError};

use super::{erdos_renyi, partition};
use crate::sample::{Chosen, model, quoted};

pub fn choose(input: Input, nodes: Option<u32>) -> anyhow::Result<Chosen> {
    let path = input.name();
    // A wrong value in the file is the file's fault, not that of the flag with its name.
    let restored = Restored::of(input.fit()?, nodes).map_err(|error| match error {
        SampleError::Parameter { name: "nodes", .. } => Error::from(error),
        _ => Error::Content {
            file: path.display().to_string(),
            line: None,
            problem: error.to_string(),
        },
    })?;
    let chosen = match restored {
        Restored::Hierarchical(model) => model::hierarchical(model),
        Restored::ErdosRenyi(model) => erdos_renyi::of_model(model),
        Restored::Blocks(kind, model) => {
            partition::of_model(kind.name(), model, format!("--fit {}", quoted(path)))
        }
    };
    Ok(chosen.with_input(input))
}
