//! METIS: a header, then each node's neighbours on a line of their own.

use std::hash::BuildHasher;

use super::collector::{Collector, Pairs};
use super::fault::{Reading, quoted, refuse};
use super::lines::{Blocks, Records, SPACES, is_comment, leading_number};
use super::source::Source;
use crate::number::{real_number, whole_number};

struct Header {
    line: u64,
    nodes: u32,
    edges: u64,
    /// The numbers before a node's neighbours.
    lead: u64,
    has_weights: bool,
}

impl Header {
    fn parse(text: &[u8], line: u64, into: &mut Collector) -> Reading<Self> {
        let numbers: Option<Vec<_>> =
            String::from_utf8_lossy(text).split_whitespace().map(whole_number).collect();
        let (nodes, edges, flags, constraints) = match numbers.as_deref() {
            Some(&[nodes, edges]) => (nodes, edges, 0, 1),
            Some(&[nodes, edges, flags]) => (nodes, edges, flags, 1),
            Some(&[nodes, edges, flags, constraints @ ..1024]) => {
                (nodes, edges, flags, constraints)
            }
            _ => refuse!(
                line,
                "expected METIS's node and edge counts, but found {}. For an edge list, give --from tsv",
                quoted(text)
            ),
        };
        if ![0, 1, 10, 11, 100, 101, 110, 111].contains(&flags) {
            refuse!(line, "METIS's format code is {flags}, but its digits must be 0 or 1");
        }
        let nodes = into.state(nodes, Some(1), line)?;
        if edges > u64::from(nodes).pow(2) {
            refuse!(
                line,
                "it states {edges} edges among {nodes} nodes. For an edge list, give --from tsv"
            );
        }
        Ok(Self {
            line,
            nodes,
            edges,
            lead: flags / 100 + flags / 10 % 10 * constraints,
            has_weights: flags % 10 == 1,
        })
    }
}

/// The next word of a line, and its value if it is a whole number. `text` runs past the line.
#[inline(always)]
fn next_word<'a>(text: &mut &'a [u8]) -> Option<(&'a [u8], Option<u64>)> {
    while let [b' ' | b'\t' | b'\r', rest @ ..] = *text {
        *text = rest;
    }
    if let Some((number, len)) =
        leading_number(text).filter(|&(_, len)| text[len].is_ascii_whitespace())
    {
        return Some((text.split_off(..len)?, Some(number.into())));
    }
    let len = text.iter().position(|byte| b" \t\r\n".contains(byte)).filter(|&len| len > 0)?;
    text.split_off(..len).map(|word| (word, str::from_utf8(word).ok().and_then(whole_number)))
}

pub fn read(source: Source, into: &mut Collector) -> Reading<()> {
    let mut blocks = Blocks::new(source, SPACES);
    let (mut header, mut node, mut listed) = (None, 0u64, 0u64);
    // Each edge is listed at both ends, so the hashes of the two listings must cancel.
    let (mut pairs, hasher, mut imbalance) =
        (Pairs::default(), foldhash::quality::RandomState::default(), 0u64);
    while let Some(block) = blocks.next()? {
        let mut records = Records::new(&block.text, block.first_line, SPACES);
        while !records.text.is_empty() {
            let (line, mut rest) = (records.line, records.text);
            let text = records.skip();
            let is_blank = text.trim_ascii().is_empty();
            let Some(Header { nodes, lead, has_weights, line: header_line, .. }) = header else {
                header = (!is_blank && !is_comment(text))
                    .then(|| Header::parse(text, line, into))
                    .transpose()?;
                continue;
            };
            if is_comment(text) || (is_blank && node == u64::from(nodes)) {
                continue;
            }
            node += 1;
            if node > u64::from(nodes) {
                refuse!(
                    line,
                    "there are more rows than the {nodes} nodes that line {header_line} states. For an edge list, give --from tsv"
                );
            }
            if (0..lead).any(|_| next_word(&mut rest).is_none()) {
                refuse!(line, "the node's own weights are missing");
            }
            while let Some((word, number)) = next_word(&mut rest) {
                let Some(other) = number.filter(|other| (1..=nodes.into()).contains(other)) else {
                    refuse!(line, "{} is not a node from 1 to {nodes}", quoted(word));
                };
                if has_weights
                    && !next_word(&mut rest).is_some_and(|(word, number)| {
                        number.is_some() || real_number(word).is_some()
                    })
                {
                    refuse!(line, "the edge to {other} has no weight");
                }
                listed += 1;
                let hash = hasher.hash_one(node.max(other) << 32 | node.min(other));
                imbalance = imbalance.wrapping_add(hash.wrapping_mul(node.cmp(&other) as u64));
                if other <= node {
                    pairs.push([node as u32, other as u32]);
                }
            }
        }
    }
    let Some(Header { line, nodes, edges, has_weights, .. }) = header else {
        refuse!(None, "METIS's header is missing")
    };
    // Editors drop the blank lines of isolated nodes from the end, which loses nothing.
    if pairs.len() != edges && listed != 2 * edges {
        let hint = if node < u64::from(nodes) { ": is it truncated?" } else { "" };
        refuse!(
            blocks.last_line(),
            "the file lists {} edges for {node} nodes, but line {line} states {edges} for {nodes}{hint}",
            listed / 2
        );
    }
    if imbalance != 0 {
        refuse!(
            blocks.last_line(),
            "some edge is listed at only one of its ends: is the file truncated?"
        );
    }
    into.rows += pairs.len();
    into.set_aside.weights += if has_weights { pairs.len() } else { 0 };
    into.add_numbered(pairs, true);
    Ok(())
}
