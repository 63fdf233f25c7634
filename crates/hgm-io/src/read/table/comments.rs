//! What the comments above an edge list say about it: SNAP's, KONECT's and ours.

use crate::number::whole_number;

#[derive(Default)]
pub struct Claims {
    /// Each with its line.
    pub nodes: Option<(u64, u64)>,
    pub edges: Option<(u64, u64)>,
    /// The first node's number.
    pub first: Option<u32>,
    pub undirected: bool,
    /// The two columns number two different sets of nodes.
    pub bipartite: bool,
    /// Rows may leave out their last cells.
    pub ragged: bool,
    /// hgm wrote the file.
    pub ours: bool,
    pub command: Option<String>,
}

impl Claims {
    pub fn read(comments: &[(u64, String)]) -> Self {
        let mut claims = Self::default();
        for (index, (line, comment)) in comments.iter().enumerate() {
            let text = comment.trim_start_matches(['#', '%']).trim();
            let words: Vec<_> =
                text.split([' ', '\t', ':']).filter(|word| !word.is_empty()).collect();
            // A count too large to parse must still be refused, not overlooked.
            let count = |word: &str| {
                let digits = word.trim_end_matches([',', ';']).replace(',', "");
                whole_number(&digits)
                    .or(digits.parse::<f64>().ok().filter(|&count| count > 1e19).map(|_| u64::MAX))
                    .map(|count| (count, *line))
            };
            match words[..] {
                ["Command", ..] => {
                    claims.command = text.strip_prefix("Command: ").map(str::to_owned)
                }
                ["Stream", "version", ..] | ["Written", "by", "hgm"] => claims.ours = true,
                ["Undirected", "graph", ..] => claims.undirected = true,
                [kind @ ("sym" | "asym" | "bip"), ..] if index == 0 && comment.starts_with('%') => {
                    (claims.undirected, claims.bipartite) = (kind != "asym", kind == "bip");
                    (claims.ragged, claims.first) = (true, Some(1));
                }
                [edges, nodes, ..] if index == 1 && claims.ragged => {
                    (claims.edges, claims.nodes) = (count(edges), count(nodes))
                }
                [first, ..] if ["nodes", "edges"].contains(&first.to_lowercase().as_str()) => {
                    for two in words.windows(2) {
                        match two[0].to_lowercase().as_str() {
                            "nodes" => claims.nodes = claims.nodes.or(count(two[1])),
                            "edges" => claims.edges = claims.edges.or(count(two[1])),
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
        }
        claims
    }
}
