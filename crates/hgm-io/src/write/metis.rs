//! METIS adjacency lists.

use std::io::Write;

use hgm_core::{Graph, Result, Rows};

use super::edges::Ordered;
use super::{Contents, Style, decimal};

pub fn write(
    out: &mut (dyn Write + Send),
    style: &Style,
    contents: &Contents,
    graph: &Graph,
) -> Result<u64> {
    let comments =
        style.comments("%", &[vec!["METIS graph".to_owned()], contents.comments.clone()].concat());
    let flags = if style.weights.is_some() { " 001" } else { "" };
    out.write_all(format!("{comments}{} {}{flags}\n", graph.nodes(), graph.edges()).as_bytes())?;
    let drawer = style.weights.map(|weights| weights.drawer(false));
    let encode = |rows: Rows<'_>, bytes: &mut Vec<u8>| {
        bytes.clear();
        let mut weights =
            drawer.as_ref().map(|drawer| drawer.draw(rows)).unwrap_or_default().into_iter();
        for (_, columns) in rows.iter() {
            for &column in columns {
                for number in [column + 1].into_iter().chain(weights.next()) {
                    decimal::push(number, bytes);
                    bytes.push(b' ');
                }
            }
            bytes.pop_if(|last| *last == b' ');
            bytes.push(b'\n');
        }
    };
    graph.send(Graph::neighbours, &Ordered::new(out, encode), &())?;
    Ok(graph.edges())
}
