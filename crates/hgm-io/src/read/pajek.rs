//! Pajek networks and projects.

use super::collector::{Collector, Pairs};
use super::declared::Declared;
use super::fault::{Reading, quoted, refuse};
use super::lines::{Blocks, Cell, SPACES};
use super::source::Source;
use crate::number::{real_number, whole_number};

#[derive(Default)]
enum Section {
    #[default]
    Start,
    Vertices,
    Pairs {
        are_arcs: bool,
    },
    Lists {
        are_arcs: bool,
    },
    /// The entries so far.
    Matrix(u64),
    /// A partition or a vector: its name, and the values so far.
    Values(String, u32),
    Ignored,
}

#[derive(Default)]
struct Parser {
    section: Section,
    /// All nodes, and those of the first mode.
    nodes: Option<(u32, u32)>,
    /// By node from 0. Its ids are filled in at the end, and only if there are attributes.
    graph: Declared,
    has_attributes: bool,
    has_edges: bool,
    weights: u64,
}

impl Parser {
    /// The rows and the columns of a `*Matrix`.
    fn matrix_shape(&self) -> (u64, u64) {
        let (nodes, first_mode) = self.nodes.unwrap_or_default();
        if first_mode > 0 {
            (first_mode.into(), (nodes - first_mode).into())
        } else {
            (nodes.into(), nodes.into())
        }
    }

    fn end_section(&self, line: u64) -> Reading<()> {
        let (height, width) = self.matrix_shape();
        match self.section {
            Section::Matrix(entries) if entries != height * width => refuse!(
                line,
                "the matrix has {entries} entries, not {height} × {width}: is it truncated?"
            ),
            _ => Ok(()),
        }
    }

    fn start_section(&mut self, line: u64, cells: &[Cell], into: &mut Collector) -> Reading<()> {
        self.end_section(line)?;
        let word =
            |index: usize| String::from_utf8_lossy(cells.get(index).map_or(&[], |cell| cell));
        self.section = match word(0).to_lowercase().as_str() {
            "*network" if self.nodes.is_some() => refuse!(line, "a second network starts here"),
            "*network" => Section::Start,
            "*vertices" if matches!(self.section, Section::Values(..) | Section::Ignored) => {
                return Ok(());
            }
            "*vertices" if self.nodes.is_some() => refuse!(line, "a second network starts here"),
            "*vertices" => {
                let Some(nodes) = whole_number(&word(1)) else {
                    refuse!(line, "*Vertices needs the node count")
                };
                let first_mode =
                    whole_number(&word(2)).filter(|&first_mode| first_mode < nodes).unwrap_or(0);
                self.nodes = Some((into.state(nodes, Some(1), line)?, first_mode as u32));
                Section::Vertices
            }
            _ if self.nodes.is_none() => {
                refuse!(line, "{} comes before *Vertices", quoted(&cells[0]))
            }
            kind @ ("*edges" | "*arcs") => Section::Pairs { are_arcs: kind == "*arcs" },
            kind @ ("*edgeslist" | "*arcslist") => Section::Lists { are_arcs: kind == "*arcslist" },
            "*matrix" => Section::Matrix(0),
            kind @ ("*partition" | "*vector") => Section::Values(
                if cells.len() > 1 { word(1).into_owned() } else { kind[1..].to_owned() },
                0,
            ),
            "*permutation" | "*cluster" | "*hierarchy" => Section::Ignored,
            _ => refuse!(line, "the section {} is not one that can be read", quoted(&cells[0])),
        };
        self.has_edges |= matches!(
            self.section,
            Section::Pairs { .. } | Section::Lists { .. } | Section::Matrix(_)
        );
        Ok(())
    }

    fn row(&mut self, line: u64, cells: &[Cell]) -> Reading<()> {
        let (nodes, first_mode) = self.nodes.unwrap_or_default();
        let (height, width) = self.matrix_shape();
        let node = |cell: &Cell| {
            let number = str::from_utf8(cell)
                .ok()
                .and_then(|text| whole_number(text.trim_start_matches('-')));
            match number.filter(|number| (1..=nodes.into()).contains(number)) {
                Some(number) => Ok(number as u32 - 1),
                None => refuse!(line, "{} is not a node from 1 to {nodes}", quoted(cell)),
            }
        };
        let Declared { edges, arcs, .. } = &mut self.graph;
        let mut join = |is_arc: bool, pair| if is_arc { arcs.push(pair) } else { edges.push(pair) };
        // A relation's number may stand first.
        let ends = if cells[0].ends_with(b":") { &cells[1..] } else { cells };
        match &mut self.section {
            Section::Start => refuse!(line, "expected *Vertices, but found {}", quoted(&cells[0])),
            Section::Vertices => {
                let node = node(&cells[0])?;
                if let Some(label) = cells.get(1) {
                    self.graph.attribute("label").set(node, label);
                    self.has_attributes = true;
                }
            }
            Section::Pairs { are_arcs } => {
                let [from, to, rest @ ..] = ends else {
                    refuse!(line, "expected two nodes: is the file truncated?")
                };
                join(*are_arcs, [node(from)?, node(to)?]);
                self.weights +=
                    u64::from(rest.first().is_some_and(|cell| real_number(cell).is_some()));
            }
            Section::Lists { are_arcs } => {
                for to in ends.iter().skip(1) {
                    join(*are_arcs, [node(&ends[0])?, node(to)?]);
                }
            }
            Section::Matrix(entries) => {
                for cell in cells {
                    let Some(value) = real_number(cell).filter(|_| *entries < height * width)
                    else {
                        refuse!(
                            line,
                            "{} is not an entry of a {height} × {width} matrix",
                            quoted(cell)
                        );
                    };
                    if value != 0.0 {
                        join(
                            first_mode == 0,
                            [(*entries / width) as u32, first_mode + (*entries % width) as u32],
                        );
                        self.weights += u64::from(value != 1.0);
                    }
                    *entries += 1;
                }
            }
            Section::Values(name, node) if *node < nodes => {
                self.graph.attribute(name).set(*node, &cells[0]);
                (*node, self.has_attributes) = (*node + 1, true);
            }
            Section::Values(..) | Section::Ignored => {}
        }
        Ok(())
    }
}

pub fn read(source: Source, into: &mut Collector) -> Reading<()> {
    let (mut blocks, mut parser) = (Blocks::new(source, SPACES), Parser::default());
    blocks.for_each_record(|line, cells| match cells.first().and_then(|cell| cell.first()) {
        None | Some(b'%' | b'#') => Ok(()),
        Some(b'*') => parser.start_section(line, cells, into),
        Some(_) => parser.row(line, cells),
    })?;
    parser.end_section(blocks.last_line())?;
    let Some((nodes, _)) = parser.nodes else { refuse!(None, "there is no *Vertices line") };
    if !parser.has_edges
        && parser.has_attributes
        && parser.graph.attribute("label").values().count() < nodes as usize
    {
        refuse!(blocks.last_line(), "the file ends among its vertices: is it truncated?");
    }
    into.set_aside.weights += parser.weights;
    if !parser.has_attributes {
        let numbered = |mut pairs: Pairs| {
            pairs.renumber(|node| node + 1);
            pairs
        };
        into.rows += parser.graph.edges.len() + parser.graph.arcs.len();
        into.add_numbered(numbered(parser.graph.edges), true);
        into.add_numbered(numbered(parser.graph.arcs), false);
        return Ok(());
    }
    crate::room::require_memory(
        200.0 * f64::from(nodes),
        &format!("a graph of {nodes} named nodes"),
    )?;
    for number in 1..=nodes {
        parser.graph.declare(number.to_string().as_bytes(), 1)?;
    }
    parser.graph.finish(&["label"], into)
}
