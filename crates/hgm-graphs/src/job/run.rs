//! Runs a job.

use std::borrow::Cow;
use std::io::Write;
use std::time::Instant;

use hgm_core::sink::{Csr, Degrees};
use hgm_core::{Graph, Monitor, Rows, Sink, stream};
use hgm_io::{Attribute, Contents, EdgeSource, Manifest, Output, Result};

use super::{Job, Sampled, Summary};
use crate::any_model::Drawn;
use crate::files::{self, fill};
use crate::{Backend, Need, figures};

/// Who gets the edges, besides the job's file.
enum Taker<'a> {
    Nobody,
    Memory(&'a mut Option<Sampled>),
    Writer(&'a mut (dyn Write + Send)),
}

impl Job<'_> {
    /// Runs the job.
    pub fn run(&self, monitor: &dyn Monitor) -> Result<Summary> {
        self.run_for(Taker::Nobody, monitor)
    }

    /// Runs the job, and keeps the graph in memory. One that is not expected to fit is refused.
    pub fn run_and_keep(&self, monitor: &dyn Monitor) -> Result<(Summary, Sampled)> {
        let mut sampled = None;
        let summary = self.run_for(Taker::Memory(&mut sampled), monitor)?;
        Ok((summary, sampled.expect("a job that succeeds has a graph")))
    }

    /// Runs the job, and sends the edges to `writer` in the output's format, in place of its file.
    pub fn run_into(
        &self,
        writer: &mut (dyn Write + Send),
        monitor: &dyn Monitor,
    ) -> Result<Summary> {
        let mut job = self.clone();
        (job.output.format, job.output.path) = (Some(self.output.style(false)?.format), None);
        job.run_for(Taker::Writer(writer), monitor)
    }

    fn run_for(&self, taker: Taker, monitor: &dyn Monitor) -> Result<Summary> {
        let (start, style) = (Instant::now(), self.output.style(false)?);
        let (finished, keeps) = (self.finished_edges()?, matches!(taker, Taker::Memory(_)));
        let [
            mut edges_out,
            mut nodes_out,
            mut theta_out,
            mut degrees_out,
            mut labels_out,
            mut plot_out,
            mut manifest_out,
        ] = files::create(self.targets(finished.is_none(), keeps)?)?;

        let need = match taker {
            Taker::Nobody if edges_out.is_none() && self.wants_degrees() => Need::Degrees,
            Taker::Nobody if edges_out.is_none() => Need::Count,
            _ => Need::Edges,
        };
        let is_idle = finished.is_some() && need == Need::Count;
        let backend = if is_idle { Backend::Cpu } else { self.backend };
        let drawn = self.model.draw((self.seed, backend, self.shard()), need, monitor)?;
        let (rows, mut contents) = (drawn.rows.clone(), Contents::new(drawn.nodes()));
        contents.names = self.names.unwrap_or(contents.names);
        (contents.attributes, contents.comments) = (self.attributes, self.comments());
        let tally = (need == Need::Edges && self.wants_degrees())
            .then(|| Degrees::new(drawn.nodes()))
            .transpose()?;
        let source = Source { drawn: &drawn, degrees: tally };
        let sent = match taker {
            Taker::Nobody => fill(&mut edges_out, |out| style.write(out, &contents, &source))?,
            Taker::Writer(writer) => Some(style.write(writer, &contents, &source)?),
            Taker::Memory(kept) => {
                let graph = source.graph()?.into_owned();
                let stored = files::Stored { graph: &graph, monitor };
                fill(&mut edges_out, |out| style.write(out, &contents, &stored))?;
                let (latent, latent_names) = (drawn.latent(), self.model.latent_names());
                let labels = self.model.has_labels().then(|| drawn.labels());
                Some(kept.insert(Sampled { graph, latent, latent_names, labels }).graph.edges())
            }
        };
        let (edges, degrees) = match sent {
            Some(edges) => (edges, source.degrees.map(Degrees::finish).unwrap_or_default()),
            None if need == Need::Count => {
                (finished.map_or_else(|| drawn.count(), Ok)?, Vec::new())
            }
            None => {
                let degrees = drawn.degrees()?;
                (degrees.iter().map(|&degree| u64::from(degree)).sum::<u64>() / 2, degrees)
            }
        };

        if nodes_out.is_some() {
            let (attributes, mut contents) = (self.node_table(&drawn), contents.clone());
            contents.attributes = &attributes;
            self.output.fill_nodes(&mut nodes_out, &contents)?;
        }
        fill(&mut theta_out, |out| {
            hgm_io::write_values(out, &drawn.latent(), self.model.latent_names().len())
        })?;
        fill(&mut degrees_out, |out| hgm_io::write_values(out, &degrees, 1))?;
        fill(&mut labels_out, |out| hgm_io::write_values(out, &drawn.labels(), 1))?;
        fill(&mut plot_out, |out| {
            let figure = figures::degrees(Some(&degrees.iter().copied().collect()), &[]);
            out.write_all(figure.to_svg().as_bytes())
        })?;
        monitor.check()?;
        let outputs = [edges_out, nodes_out, theta_out, degrees_out, labels_out, plot_out];
        Output::finish(outputs.into_iter().flatten())?;
        // The manifest goes last, so that it vouches only for a part that is in place.
        if let Some(part) = self.part() {
            let manifest = Manifest { rows: [rows.start, rows.end], edges, ..self.manifest()? };
            fill(&mut manifest_out, |out| {
                Manifest { bytes: part.metadata()?.len(), ..manifest }.write(out)
            })?;
            Output::finish(manifest_out)?;
        }
        Ok(Summary {
            rows,
            edges,
            given_theta: drawn.given_theta(),
            was_finished: finished.is_some(),
            backend: drawn.engine.backend(),
            device: drawn.engine.device(),
            seconds: start.elapsed().as_secs_f64(),
        })
    }

    /// The columns of the table of nodes.
    fn node_table(&self, drawn: &Drawn) -> Vec<Attribute> {
        let (names, latent) = (self.model.latent_names(), drawn.latent());
        let columns = names.iter().enumerate().map(|(column, name)| {
            let values = latent.iter().skip(column).step_by(names.len());
            Attribute::new(name, values.map(|value| format!("{value:?}")).collect())
        });
        let labels = self
            .model
            .has_labels()
            .then(|| Attribute::new("label", drawn.labels().iter().map(u32::to_string).collect()));
        self.attributes.iter().cloned().chain(columns).chain(labels).collect()
    }

    fn comments(&self) -> Vec<String> {
        let shard = self.shard.map(|shard| format!(" --shard {shard}")).unwrap_or_default();
        let command =
            (!self.command.is_empty()).then(|| format!("Command: {}{shard}", self.command));
        command.into_iter().chain([format!("Stream version: {}", stream::VERSION)]).collect()
    }
}

/// A drawn graph as a file's writer sees it.
struct Source<'a> {
    drawn: &'a Drawn<'a>,
    /// Counts the degrees of the edges that are sent.
    degrees: Option<Degrees>,
}

impl EdgeSource for Source<'_> {
    fn count(&self) -> hgm_core::Result<u64> {
        self.drawn.count()
    }

    fn send(&self, sink: &dyn Sink) -> hgm_core::Result<u64> {
        match &self.degrees {
            Some(degrees) => self.drawn.send(&WithDegrees { sink, degrees }),
            None => self.drawn.send(sink),
        }
    }

    fn graph(&self) -> hgm_core::Result<Cow<'_, Graph>> {
        let sink = Csr::new(self.drawn.nodes(), self.drawn.edges())?;
        self.send(&sink)?;
        sink.finish(self.drawn.monitor).map(Cow::Owned)
    }
}

/// Counts degrees on the way to another sink.
struct WithDegrees<'a> {
    sink: &'a dyn Sink,
    degrees: &'a Degrees,
}

impl Sink for WithDegrees<'_> {
    fn accept(&self, rows: Rows<'_>, bytes: &mut Vec<u8>) -> hgm_core::Result<()> {
        self.degrees.add(rows);
        self.sink.accept(rows, bytes)
    }

    fn commit(&self, bytes: &[u8]) -> hgm_core::Result<()> {
        self.sink.commit(bytes)
    }
}
