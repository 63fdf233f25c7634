//! GraphML. The nodes of nested graphs belong to the one graph.

use std::borrow::Cow;
use std::collections::HashMap;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::collector::Collector;
use super::declared::Declared;
use super::fault::{Reading, fault, quoted, refuse};
use super::source::{Counted, Source};

const DEEPEST: usize = 200;

/// An element that is open.
enum Open {
    Root,
    /// With the attribute's name, if it is one of nodes.
    Key(Option<String>),
    Graph {
        is_directed: bool,
    },
    Node(u32),
    Edge,
    /// Text for an attribute: of a node, or its default.
    Value(String, Option<u32>),
    Other,
}

#[derive(Default)]
struct Parser {
    graph: Declared,
    open: Vec<Open>,
    /// The attribute name of each key.
    keys: HashMap<String, String>,
    text: String,
    has_graph: bool,
    weights: u64,
}

/// The values of some of an element's attributes.
fn values<'a, const N: usize>(
    element: &'a BytesStart,
    names: [&str; N],
    line: u64,
) -> Reading<[Option<Cow<'a, str>>; N]> {
    let mut found = [const { None }; N];
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| fault(line, error))?;
        if let Some(index) = names.iter().position(|&name| name == attribute.key.0) {
            found[index] = Some(
                attribute
                    .normalized_value(XmlVersion::default())
                    .map_err(|error| fault(line, error))?,
            );
        }
    }
    Ok(found)
}

impl Parser {
    fn start(&mut self, element: &BytesStart, line: u64) -> Reading<()> {
        let name = element.local_name();
        let opened = match (self.open.last(), name.as_ref()) {
            _ if self.open.len() == DEEPEST => {
                refuse!(line, "elements are nested more than {DEEPEST} deep")
            }
            (None, "graphml") => Open::Root,
            (None, other) => refuse!(line, "this is {}, not GraphML", quoted(format!("<{other}>"))),
            (Some(Open::Root), "key") => {
                let [id, name, domain] = values(element, ["id", "attr.name", "for"], line)?;
                let id = id.unwrap_or_default().into_owned();
                let name = name.map_or_else(|| id.clone(), Cow::into_owned);
                self.keys.insert(id, name.clone());
                Open::Key(
                    Some(name).filter(|_| matches!(domain.as_deref(), None | Some("node" | "all"))),
                )
            }
            (Some(Open::Root), "graph") if self.has_graph => {
                refuse!(line, "a second graph starts here")
            }
            (Some(Open::Root | Open::Node(_) | Open::Edge), "graph") => {
                self.has_graph = true;
                Open::Graph {
                    is_directed: values(element, ["edgedefault"], line)?[0].as_deref()
                        != Some("undirected"),
                }
            }
            (Some(Open::Graph { .. }), "node") => {
                let [Some(id)] = values(element, ["id"], line)? else {
                    refuse!(line, "the node has no id")
                };
                Open::Node(self.graph.declare(id.as_bytes(), line)?)
            }
            (Some(&Open::Graph { is_directed }), "edge") => {
                let [Some(source), Some(target), directed] =
                    values(element, ["source", "target", "directed"], line)?
                else {
                    refuse!(line, "the edge needs a source and a target");
                };
                let pair = [
                    self.graph.refer(source.as_bytes(), line)?,
                    self.graph.refer(target.as_bytes(), line)?,
                ];
                let is_arc =
                    directed.map_or(is_directed, |directed| matches!(&*directed, "true" | "1"));
                if is_arc {
                    self.graph.arcs.push(pair)
                } else {
                    self.graph.edges.push(pair)
                }
                Open::Edge
            }
            (Some(Open::Graph { .. }), "hyperedge") => {
                refuse!(line, "a hyperedge has no place in a simple graph")
            }
            (Some(Open::Key(Some(name))), "default") => Open::Value(name.clone(), None),
            (Some(parent @ (Open::Node(_) | Open::Edge)), "data") => {
                let key = values(element, ["key"], line)?
                    .into_iter()
                    .flatten()
                    .next()
                    .unwrap_or_default();
                let name = self.keys.get(&*key).map_or(&*key, String::as_str);
                if let &Open::Node(node) = parent {
                    Open::Value(name.to_owned(), Some(node))
                } else {
                    self.weights += u64::from(name.eq_ignore_ascii_case("weight"));
                    Open::Other
                }
            }
            // yEd keeps a node's label among its graphics.
            (_, "NodeLabel") => self
                .open
                .iter()
                .rev()
                .find_map(|open| {
                    if let &Open::Node(node) = open {
                        Some(Open::Value("label".to_owned(), Some(node)))
                    } else {
                        None
                    }
                })
                .unwrap_or(Open::Other),
            _ => Open::Other,
        };
        self.text.clear();
        self.open.push(opened);
        Ok(())
    }

    fn end(&mut self) {
        match self.open.pop() {
            _ if self.text.trim().is_empty() => {}
            Some(Open::Value(name, Some(node))) => {
                self.graph.attribute(&name).set(node, self.text.trim().as_bytes())
            }
            Some(Open::Value(name, None)) => {
                self.graph.attribute(&name).default = Some(self.text.trim().into())
            }
            _ => {}
        }
        self.text.clear();
    }

    fn add_text(&mut self, text: &str) {
        if matches!(self.open.last(), Some(Open::Value(..))) {
            self.text.push_str(text);
        }
    }
}

pub fn read(source: Source, into: &mut Collector) -> Reading<()> {
    let mut reader = Reader::from_reader(Counted::new(source));
    let (mut parser, mut buffer) = (Parser::default(), Vec::new());
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer);
        // The pieces of one value count as one item.
        if !matches!(parser.open.last(), Some(Open::Value(..)))
            || !matches!(event, Ok(Event::Text(_) | Event::CData(_) | Event::GeneralRef(_)))
        {
            reader.get_mut().next_item()?;
        }
        let line = reader.get_ref().line;
        match event {
            Err(quick_xml::Error::Encoding(_)) => {
                refuse!(line, "the text is not UTF-8. Give --encoding, such as --encoding latin1")
            }
            Err(error) => refuse!(line, "the XML is damaged or truncated: {error:.200}"),
            Ok(Event::Start(element)) => parser.start(&element, line)?,
            Ok(Event::Empty(element)) => parser.start(&element, line).map(|()| parser.end())?,
            Ok(Event::End(_)) => parser.end(),
            Ok(Event::Text(text)) => parser.add_text(&text.xml10_content()),
            Ok(Event::CData(text)) => parser.add_text(&text.xml10_content()),
            Ok(Event::GeneralRef(name)) => {
                parser.add_text(
                    &quick_xml::escape::unescape(&format!("&{};", &*name))
                        .map_err(|error| fault(line, error))?,
                );
            }
            Ok(Event::Eof) if !parser.open.is_empty() => {
                refuse!(line, "the file ends inside an element: it is truncated")
            }
            Ok(Event::Eof) if !parser.has_graph => {
                refuse!(line, "there is no <graph> in this GraphML file")
            }
            Ok(Event::Eof) => break,
            Ok(_) => {}
        }
    }
    into.set_aside.weights += parser.weights;
    // igraph and yEd make up the ids n0, n1 and so on, and keep the names in an attribute.
    let are_made_up = parser.graph.ids.names.iter().all(|id| matches!(id, [b'n', b'0'..=b'9', ..]));
    parser.graph.finish(if are_made_up { &["name", "label"] } else { &[] }, into)
}
