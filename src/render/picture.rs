use std::sync::Arc;

use glam::DVec3;

use super::{Camera, Meshes, Overlay};
use crate::{
    asset::{Asset, Bounds, ChunkId},
    material::Color,
    sections::Grid,
    sections::{Cell, Channel},
    sim::{Frame, PieceId, Pose},
    study::Outcome,
};

/// Everything that decides what is drawn.
#[derive(Clone)]
pub(crate) struct Picture {
    pub asset: Arc<Asset>,
    pub meshes: Arc<Meshes>,
    pub frame: Arc<Frame>,
    /// By part.
    pub materials: Vec<Color>,
    pub overlay: Overlay,
    /// A vehicle's grid, and by cell the colour of those that are damaged.
    pub sections: Option<(Grid, Vec<Option<Color>>)>,
    pub camera: Camera,
    /// How far the chunks are drawn apart: at 1 they are twice as far from the middle of the base.
    pub explosion: f64,
    pub dark: bool,
    /// Chunks that are shown lit up.
    pub highlights: Vec<ChunkId>,
}

impl Picture {
    /// The first and the last frame of a run, for an image of `size` pixels.
    /// A vehicle shows its collision damage by section, on a scale up to `top`.
    pub fn of_outcome(outcome: &Outcome, top: f64, size: [u32; 2], dark: bool) -> [Self; 2] {
        let (asset, front) = (&outcome.asset, outcome.case.scenario.family.front);
        let meshes = Arc::new(Meshes::new(asset));
        let mut camera = if front.is_some() { Camera::side_on() } else { Camera::default() };
        camera.frame(
            Self::with_figure(asset.bounds(), front.is_some()),
            f64::from(size[0]) / f64::from(size[1]),
        );
        [&outcome.first, &outcome.last].map(|frame| {
            let sections = front
                .zip(frame.totals.sections().filter(|_| frame.totals.time > 0.0))
                .map(|(front, sections)| {
                    let damages = Cell::all().map(|cell| sections.get(Channel::Collision, cell));

                    (
                        front.grid(asset.bounds()),
                        damages
                            .map(|it| {
                                (it > 0.0).then(|| Overlay::Sections.color_of((it / top) as f32))
                            })
                            .collect(),
                    )
                });
            Self {
                asset: asset.clone(),
                meshes: meshes.clone(),
                frame: frame.clone(),
                materials: outcome.materials.iter().map(|it| it.preview_color()).collect(),
                overlay: if sections.is_some() { Overlay::Sections } else { Overlay::Material },
                sections,
                camera: camera.shifted(Self::travel(asset, frame)),
                explosion: 0.0,
                dark,
                highlights: Vec::new(),
            }
        })
    }

    /// The side of a square of the ground's grid, in metres.
    pub fn grid_step(&self) -> f64 {
        10_f64.powf((self.meshes.bounds.size().max_element() / 2.5).log10().floor())
    }

    /// Where the figure that gives the scale stands.
    pub(super) fn figure_beside(bounds: Bounds) -> DVec3 {
        (bounds.min + glam::dvec3(-0.7, -0.3, 0.0)).with_z(0.0)
    }

    /// What a camera should take in: the figure too, unless the asset would be a speck beside it.
    pub fn with_figure(bounds: Bounds, is_vehicle: bool) -> Bounds {
        let head = Self::figure_beside(bounds).with_z(1.85);
        if is_vehicle
            || bounds.size().max_element() < 0.4
            || bounds.size().max_element() > 8.0
            || bounds.size().z >= 3.0
        {
            bounds
        } else {
            bounds.with(head)
        }
    }

    /// Where a chunk is drawn.
    pub fn pose_of(&self, chunk: ChunkId) -> Pose {
        let mut pose = self.frame.pose_of(chunk);
        if self.explosion == 0.0 {
            return pose;
        }
        let middle =
            self.meshes.bounds.center().with_z(0.0) + Self::travel(&self.asset, &self.frame);
        let outward = pose.to_world(self.asset.chunk(chunk).centroid()) - middle;
        pose.translation += (outward * self.explosion).as_vec3();
        pose
    }

    /// Of the intact asset as it is drawn.
    pub fn bounds(&self) -> Bounds {
        let bounds = self.meshes.bounds;
        let middle = bounds.center().with_z(0.0);
        Bounds::around(
            [bounds.min, bounds.max].map(|corner| corner + (corner - middle) * self.explosion),
        )
    }

    pub fn is_of_a_vehicle(&self) -> bool {
        self.frame.totals.vehicle.is_some()
    }

    /// How far over the ground a vehicle has gone, which the camera and the shadows follow.
    pub fn travel(asset: &Asset, frame: &Frame) -> DVec3 {
        let start = asset.bounds().center();
        let travel = frame.poses[PieceId::MAIN.index()].to_world(start) - start;
        if frame.totals.vehicle.is_some() { travel.with_z(0.0) } else { DVec3::ZERO }
    }

    /// Whether everything is in the same place.
    pub(super) fn is_posed_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.meshes, &other.meshes)
            && self.explosion == other.explosion
            && Arc::ptr_eq(&self.frame.poses, &other.frame.poses)
            && (&self.frame.balls, self.frame.barrier) == (&other.frame.balls, other.frame.barrier)
    }

    pub(super) fn looks_like(&self, other: &Self) -> bool {
        let lists = |frame: &Frame| [&frame.health, &frame.stress, &frame.load].map(Arc::as_ptr);
        self.is_posed_like(other)
            && lists(&self.frame) == lists(&other.frame)
            && (self.overlay, self.camera, self.dark) == (other.overlay, other.camera, other.dark)
            && (&self.materials, &self.sections, &self.highlights)
                == (&other.materials, &other.sections, &other.highlights)
    }
}
