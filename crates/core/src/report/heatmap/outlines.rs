//! Line drawings of a vehicle, traced from pictures of its depth.

use std::{collections::BTreeMap, sync::LazyLock};

use blastlab_geometry::{
    Asset, BuiltIn, Fracture, PartId, Pattern, Progress, Shape, distance_to_segment,
};
use glam::{DVec3, IVec2, Vec2, Vec3, ivec2};

use super::Side;
use crate::{document::Front, sections::Grid};

/// Along the vehicle's longest side.
const PIXELS: f64 = 420.0;

/// Its points are shares of a view's width and height, from the top left.
pub struct Stroke {
    pub points: Vec<Vec2>,
    pub is_silhouette: bool,
}

pub struct Outlines {
    pub grid: Grid,
    /// By side.
    pub(super) strokes: [Vec<Stroke>; 3],
}

/// What is seen in a pixel.
#[derive(Clone, Copy)]
struct Seen {
    /// In pixels, towards the viewer.
    height: f32,
    normal: Vec3,
    part: PartId,
}

struct Depths {
    size: IVec2,
    pixels: Vec<Option<Seen>>,
}

impl Outlines {
    pub fn new(asset: &Asset, front: Front) -> Self {
        let grid = front.grid(asset.bounds());
        Self { grid, strokes: Side::ALL.map(|side| Depths::of(asset, &grid, side).traced()) }
    }

    /// For a game's damage, which comes without its vehicle.
    pub fn usual() -> &'static Self {
        static SEDAN: LazyLock<Outlines> = LazyLock::new(|| {
            let sedan = BuiltIn::new(Shape::Sedan, Fracture::new(Pattern::Voronoi, 1));
            let bare = || Outlines {
                grid: Grid::new([0.0; 3], sedan.size.into()),
                strokes: Default::default(),
            };
            sedan
                .build(0, &Progress::default())
                .map_or_else(|_| bare(), |it| Outlines::new(&it, Front::MinusY))
        });
        &SEDAN
    }
}

impl Depths {
    fn of(asset: &Asset, grid: &Grid, side: Side) -> Self {
        let extent = DVec3::from(grid.size());
        let pixels =
            (side.seen(extent).abs() * PIXELS / extent.max_element()).round().max(DVec3::ONE);
        let size = pixels.truncate().as_ivec2();
        let mut depths = Self { size, pixels: vec![None; size.element_product() as usize] };
        for chunk in asset.support_chunks() {
            for polygon in chunk.surface.outside() {
                let normal = side.seen(grid.axes().transpose() * polygon.plane.normal).as_vec3();
                let place =
                    |it: DVec3| ((side.seen(grid.to_local(it) / extent) + 0.5) * pixels).as_vec3();
                if normal.z > 1e-3 {
                    depths.draw(
                        &Vec::from_iter(chunk.surface.points_of(polygon).map(place)),
                        normal,
                        chunk.part,
                    );
                }
            }
        }
        depths
    }

    /// A convex polygon, row by row.
    fn draw(&mut self, corners: &[Vec3], normal: Vec3, part: PartId) {
        let pixels_in = |from: f32, to: f32, count: i32| {
            ((from - 0.501).ceil() as i32).max(0)..((to + 0.501).floor() as i32).min(count)
        };
        let [top, bottom] = [f32::min, f32::max]
            .map(|end| corners.iter().map(|it| it.y).reduce(end).unwrap_or(0.0));
        for row in pixels_in(top, bottom, self.size.y) {
            let (y, edges) = (row as f32 + 0.5, corners.iter().zip(corners.iter().cycle().skip(1)));
            let mut ends = edges
                .filter(|(a, b)| (a.y < y) != (b.y < y))
                .map(|(a, b)| a.lerp(*b, (y - a.y) / (b.y - a.y)));
            let (Some(a), Some(b)) = (ends.next(), ends.last()) else { continue };
            for column in pixels_in(a.x.min(b.x), a.x.max(b.x), self.size.x) {
                let share = ((column as f32 + 0.5 - a.x) / (b.x - a.x + 1e-9)).clamp(0.0, 1.0);
                let (height, pixel) = (
                    a.z + (b.z - a.z) * share,
                    &mut self.pixels[(row * self.size.x + column) as usize],
                );
                if pixel.is_none_or(|it| it.height < height) {
                    *pixel = Some(Seen { height, normal, part });
                }
            }
        }
    }

    fn at(&self, pixel: IVec2) -> Option<Seen> {
        let is_inside = pixel.cmpge(IVec2::ZERO).all() && pixel.cmplt(self.size).all();
        is_inside.then(|| self.pixels[(pixel.y * self.size.x + pixel.x) as usize])?
    }

    /// Whether a line runs between two pixels, and if so whether it is the silhouette.
    fn line_between(&self, a: IVec2, b: IVec2) -> Option<bool> {
        /// A step in pixels, and the cosine of a crease.
        const STEP: f32 = 1.2;
        const CREASE: f32 = 0.8;
        match (self.at(a), self.at(b)) {
            (Some(a), Some(b)) => {
                let slope = (a.normal.truncate().length() / a.normal.z)
                    .max(b.normal.truncate().length() / b.normal.z);
                (a.part != b.part
                    || a.normal.dot(b.normal) < CREASE
                    || (a.height - b.height).abs() > STEP + 1.5 * slope)
                    .then_some(false)
            }
            (None, None) => None,
            _ => Some(true),
        }
    }

    fn traced(&self) -> Vec<Stroke> {
        /// Shorter lines, in pixels, are specks at the size of a heatmap.
        const SHORTEST: usize = 5;
        let mut strokes = Vec::new();
        for is_silhouette in [false, true] {
            // By corner of a pixel, the corners that a line leads on to.
            let mut links: BTreeMap<[i32; 2], Vec<IVec2>> = BTreeMap::new();
            for corner in
                (0..=self.size.y).flat_map(|y| (0..=self.size.x).map(move |x| ivec2(x, y)))
            {
                for (along, across) in [(IVec2::X, IVec2::Y), (IVec2::Y, IVec2::X)] {
                    if self.line_between(corner, corner - across) == Some(is_silhouette) {
                        links.entry(corner.into()).or_default().push(corner + along);
                        links.entry((corner + along).into()).or_default().push(corner);
                    }
                }
            }
            // Loose ends first, so that no line is begun in its middle.
            let mut starts =
                Vec::from_iter(links.iter().map(|(&corner, next)| (next.len() % 2 == 0, corner)));
            starts.sort_unstable();
            for (_, start) in starts {
                let mut line = vec![IVec2::from(start)];
                while let Some(&end) = line.last()
                    && let Some(next) = links.get_mut(&end.to_array()).and_then(Vec::pop)
                {
                    links.entry(next.into()).or_default().retain(|&it| it != end);
                    line.push(next);
                }
                if line.len() > SHORTEST {
                    let points = straightened(&line)
                        .into_iter()
                        .map(|it| it.as_vec2() / self.size.as_vec2());
                    strokes.push(Stroke { points: points.collect(), is_silhouette });
                }
            }
        }
        strokes
    }
}

/// Without the points that are within a pixel or so of the line between the others.
fn straightened(line: &[IVec2]) -> Vec<IVec2> {
    let ends = [line[0], line[line.len() - 1]];
    let distance = |it: usize| {
        distance_to_segment(
            ends.map(|end| end.as_dvec2().extend(0.0)),
            line[it].as_dvec2().extend(0.0),
        )
    };
    match (0..line.len()).max_by(|&a, &b| distance(a).total_cmp(&distance(b))) {
        Some(furthest) if distance(furthest) > 1.1 => {
            [straightened(&line[..=furthest]), straightened(&line[furthest..]).split_off(1)]
                .concat()
        }
        _ => ends.into(),
    }
}
