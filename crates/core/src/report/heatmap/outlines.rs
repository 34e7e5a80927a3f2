//! Line drawings of a vehicle, traced along the edges in pictures of its depth.

use std::{collections::BTreeMap, sync::LazyLock};

use blastlab_geometry::{Asset, BuiltIn, Fracture, Pattern, Progress, Shape};
use blastlab_runtime::distance_to_segment;
use glam::{IVec2, Vec2, ivec2};

use super::{
    HeatmapSide,
    depth_image::{DepthImage, EdgeKind},
};
use crate::{document::Front, sections::Grid};

/// A line of no more corners than this, one pixel apart, is a speck at the size of a heatmap.
const SPECK_LENGTH: usize = 5;

pub(super) struct OutlinePath {
    /// Shares of the view's width and height, from its top left.
    pub points: Vec<Vec2>,
    pub is_silhouette: bool,
}

pub struct Outlines {
    pub grid: Grid,
    above: Vec<OutlinePath>,
    left: Vec<OutlinePath>,
    front: Vec<OutlinePath>,
}

impl Outlines {
    pub fn new(asset: &Asset, front: Front) -> Self {
        let grid = front.grid(asset.bounds());
        let trace_from = |viewpoint| trace(&DepthImage::render(asset, &grid, viewpoint));
        Self {
            grid,
            above: trace_from(HeatmapSide::Above),
            left: trace_from(HeatmapSide::Left),
            front: trace_from(HeatmapSide::Front),
        }
    }

    /// The outlines of the built-in sedan. They stand in for a game's vehicle, as a log has no geometry.
    pub fn usual() -> &'static Self {
        static SEDAN: LazyLock<Outlines> = LazyLock::new(|| {
            let sedan = BuiltIn::new(Shape::Sedan, Fracture::new(Pattern::Voronoi, 1));
            match sedan.build(0, &Progress::default()) {
                Ok(asset) => Outlines::new(&asset, Front::MinusY),
                Err(_) => Outlines {
                    grid: Grid::new([0.0; 3], sedan.size.into()),
                    above: Vec::new(),
                    left: Vec::new(),
                    front: Vec::new(),
                },
            }
        });
        &SEDAN
    }

    pub(super) fn seen_from(&self, viewpoint: HeatmapSide) -> &[OutlinePath] {
        match viewpoint {
            HeatmapSide::Above => &self.above,
            HeatmapSide::Left => &self.left,
            HeatmapSide::Front => &self.front,
        }
    }
}

/// For each corner of a pixel, the neighbouring corners that an edge leads to.
type EdgeGraph = BTreeMap<[i32; 2], Vec<IVec2>>;

/// The inner lines come first, so that the silhouette is drawn over them.
fn trace(image: &DepthImage) -> Vec<OutlinePath> {
    let mut paths = Vec::new();
    for kind in [EdgeKind::Inner, EdgeKind::Silhouette] {
        let mut graph = edge_graph(image, kind);

        // Loose ends come first, so that no line is begun in its middle.
        let mut starts = Vec::from_iter(graph.keys().copied());
        starts.sort_by_key(|corner| graph[corner].len().is_multiple_of(2));
        for start in starts {
            let line = take_line(&mut graph, start.into());
            if line.len() > SPECK_LENGTH {
                let corners = simplified(&line).into_iter();
                let points =
                    corners.map(|corner| corner.as_vec2() / image.size.as_vec2()).collect();
                paths.push(OutlinePath { points, is_silhouette: kind == EdgeKind::Silhouette });
            }
        }
    }
    paths
}

fn edge_graph(image: &DepthImage, kind: EdgeKind) -> EdgeGraph {
    let mut graph = EdgeGraph::new();
    for y in 0..=image.size.y {
        for x in 0..=image.size.x {
            let corner = ivec2(x, y);
            for (along, across) in [(IVec2::X, IVec2::Y), (IVec2::Y, IVec2::X)] {
                if image.edge_between(corner, corner - across) == Some(kind) {
                    graph.entry(corner.into()).or_default().push(corner + along);
                    graph.entry((corner + along).into()).or_default().push(corner);
                }
            }
        }
    }
    graph
}

/// Follows edges from `start` as far as they go, and removes them from the graph.
fn take_line(graph: &mut EdgeGraph, start: IVec2) -> Vec<IVec2> {
    let mut line = vec![start];
    let mut end = start;
    while let Some(next) = graph.get_mut(&end.to_array()).and_then(Vec::pop) {
        graph.entry(next.into()).or_default().retain(|&neighbour| neighbour != end);
        line.push(next);
        end = next;
    }
    line
}

/// Drops the points that are within about a pixel of the line between the others (Douglas–Peucker).
fn simplified(line: &[IVec2]) -> Vec<IVec2> {
    const TOLERANCE: f64 = 1.1;

    let ends = [line[0], line[line.len() - 1]];
    let in_3d = |point: IVec2| point.as_dvec2().extend(0.0);
    let distance = |index: usize| distance_to_segment(ends.map(in_3d), in_3d(line[index]));
    match (0..line.len()).max_by(|&a, &b| distance(a).total_cmp(&distance(b))) {
        Some(farthest) if distance(farthest) > TOLERANCE => {
            let mut points = simplified(&line[..=farthest]);
            points.extend(&simplified(&line[farthest..])[1..]);
            points
        }
        _ => ends.into(),
    }
}
