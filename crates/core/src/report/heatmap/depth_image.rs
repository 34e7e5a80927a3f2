//! Rasterises an asset's surface into a picture of its depth, and finds the edges in that picture.

use blastlab_geometry::Asset;
use blastlab_runtime::PartId;
use glam::{DVec3, IVec2, Vec3};

use super::HeatmapSide;
use crate::sections::Grid;

/// The number of pixels along the vehicle's longest side.
const RESOLUTION: f64 = 420.0;

/// The nearest surface in a pixel.
#[derive(Clone, Copy)]
struct DepthPixel {
    /// In pixels, towards the viewer.
    height: f32,
    /// In the view's axes.
    normal: Vec3,
    part: PartId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EdgeKind {
    /// A crease, a step or a seam between two parts.
    Inner,
    /// The border between the vehicle and the background.
    Silhouette,
}

pub(super) struct DepthImage {
    pub size: IVec2,
    /// Row by row. `None` is the background.
    pixels: Vec<Option<DepthPixel>>,
}

impl DepthImage {
    pub fn render(asset: &Asset, grid: &Grid, viewpoint: HeatmapSide) -> Self {
        let extent = DVec3::from(grid.size());
        let extent_in_pixels = (viewpoint.to_view(extent).abs() * RESOLUTION
            / extent.max_element())
        .round()
        .max(DVec3::ONE);
        let project = |point: DVec3| {
            ((viewpoint.to_view(grid.to_local(point) / extent) + 0.5) * extent_in_pixels).as_vec3()
        };

        let size = extent_in_pixels.truncate().as_ivec2();
        let mut image = Self { size, pixels: vec![None; size.element_product() as usize] };
        for chunk in asset.support_chunks() {
            for polygon in chunk.surface.outside() {
                let normal =
                    viewpoint.to_view(grid.axes().transpose() * polygon.plane.normal).as_vec3();
                let faces_the_viewer = normal.z > 1e-3;
                if faces_the_viewer {
                    let corners = Vec::from_iter(chunk.surface.points_of(polygon).map(project));
                    image.fill_polygon(&corners, normal, chunk.part);
                }
            }
        }
        image
    }

    /// Fills a convex polygon row by row, wherever it is nearer than what the pixel has.
    fn fill_polygon(&mut self, corners: &[Vec3], normal: Vec3, part: PartId) {
        // The pixels whose centres lie between two coordinates, with a little slack so that no seam shows.
        let pixels_between = |from: f32, to: f32, count: i32| {
            ((from - 0.501).ceil() as i32).max(0)..((to + 0.501).floor() as i32).min(count)
        };
        let top = corners.iter().map(|corner| corner.y).reduce(f32::min).unwrap_or(0.0);
        let bottom = corners.iter().map(|corner| corner.y).reduce(f32::max).unwrap_or(0.0);

        for row in pixels_between(top, bottom, self.size.y) {
            let y = row as f32 + 0.5;
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let mut crossings = edges
                .filter(|(a, b)| (a.y < y) != (b.y < y))
                .map(|(a, b)| a.lerp(*b, (y - a.y) / (b.y - a.y)));
            let (Some(start), Some(end)) = (crossings.next(), crossings.last()) else { continue };

            for column in pixels_between(start.x.min(end.x), start.x.max(end.x), self.size.x) {
                let share = (column as f32 + 0.5 - start.x) / (end.x - start.x + 1e-9);
                let height = start.z + (end.z - start.z) * share.clamp(0.0, 1.0);
                let pixel = &mut self.pixels[(row * self.size.x + column) as usize];
                if pixel.is_none_or(|known| known.height < height) {
                    *pixel = Some(DepthPixel { height, normal, part });
                }
            }
        }
    }

    /// `None` for the background, and outside the image.
    fn at(&self, pixel: IVec2) -> Option<DepthPixel> {
        if pixel.cmplt(IVec2::ZERO).any() || pixel.cmpge(self.size).any() {
            return None;
        }
        self.pixels[(pixel.y * self.size.x + pixel.x) as usize]
    }

    /// The kind of edge that runs between two neighbouring pixels, if one does.
    pub fn edge_between(&self, a: IVec2, b: IVec2) -> Option<EdgeKind> {
        /// A difference in height of more than this many pixels, beyond what the slope explains, is a step.
        const LEAST_STEP: f32 = 1.2;
        /// Two normals whose dot product is below this form a crease.
        const CREASE_COSINE: f32 = 0.8;

        let (a, b) = match (self.at(a), self.at(b)) {
            (Some(a), Some(b)) => (a, b),
            (None, None) => return None,
            _ => return Some(EdgeKind::Silhouette),
        };
        let slope = |pixel: DepthPixel| pixel.normal.truncate().length() / pixel.normal.z;
        let is_step = (a.height - b.height).abs() > LEAST_STEP + 1.5 * slope(a).max(slope(b));
        let is_crease = a.normal.dot(b.normal) < CREASE_COSINE;
        if a.part != b.part || is_crease || is_step { Some(EdgeKind::Inner) } else { None }
    }
}
