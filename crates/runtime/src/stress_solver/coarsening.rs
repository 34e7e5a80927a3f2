//! The graph algorithms of the set-up: aggregation, the coarse graph, and the order of the nodes.

use super::{
    csr::{CsrEntry, CsrMatrix},
    edge::{Edge, WORLD, renumbered},
    spring::{Elastic, Spring},
};

/// Marks a node that has no aggregate or rank yet. It is greater than every real index.
const UNASSIGNED: u32 = u32::MAX;

/// Groups of neighbouring nodes. Each group is one node of the next coarser level.
pub(super) struct Aggregates {
    pub count: usize,
    /// The index of each node's aggregate.
    pub of_node: Vec<u32>,
}

/// How many unassigned neighbours a node of this degree needs to start an aggregate.
///
/// Sheets converge only with small aggregates. In a solid, small ones would leave a coarse level that
/// costs more than the fine one.
fn free_neighbours_needed(degree: usize) -> usize {
    if degree <= 4 { degree.div_ceil(2) } else { (degree - 1).min(5) }
}

/// Groups the nodes greedily, in two passes.
pub(super) fn aggregate<I: Iterator<Item = usize>>(
    node_count: usize,
    neighbours: impl Fn(usize) -> I,
) -> Aggregates {
    // A node with enough unassigned neighbours starts an aggregate with them.
    let mut of_node = vec![UNASSIGNED; node_count];
    let mut count = 0;
    for node in 0..node_count {
        if of_node[node] != UNASSIGNED {
            continue;
        }
        let free = neighbours(node).filter(|&neighbour| of_node[neighbour] == UNASSIGNED).count();
        if free >= free_neighbours_needed(neighbours(node).count()) {
            for member in neighbours(node).chain([node]) {
                // A neighbour that has an aggregate keeps it, since that index is lower.
                of_node[member] = of_node[member].min(count);
            }
            count += 1;
        }
    }

    // Each remaining node joins the aggregate to which the first pass gave most of its neighbours.
    let first_pass = of_node.clone();
    for node in (0..node_count).filter(|&node| first_pass[node] == UNASSIGNED) {
        let adjacent = || {
            neighbours(node)
                .map(|neighbour| first_pass[neighbour])
                .filter(|&aggregate| aggregate != UNASSIGNED)
        };
        let votes = |candidate: &u32| adjacent().filter(|aggregate| aggregate == candidate).count();
        of_node[node] = adjacent().max_by_key(votes).unwrap_or(0);
    }
    Aggregates { count: count as usize, of_node }
}

/// The coarse graph: one edge for each pair of aggregates that `edges` join, with their springs summed.
pub(super) fn coarse_edges<S: Elastic>(
    edges: &[Edge<S>],
    aggregates: &Aggregates,
) -> Vec<Edge<Spring>> {
    #[derive(Clone, Copy)]
    struct KnownEdge {
        second_end: u32,
        index: u32,
    }

    let mut coarse: Vec<Edge<Spring>> = Vec::new();
    let mut known_by_first_end: Vec<Vec<KnownEdge>> = vec![Vec::new(); aggregates.count];
    for edge in edges {
        let ends @ [first_end, second_end] = renumbered(edge.ends, &aggregates.of_node);
        // An aggregate is rigid, so an edge inside it is never stretched.
        if first_end == second_end {
            continue;
        }
        let known_edges = &mut known_by_first_end[first_end as usize];
        match known_edges.iter().find(|known| known.second_end == second_end) {
            Some(known) => coarse[known.index as usize].spring.add(&edge.spring.to_spring()),
            None => {
                known_edges.push(KnownEdge { second_end, index: coarse.len() as u32 });
                coarse.push(Edge { ends, spring: edge.spring.to_spring() });
            }
        }
    }
    coarse
}

/// Each node's position in a breadth-first order, which keeps neighbours near each other in memory.
pub(super) fn breadth_first_ranks(
    node_count: usize,
    edge_ends: impl Iterator<Item = [u32; 2]> + Clone,
) -> Vec<u32> {
    let entry = |row: u32, column: u32| CsrEntry { row, column, spring: () };
    let both_ways = edge_ends
        .filter(|&[_, far]| far != WORLD)
        .flat_map(|[near, far]| [entry(near, far), entry(far, near)]);
    let adjacency = CsrMatrix::new(node_count, both_ways);

    let mut ranks = vec![UNASSIGNED; node_count];
    // The nodes in the order that they were found. Those from `next` on are the search's queue.
    let mut order = Vec::with_capacity(node_count);
    for start in 0..node_count {
        if ranks[start] != UNASSIGNED {
            continue;
        }
        let mut next = order.len();
        ranks[start] = order.len() as u32;
        order.push(start);
        while let Some(&node) = order.get(next) {
            for &neighbour in adjacency.neighbours(node) {
                if ranks[neighbour as usize] == UNASSIGNED {
                    ranks[neighbour as usize] = order.len() as u32;
                    order.push(neighbour as usize);
                }
            }
            next += 1;
        }
    }
    ranks
}
