//! Which nodes move as one in the next coarser copy of a network, and in what order nodes are kept.

use super::{
    csr::CsrMatrix,
    edge::{Edge, WORLD},
    spring::{Elastic, Spring},
};

const FREE: u32 = u32::MAX;

/// How many of a node's neighbours must be free for it to start a group. Sheets converge only with
/// small groups; in a solid those would leave a coarse copy that costs more than the original.
fn enough_free(neighbours: usize) -> usize {
    if neighbours <= 4 { neighbours.div_ceil(2) } else { (neighbours - 1).min(5) }
}

/// Groups nodes with their free neighbours; those left over join the group that surrounds them
/// most. Returns the number of groups, and each node's group.
pub(super) fn gather<I: Iterator<Item = usize>>(
    nodes: usize,
    neighbours: impl Fn(usize) -> I,
) -> (usize, Vec<u32>) {
    let (mut group_of, mut groups) = (vec![FREE; nodes], 0);
    for node in 0..nodes {
        let free = || neighbours(node).filter(|&it| group_of[it] == FREE).count();
        if group_of[node] == FREE && free() >= enough_free(neighbours(node).count()) {
            for member in neighbours(node).chain([node]) {
                group_of[member] = group_of[member].min(groups);
            }
            groups += 1;
        }
    }
    let cores = group_of.clone();
    for node in (0..nodes).filter(|&node| cores[node] == FREE) {
        let around = || neighbours(node).map(|it| cores[it]).filter(|&it| it != FREE);
        group_of[node] =
            around().max_by_key(|&group| around().filter(|&it| it == group).count()).unwrap_or(0);
    }
    (groups as usize, group_of)
}

/// One spring for each pair of groups that edges join.
pub(super) fn edges_between<E: Elastic>(
    edges: &[Edge<E>],
    groups: usize,
    group_of: &[u32],
) -> Vec<Edge<Spring>> {
    let mut between: Vec<Edge<Spring>> = Vec::new();
    let mut known: Vec<Vec<(u32, u32)>> = vec![Vec::new(); groups];
    for edge in edges {
        let ends @ [first, last] = edge.ends_among(group_of);
        if first == last {
            continue;
        }
        let known = &mut known[first as usize];
        match known.iter().find(|it| it.0 == last) {
            Some(&(_, at)) => between[at as usize].spring.add(&edge.spring.spring(), 1.0),
            None => {
                known.push((last, between.len() as u32));
                between.push(Edge { ends, spring: edge.spring.spring() });
            }
        }
    }
    between
}

/// Each node's place in a breadth-first order, which keeps neighbours near each other in memory.
pub(super) fn places(nodes: usize, ends: impl Iterator<Item = [u32; 2]> + Clone) -> Vec<u32> {
    let both_ways = ends.filter(|it| it[1] != WORLD).flat_map(|[a, b]| [(a, b, ()), (b, a, ())]);
    let rows = CsrMatrix::new(nodes, both_ways);
    let (mut places, mut order) = (vec![FREE; nodes], Vec::with_capacity(nodes));
    for start in 0..nodes {
        if places[start] != FREE {
            continue;
        }
        let mut visited = order.len();
        places[start] = order.len() as u32;
        order.push(start);
        while let Some(&node) = order.get(visited) {
            for &other in rows.neighbours(node) {
                if places[other as usize] == FREE {
                    places[other as usize] = order.len() as u32;
                    order.push(other as usize);
                }
            }
            visited += 1;
        }
    }
    places
}
