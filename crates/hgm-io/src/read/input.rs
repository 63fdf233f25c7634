//! Something to read: a file, or what a program holds in its place.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hgm_core::{Monitor, Weights};

use super::fault::{Fault, Reading, fault};
use super::{HeldLabels, ReadOptions, held, source};
use crate::{Error, Network, Result};

/// What can stand in for a file.
#[derive(Clone, Debug)]
pub enum Held {
    /// The file's contents.
    Bytes(bytes::Bytes),
    /// A network.
    Network(Arc<Network>),
    /// A list of numbers or, row after row, a matrix with so many columns.
    Numbers(Arc<Vec<f64>>, usize),
    /// Labels of nodes.
    Labels(Arc<HeldLabels>),
}

/// A file, or something [`Held`] under a name that messages call it by.
#[derive(Clone, Debug)]
pub struct Input {
    name: PathBuf,
    held: Option<Held>,
}

impl Held {
    /// A file's contents, which are not copied.
    pub fn contents(owner: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self::Bytes(bytes::Bytes::from_owner(owner))
    }
}

impl<P: Into<PathBuf>> From<P> for Input {
    fn from(path: P) -> Self {
        Self::new(path, None)
    }
}

impl Input {
    /// `held` or, without it, the file `name`.
    pub fn new(name: impl Into<PathBuf>, held: Option<Held>) -> Self {
        Self { name: name.into(), held }
    }

    /// The file's path, or the name of what is held.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// What is held, unless this is a file.
    pub fn held(&self) -> Option<&Held> {
        self.held.as_ref()
    }

    /// As [`read`](crate::read). A network that `options` leave as it is, is not copied.
    pub fn network(&self, options: &ReadOptions, monitor: &dyn Monitor) -> Result<Arc<Network>> {
        Ok(match &self.held {
            None => Arc::new(super::read_monitored(&[&self.name], options, monitor)?),
            Some(Held::Network(network)) => match held::adapt(network, &self.name, options)? {
                Cow::Borrowed(_) => network.clone(),
                Cow::Owned(changed) => Arc::new(changed),
            },
            Some(_) => {
                let stream = self.open().map_err(|fault| self.blame(fault))?;
                Arc::new(super::read_from(stream, &self.name, options)?)
            }
        })
    }

    /// As [`read_weights`](crate::read_weights).
    pub fn weights(&self) -> Result<Weights> {
        let parse = |value: f64| Some(value as f32).filter(|&theta| Weights::accepts(theta));
        match self.list(parse, Weights::RANGE)? {
            Some(values) => Ok(Weights::new(values)?),
            None => super::read_weights(&self.name),
        }
    }

    /// As [`read_degrees`](crate::read_degrees).
    pub fn degrees(&self) -> Result<Vec<u32>> {
        let parse = |value: f64| Some(value as u32).filter(|&whole| f64::from(whole) == value);
        self.list(parse, "a whole number")?.map_or_else(|| super::read_degrees(&self.name), Ok)
    }

    /// As [`read_matrix`](crate::read_matrix).
    pub fn matrix(&self, parameter: &'static str) -> Result<Vec<Vec<f64>>> {
        match &self.held {
            None => super::read_matrix(parameter, &self.name.to_string_lossy()),
            Some(Held::Numbers(values, columns)) if !values.is_empty() && *columns > 0 => {
                Ok(values.chunks(*columns).map(<[f64]>::to_vec).collect())
            }
            Some(_) => Err(self.blame(fault(None, "it holds no numbers"))),
        }
    }

    /// The whole text, in UTF-8.
    pub fn text(&self) -> Result<Vec<u8>> {
        let read = || {
            let (source, mut text) =
                (source::Source::text(self.open()?, &ReadOptions::default())?, Vec::new());
            source::Counted::new(source).read_to_end(&mut text)?;
            Ok(text)
        };
        read().map_err(|fault| self.blame(fault))
    }

    /// Adds the contents to a checksum. A name that is no regular file adds nothing.
    fn add_to(&self, sum: &mut crc32fast::Hasher) -> Result<()> {
        match &self.held {
            Some(Held::Bytes(bytes)) => sum.update(bytes),
            Some(Held::Numbers(values, _)) => sum.update(bytemuck::cast_slice(values)),
            // No model that is sampled in shards reads labels.
            Some(Held::Labels(_)) => {}
            Some(Held::Network(network)) => {
                sum.update(bytemuck::cast_slice(network.graph.csr().0));
                sum.update(bytemuck::cast_slice(network.graph.csr().1));
            }
            None if !self.name.is_file() => {}
            None => {
                let (mut file, mut buffer) =
                    (self.open().map_err(|fault| self.blame(fault))?, vec![0; 1 << 17]);
                while let len @ 1.. =
                    file.read(&mut buffer).map_err(|cause| self.blame(cause.into()))?
                {
                    sum.update(&buffer[..len]);
                }
            }
        }
        Ok(())
    }

    /// The CRC-32 of the contents of `inputs`, if there are any.
    pub fn checksum(inputs: &[Self]) -> Result<Option<u32>> {
        let mut sum = crc32fast::Hasher::new();
        inputs.iter().try_for_each(|input| input.add_to(&mut sum))?;
        Ok(Some(sum.finalize()).filter(|&sum| sum != 0))
    }

    /// The list that is held, or `None` for a file.
    fn list<T>(&self, parse: impl Fn(f64) -> Option<T>, expected: &str) -> Result<Option<Vec<T>>> {
        let values = match &self.held {
            None => return Ok(None),
            Some(Held::Numbers(values, 1)) => values,
            Some(_) => return Err(self.blame(fault(None, "it must hold one number a node"))),
        };
        let parse = |(node, &value): (usize, &f64)| {
            let problem = || format!("node {node} has {value}, but each must have {expected}");
            parse(value).ok_or_else(|| self.blame(fault(None, problem())))
        };
        values.iter().enumerate().map(parse).collect::<Result<_>>().map(Some)
    }

    pub(super) fn open(&self) -> Reading<Box<dyn Read + Send + '_>> {
        match &self.held {
            None => source::open(&self.name),
            Some(Held::Bytes(bytes)) => Ok(Box::new(&bytes[..])),
            Some(_) => Err(fault(None, "it is not the kind of thing that is read here")),
        }
    }

    pub(super) fn blame(&self, fault: Fault) -> Error {
        fault.in_file(&self.name)
    }
}
