//! GML: nested lists of keys and values.

use std::io::BufRead;

use super::collector::Collector;
use super::declared::Declared;
use super::fault::{Reading, quoted, refuse};
use super::source::{Counted, Source};

const DEEPEST: u32 = 200;

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Open,
    Close,
    Word,
    Text,
    End,
}

struct Parser<'a> {
    input: Counted<'a>,
    key: Vec<u8>,
    /// The last word or string.
    value: Vec<u8>,
}

impl Parser<'_> {
    /// Moves input to `value` up to the first byte that `stops`, which is returned and left.
    #[inline]
    fn take_until(&mut self, stops: impl Fn(u8) -> bool) -> Reading<Option<u8>> {
        self.value.clear();
        loop {
            let buffer = self.input.fill_buf()?;
            let stop = buffer.iter().position(|&byte| stops(byte));
            let (len, found) = (stop.unwrap_or(buffer.len()), stop.map(|at| buffer[at]));
            self.value.extend_from_slice(&buffer[..len]);
            self.input.consume(len);
            if found.is_some() || len == 0 {
                return self.input.next_item().map(|()| found);
            }
        }
    }

    fn token(&mut self) -> Reading<Token> {
        loop {
            let token = match self.take_until(|byte| !byte.is_ascii_whitespace())? {
                None => return Ok(Token::End),
                Some(b'#') => {
                    self.take_until(|byte| matches!(byte, b'\n' | b'\r'))?;
                    continue;
                }
                Some(b'[') => Token::Open,
                Some(b']') => Token::Close,
                Some(b'"') => {
                    let line = self.input.line;
                    self.input.consume(1);
                    if self.take_until(|byte| byte == b'"')?.is_none() {
                        refuse!(line, "a string is never closed: is the file truncated?");
                    }
                    if let Some(Ok(plain)) = str::from_utf8(&self.value)
                        .ok()
                        .filter(|text| text.contains('&'))
                        .map(quick_xml::escape::unescape)
                    {
                        self.value = plain.into_owned().into_bytes();
                    }
                    Token::Text
                }
                Some(_) => {
                    return self
                        .take_until(|byte| byte.is_ascii_whitespace() || b"[]\"".contains(&byte))
                        .map(|_| Token::Word);
                }
            };
            self.input.consume(1);
            return Ok(token);
        }
    }

    /// Reads a key and the start of its value. `None` ends the list, which `closing` must do.
    fn entry(&mut self, closing: Token) -> Reading<Option<Token>> {
        match self.token()? {
            token if token == closing => return Ok(None),
            Token::Word if self.value[0].is_ascii_alphabetic() || self.value[0] == b'_' => {
                std::mem::swap(&mut self.key, &mut self.value)
            }
            Token::End => refuse!(self.input.line, "the file ends inside a list: it is truncated"),
            Token::Word | Token::Text => {
                refuse!(self.input.line, "expected a GML key, but found {}", quoted(&self.value))
            }
            Token::Open | Token::Close => {
                refuse!(self.input.line, "a bracket stands where a key belongs")
            }
        }
        match self.token()? {
            Token::End => refuse!(
                self.input.line,
                "the file ends after the key {}: it is truncated",
                quoted(&self.key)
            ),
            Token::Close => refuse!(self.input.line, "the key {} has no value", quoted(&self.key)),
            token => Ok(Some(token)),
        }
    }

    fn skip_list(&mut self) -> Reading<()> {
        let mut depth = 1;
        while depth > 0 {
            match self.entry(Token::Close)? {
                None => depth -= 1,
                Some(Token::Open) if depth == DEEPEST => {
                    refuse!(self.input.line, "lists are nested more than {DEEPEST} deep")
                }
                Some(Token::Open) => depth += 1,
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// Calls `each` with the plain keys and values of the list that has just opened.
    fn list(&mut self, mut each: impl FnMut(&[u8], &[u8]) -> Reading<()>) -> Reading<()> {
        while let Some(token) = self.entry(Token::Close)? {
            if token == Token::Open { self.skip_list()? } else { each(&self.key, &self.value)? }
        }
        Ok(())
    }

    fn node(&mut self, graph: &mut Declared) -> Reading<()> {
        let (line, mut node, mut values) = (self.input.line, None, Vec::new());
        self.list(|key, value| {
            match key {
                b"id" if node.is_none() => node = Some(graph.declare(value, line)?),
                _ => values.push((String::from_utf8_lossy(key).into_owned(), value.to_vec())),
            }
            Ok(())
        })?;
        let Some(node) = node else { refuse!(line, "the node has no id") };
        values.iter().for_each(|(key, value)| graph.attribute(key).set(node, value));
        Ok(())
    }

    /// Returns whether the edge has a weight.
    fn edge(&mut self, graph: &mut Declared) -> Reading<bool> {
        let (line, mut ends, mut has_weight) = (self.input.line, [None; 2], false);
        self.list(|key, value| {
            match key {
                b"source" => ends[0] = Some(graph.refer(value, line)?),
                b"target" => ends[1] = Some(graph.refer(value, line)?),
                b"weight" | b"value" => has_weight = true,
                _ => {}
            }
            Ok(())
        })?;
        let [Some(source), Some(target)] = ends else {
            refuse!(line, "the edge needs a source and a target")
        };
        graph.edges.push([source, target]);
        Ok(has_weight)
    }

    fn graph(&mut self, into: &mut Collector) -> Reading<()> {
        let (mut graph, mut is_directed) = (Declared::default(), false);
        while let Some(token) = self.entry(Token::Close)? {
            match (&self.key[..], token) {
                (b"node", Token::Open) => self.node(&mut graph)?,
                (b"edge", Token::Open) => {
                    into.set_aside.weights += u64::from(self.edge(&mut graph)?)
                }
                (_, Token::Open) => self.skip_list()?,
                (b"directed", _) => is_directed = self.value != b"0",
                _ => {}
            }
        }
        if is_directed {
            std::mem::swap(&mut graph.edges, &mut graph.arcs);
        }
        graph.check_references()?;
        graph.finish(&["label", "name"], into)
    }
}

pub fn read(source: Source, into: &mut Collector) -> Reading<()> {
    let mut parser = Parser { input: Counted::new(source), key: Vec::new(), value: Vec::new() };
    let mut has_graph = false;
    while let Some(token) = parser.entry(Token::End)? {
        match (&parser.key[..], token) {
            (b"graph", Token::Open) if std::mem::replace(&mut has_graph, true) => {
                refuse!(parser.input.line, "a second graph starts here")
            }
            (b"graph", Token::Open) => parser.graph(into)?,
            (_, Token::Open) => parser.skip_list()?,
            _ => {}
        }
    }
    if !has_graph {
        refuse!(None, "there is no `graph [` in this GML file");
    }
    Ok(())
}
