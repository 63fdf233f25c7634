//! NumPy arrays in each layout, and matrices that span several parts.

use hgm_graphs::io::{Contents, Format, Style};
use hgm_graphs::{Backend, Graph, Hierarchical};

use crate::{describe, read, read_with};

fn npy(element: &str, is_by_column: bool, shape: &str, bytes: impl Iterator<Item = u8>) -> Vec<u8> {
    let order = if is_by_column { "True" } else { "False" };
    let header =
        format!("{{'descr': '{element}', 'fortran_order': {order}, 'shape': ({shape})}}\n");
    let start = b"\x93NUMPY\x01\x00".iter().copied().chain((header.len() as u16).to_le_bytes());
    start.chain(header.bytes()).chain(bytes).collect()
}

/// More edges than one part holds.
fn graph() -> Graph {
    let model = Hierarchical::with_mean_degree(5000, 20.0, 60.0).unwrap();
    hgm_graphs::sample(&model, 1, Backend::Cpu).unwrap()
}

#[test]
fn every_layout_of_an_edge_array_gives_the_graph() {
    let graph = graph();
    let (m, pairs) = (graph.edges(), || graph.pairs());
    let together = || pairs().flat_map(|(i, j)| [i, j]);
    let apart = || pairs().map(|pair| pair.0).chain(pairs().map(|pair| pair.1));
    let wide = |node| i64::from(node).to_le_bytes();
    let weighted = pairs().flat_map(|(i, j)| [i.into(), j.into(), 0.5]);
    for (index, file) in [
        npy("<i4", false, &format!("{m}, 2"), together().flat_map(u32::to_le_bytes)),
        npy(">u4", true, &format!("{m}, 2"), apart().flat_map(u32::to_be_bytes)),
        npy("<i8", false, &format!("2, {m}"), apart().flat_map(wide)),
        npy("<i8", true, &format!("2, {m}"), together().flat_map(wide)),
        npy("<f8", false, &format!("{m}, 3"), weighted.flat_map(f64::to_le_bytes)),
    ]
    .into_iter()
    .enumerate()
    {
        assert!(read("g.npy", &file).graph == graph, "layout {index}");
        for wrong in [&file[..file.len() - 8], &[&file[..], &[0]].concat()] {
            assert!(read_with("g.npy", wrong, |_| {}).unwrap_err().contains("truncated"));
        }
    }
}

#[test]
fn wide_and_negative_ids_are_not_narrowed() {
    let file = |ids: &[i64]| {
        let shape = format!("{}, 2", ids.len() / 2);
        npy("<i8", false, &shape, ids.iter().flat_map(|id| id.to_le_bytes()))
    };
    assert_eq!(describe(&read("g.npy", file(&[1, 2, 1, (1 << 32) + 2]))), "1-2 1-4294967298");
    let late = [&[1; 300_001][..], &[-1]].concat();
    assert!(read_with("g.npy", file(&late), |_| {}).unwrap_err().contains("element 300001"));
}

#[test]
fn a_sparse_matrix_keeps_its_edges_whether_or_not_it_is_symmetric() {
    let graph = graph();
    let turned = graph.pairs().map(|(i, j)| if (i + j) % 3 == 0 { [j, i] } else { [i, j] });
    let arcs = Graph::from_pairs(graph.nodes(), vec![turned.collect()], true).unwrap().0;
    for written in [&graph, &arcs] {
        let (mut file, mut contents) = (Vec::new(), Contents::new(graph.nodes()));
        contents.directed = written.is_directed();
        Style::new(Format::Npz).write(&mut file, &contents, written).unwrap();
        assert!(read("g.npz", &file).graph == graph);
        let directed = read_with("g.npz", &file, |options| options.directed = true).unwrap();
        assert!(directed.graph.csr() == written.csr());

        let middle = file.len() / 3;
        file[middle] ^= 1;
        assert!(read_with("g.npz", &file, |_| {}).unwrap_err().contains("damaged"));
    }
}
