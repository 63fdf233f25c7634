//! The files that a job writes: where they go, whether they fit, and putting them in place.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use hgm_core::{Error as SampleError, Graph, Monitor, Shard, Sink};
use hgm_io::{
    Contents, EdgeSource, EdgeWeights, Error, Format, Network, Output, Result, Style, Target, room,
};

/// Where a graph is written, and how. `-` is standard output.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GraphOutput {
    /// The file for the edges.
    pub path: Option<PathBuf>,
    /// Its format, if not the one that its extension names.
    pub format: Option<Format>,
    /// Leaves out comments, and CSV's row of column names.
    pub no_header: bool,
    /// Writes each undirected edge both ways round.
    pub both_directions: bool,
    /// Weights to write beside the edges.
    pub edge_weights: Option<EdgeWeights>,
    /// The file for a table of the nodes.
    pub nodes_out: Option<PathBuf>,
}

impl GraphOutput {
    /// Writes the edges to `path`, in the format that its extension names.
    pub fn to(path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..Self::default() }
    }

    /// How the edges are written. It is an error if the options conflict.
    pub fn style(&self, directed: bool) -> Result<Style> {
        let mut style =
            Style::of_path(self.path.as_deref().unwrap_or(Path::new("-")), self.format)?;
        (style.header, style.both_directions, style.weights) =
            (!self.no_header, self.both_directions, self.edge_weights);
        style.check(directed)?;
        Ok(style)
    }

    /// Writes a network. No file changes unless all of them can be written.
    ///
    /// ```no_run
    /// use hgm_graphs::{GraphOutput, io};
    ///
    /// let network = io::read(&["polblogs.gml"], &io::ReadOptions::default())?;
    /// GraphOutput::to("polblogs.mtx").write(&network, &())?;
    /// # Ok::<(), hgm_graphs::Error>(())
    /// ```
    pub fn write(&self, network: &Network, monitor: &dyn Monitor) -> Result<()> {
        let (graph, contents) = (&network.graph, Contents::of(network));
        let style = self.style(graph.is_directed())?;
        let size = style.expected_bytes(graph.nodes(), graph.edges() as f64);
        let wanted = [
            ("output", self.path.as_deref(), size),
            ("nodes_out", self.nodes_out.as_deref(), 8.0 * f64::from(graph.nodes())),
        ];
        let [mut edges, mut nodes] = create(targets(wanted, Shard::WHOLE, "this graph")?)?;
        fill(&mut edges, |out| style.write(out, &contents, &Stored { graph, monitor }))?;
        self.fill_nodes(&mut nodes, &contents)?;
        monitor.check()?;
        Output::finish([edges, nodes].into_iter().flatten())
    }

    /// Writes the table of nodes to `output`, in the format that `nodes_out` names.
    pub(crate) fn fill_nodes(&self, output: &mut Option<Output>, nodes: &Contents) -> Result<()> {
        let name = self.nodes_out.as_deref().unwrap_or(Path::new("-"));
        fill(output, |out| hgm_io::write_nodes(out, name, nodes)).map(drop)
    }
}

/// A graph in memory, whose writing a monitor follows.
pub struct Stored<'a> {
    pub graph: &'a Graph,
    pub monitor: &'a dyn Monitor,
}

impl EdgeSource for Stored<'_> {
    fn count(&self) -> hgm_core::Result<u64> {
        Ok(self.graph.edges())
    }

    fn send(&self, sink: &dyn Sink) -> hgm_core::Result<u64> {
        self.graph.send(Graph::listed, sink, self.monitor)
    }

    fn graph(&self) -> hgm_core::Result<Cow<'_, Graph>> {
        Ok(Cow::Borrowed(self.graph))
    }
}

/// `path`, with `index` in place of `{shard}`.
pub fn numbered(path: &Path, index: u32) -> PathBuf {
    let replace = |text: &str| text.replace("{shard}", &index.to_string()).into();
    path.to_str().map_or_else(|| path.to_owned(), replace)
}

/// One file that may be wanted: its parameter's name, its path and its expected bytes.
pub type Wanted<'a> = (&'static str, Option<&'a Path>, f64);

/// Finds each file's target, and checks that they are distinct and that the disks have room.
pub fn targets<const N: usize>(
    wanted: [Wanted; N],
    shard: Shard,
    job: &str,
) -> Result<[Option<Target>; N]> {
    let mut targets = [const { None }; N];
    for (index, (name, path, _)) in wanted.into_iter().enumerate() {
        let target = path.map(|path| Target::of(&numbered(path, shard.index()))).transpose()?;
        if let Some(shared) =
            target.as_ref().filter(|found| found.path() != "/dev/null" && targets.contains(&target))
        {
            return Err(SampleError::parameter(
                name,
                shared.path().display(),
                "a file that no other output of this job uses",
            )
            .into());
        }
        targets[index] = target;
    }
    let files = || {
        targets.iter().zip(wanted).filter_map(|(target, wanted)| Some((target.as_ref()?, wanted.2)))
    };
    for (target, _) in files() {
        let in_folder =
            files().filter(|(other, _)| other.path().parent() == target.path().parent());
        room::require_disk(target, in_folder.map(|(_, size)| size).sum(), job)?;
    }
    Ok(targets)
}

/// Opens every target.
pub fn create<const N: usize>(targets: [Option<Target>; N]) -> Result<[Option<Output>; N]> {
    let mut outputs = [const { None }; N];
    for (output, target) in outputs.iter_mut().zip(targets) {
        *output = target.map(Output::create).transpose()?;
    }
    Ok(outputs)
}

/// Calls `write` if the output is wanted, and names the output in any error of the system's.
pub fn fill<T, E: Into<SampleError>>(
    output: &mut Option<Output>,
    write: impl FnOnce(&mut Output) -> Result<T, E>,
) -> Result<Option<T>> {
    let Some(output) = output else { return Ok(None) };
    write(output).map(Some).map_err(|error| match error.into() {
        SampleError::Io(cause) => output.error(cause),
        other => Error::Core(other),
    })
}

/// Writes one file whole or not at all.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let [mut output] = create([Some(Target::of(path)?)])?;
    fill(&mut output, |out| std::io::Write::write_all(out, bytes))?;
    Output::finish(output)
}
