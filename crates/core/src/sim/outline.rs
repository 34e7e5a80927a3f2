//! What an intact asset hides: a grid of parallel lines of sight through its broad side.

use std::ops::Range;

use blastlab_geometry::{Asset, Bounds, Chunk, Ray};
use blastlab_runtime::{ChunkId, Pose};
use glam::{DVec2, DVec3, dvec3};

use super::broad_side::direction_through_broad_side;

/// A grid has about this many lines. On a wall of 6 m by 3 m they are 3 cm apart.
const LINE_COUNT: f64 = 16_384.0;
/// A line that passes within this share of a cell of a polygon's edge meets the polygon. Rounding
/// would otherwise let a line slip through the joint between two chunks.
const ON_EDGE: f64 = 1e-6;
/// A polygon is seen edge-on if the cosine between its normal and the lines is smaller than this.
const EDGE_ON: f64 = 1e-9;

/// A support chunk that a line of sight passes through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub chunk: ChunkId,
    /// From the line's origin to where it first enters the chunk, in metres.
    pub distance: f64,
}

/// Parallel lines of sight through an intact asset at rest, one in the middle of each cell of a grid.
///
/// Lines are numbered row by row, from the bottom left as the viewer sees it. The outline itself is
/// the lines that cross a chunk, so a doorway and the gaps of a fence are no part of it.
#[derive(Clone, Debug)]
pub struct Outline {
    grid: SightGrid,
    /// The crossings of all lines, one line after another.
    crossings: Vec<Crossing>,
    /// Where each line's crossings start in `crossings`, and last where they all end.
    starts: Vec<usize>,
}

impl Outline {
    pub fn of(asset: &Asset) -> Self {
        let grid = SightGrid::around(asset);

        let mut found: Vec<(usize, Crossing)> = Vec::new();
        for chunk in asset.support_ids() {
            let first = found.len();
            grid.rasterise(asset.chunk(chunk), Pose::default(), |line, distance| {
                found.push((line, Crossing { chunk, distance }));
            });
            // A line may enter a chunk that is not convex more than once.
            let mut own = found.split_off(first);
            own.sort_unstable_by(by_line_and_distance);
            own.dedup_by_key(|&mut (line, _)| line);
            found.append(&mut own);
        }
        found.sort_by(by_line_and_distance);

        let mut starts = vec![0; grid.line_count() + 1];
        for &(line, _) in &found {
            starts[line + 1] += 1;
        }
        for line in 0..grid.line_count() {
            starts[line + 1] += starts[line];
        }
        let crossings = found.into_iter().map(|(_, crossing)| crossing).collect();
        Self { grid, crossings, starts }
    }

    /// The way that every line runs, as a unit vector. It is level, unless the asset lies flat as a
    /// floor does; then it points down.
    pub fn direction(&self) -> DVec3 {
        self.grid.forward
    }

    pub fn columns(&self) -> usize {
        self.grid.columns
    }

    pub fn rows(&self) -> usize {
        self.grid.rows
    }

    /// The distance between neighbouring lines, along a row or a column, in metres.
    pub fn cell_size(&self) -> f64 {
        self.grid.cell_size
    }

    /// The number of the line in a column and a row.
    pub fn line_at(&self, column: usize, row: usize) -> usize {
        row * self.grid.columns + column
    }

    /// A line as a ray. Its origin is a little in front of the whole asset.
    pub fn ray(&self, line: usize) -> Ray {
        self.grid.ray(line)
    }

    /// The support chunks that a line crosses, each once and the nearest first.
    pub fn crossings(&self, line: usize) -> &[Crossing] {
        &self.crossings[self.starts[line]..self.starts[line + 1]]
    }

    /// The lines that the intact asset blocks, in rising order.
    pub fn blocked_lines(&self) -> impl Iterator<Item = usize> {
        (0..self.grid.line_count()).filter(|&line| !self.crossings(line).is_empty())
    }

    /// Calls `visit` with each line that a chunk blocks when it lies at `pose`, once or more.
    pub(super) fn visit_lines_through(
        &self,
        chunk: &Chunk,
        pose: Pose,
        mut visit: impl FnMut(usize),
    ) {
        self.grid.rasterise(chunk, pose, |line, _| visit(line));
    }

    /// The lines in the square around a sphere. They include all that pass through the sphere.
    pub(super) fn lines_near(&self, center: DVec3, radius: f64) -> impl Iterator<Item = usize> {
        let center = self.grid.project(center);
        let reach = radius / self.grid.cell_size;
        let columns = indices_between(center.x - reach, center.x + reach, self.grid.columns);
        let rows = indices_between(center.y - reach, center.y + reach, self.grid.rows);
        rows.flat_map(move |row| columns.clone().map(move |column| self.line_at(column, row)))
    }
}

fn by_line_and_distance(
    first: &(usize, Crossing),
    second: &(usize, Crossing),
) -> std::cmp::Ordering {
    first.0.cmp(&second.0).then(first.1.distance.total_cmp(&second.1.distance))
}

/// Where the lines of an outline are.
#[derive(Clone, Debug)]
struct SightGrid {
    /// The viewer's three axes.
    right: DVec3,
    up: DVec3,
    forward: DVec3,
    /// The origin of line 0.
    first_origin: DVec3,
    cell_size: f64,
    columns: usize,
    rows: usize,
}

impl SightGrid {
    fn around(asset: &Asset) -> Self {
        let corners = || {
            asset.support_chunks().iter().flat_map(|chunk| chunk.surface.positions.iter().copied())
        };
        let forward = direction_through_broad_side(corners());
        let up = if forward.z == 0.0 { DVec3::Z } else { DVec3::Y };
        let right = forward.cross(up);

        let in_view = |point: DVec3| dvec3(point.dot(right), point.dot(up), point.dot(forward));
        let bounds = Bounds::around(corners().map(in_view));
        // The bounds of an asset without any surface are inside out.
        let size = bounds.size().truncate().max(DVec2::ZERO);
        let cell_size = (size.element_product() / LINE_COUNT)
            .sqrt()
            .max(size.max_element() / LINE_COUNT)
            .max(f64::MIN_POSITIVE);
        let counts = (size / cell_size).round().max(DVec2::ONE);

        let first = bounds.center().truncate() - (counts - 1.0) * (cell_size / 2.0);
        Self {
            right,
            up,
            forward,
            first_origin: right * first.x + up * first.y + forward * (bounds.min.z - cell_size),
            cell_size,
            columns: counts.x as usize,
            rows: counts.y as usize,
        }
    }

    fn line_count(&self) -> usize {
        self.columns * self.rows
    }

    fn ray(&self, line: usize) -> Ray {
        let (column, row) = (line % self.columns, line / self.columns);
        let offset = (self.right * column as f64 + self.up * row as f64) * self.cell_size;
        Ray { origin: self.first_origin + offset, direction: self.forward }
    }

    /// A point's column and row, which are whole numbers on a line, and its distance along the lines.
    fn project(&self, point: DVec3) -> DVec3 {
        let offset = point - self.first_origin;
        let in_cells = offset / self.cell_size;
        dvec3(in_cells.dot(self.right), in_cells.dot(self.up), offset.dot(self.forward))
    }

    /// Calls `visit` with the line and the distance, wherever a line enters a chunk that lies at `pose`.
    fn rasterise(&self, chunk: &Chunk, pose: Pose, mut visit: impl FnMut(usize, f64)) {
        let surface = &chunk.surface;
        let rotation = pose.rotation.as_dquat().normalize();
        let translation = pose.translation.as_dvec3();
        let forward_in_asset = rotation.inverse() * self.forward;
        let projected: Vec<DVec3> = surface
            .positions
            .iter()
            .map(|&position| self.project(rotation * position + translation))
            .collect();

        let mut corners: Vec<DVec3> = Vec::new();
        for polygon in &surface.polygons {
            if polygon.plane.normal.dot(forward_in_asset) < -EDGE_ON {
                let own = surface.corners_of(polygon).iter();
                corners.clear();
                corners.extend(own.map(|corner| projected[corner.position as usize]));
                self.scan_polygon(&corners, &mut visit);
            }
        }
    }

    /// Visits the lines inside a convex polygon, whose `corners` are projected.
    fn scan_polygon(&self, corners: &[DVec3], visit: &mut impl FnMut(usize, f64)) {
        let bounds = Bounds::around(corners.iter().copied());
        for row in indices_between(bounds.min.y, bounds.max.y, self.rows) {
            let height = (row as f64).clamp(bounds.min.y, bounds.max.y);
            let Some([left, right]) = ends_at_height(corners, height) else { continue };
            for column in indices_between(left.x, right.x, self.columns) {
                let share = (column as f64 - left.x) / (right.x - left.x).max(ON_EDGE);
                let distance = left.z + (right.z - left.z) * share.clamp(0.0, 1.0);
                visit(row * self.columns + column, distance);
            }
        }
    }
}

/// The whole numbers from `low` to `high` that are indices into a list of `count`.
fn indices_between(low: f64, high: f64, count: usize) -> Range<usize> {
    // The casts turn a negative number into 0.
    let first = (low - ON_EDGE).ceil() as usize;
    let end = ((high + ON_EDGE).floor() + 1.0) as usize;
    first..end.min(count)
}

/// The leftmost and the rightmost point of a polygon's edges at which Y is `height`.
fn ends_at_height(corners: &[DVec3], height: f64) -> Option<[DVec3; 2]> {
    let mut ends: Option<[DVec3; 2]> = None;
    let mut from = *corners.last()?;
    for &to in corners {
        // The ends of a level edge are found on the edges before and after it.
        if from.y != to.y && (from.y.min(to.y)..=from.y.max(to.y)).contains(&height) {
            let point = from.lerp(to, (height - from.y) / (to.y - from.y));
            let [left, right] = ends.get_or_insert([point; 2]);
            if point.x < left.x {
                *left = point;
            } else if point.x > right.x {
                *right = point;
            }
        }
        from = to;
    }
    ends
}
