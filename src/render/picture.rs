use std::sync::Arc;

use blastlab_core::{
    finish::Finish,
    material::Color,
    sections::{Cell, Channel, Grid, Snapshot},
    sim::{Frame, PieceId, Pose, Recording, Tick},
    study::Outcome,
};
use blastlab_geometry::{Asset, Bounds, ChunkId, Plane};
use glam::DVec3;

use super::{ANCHOR_COLORS, Camera, Meshes, Overlay, Staging, piece_color};

/// Everything that decides what is drawn.
#[derive(Clone)]
pub(crate) struct Picture {
    pub asset: Arc<Asset>,
    pub meshes: Arc<Meshes>,
    pub frame: Arc<Frame>,
    /// By part.
    pub materials: Vec<Color>,
    /// By part.
    pub finishes: Vec<Arc<Finish>>,
    /// Whether the asset's look has lines where its chunks meet.
    pub shows_seams: bool,
    /// The depth of the tree that is shown, where the root is at 0. Without one, it is the run's own chunks.
    pub depth: Option<usize>,
    pub overlay: Overlay,
    /// A vehicle's grid, and by cell the colour of those that are damaged.
    pub sections: Option<(Grid, Vec<Option<Color>>)>,
    pub camera: Camera,
    /// How far the chunks are drawn apart: at 1 they are twice as far from the middle of the base.
    pub explosion: f64,
    /// In the asset's frame. What lies above it is left out.
    pub cut: Option<Plane>,
    pub dark: bool,
    /// Chunks that are shown lit up.
    pub highlights: Vec<ChunkId>,
}

/// What the colours of a vehicle's sections stand for.
#[derive(Clone, Copy)]
pub(crate) struct SectionScale {
    pub grid: Grid,
    pub channel: Channel,
    /// The damage that is not counted.
    pub before: Snapshot,
    pub top: f64,
    pub title: &'static str,
}

impl SectionScale {
    /// `None` unless the run is a vehicle's.
    pub fn of_outcome(outcome: &Outcome, top: f64) -> Option<Self> {
        let channel = outcome.usual_channel();
        Some(Self {
            grid: outcome.setup.front()?.grid(outcome.asset.bounds()),
            channel,
            before: Snapshot::default(),
            top,
            title: Self::title_of(channel),
        })
    }

    pub fn title_of(channel: Channel) -> &'static str {
        match channel {
            Channel::Collision => "Impact force, N·s",
            Channel::Beam => "Structural damage",
        }
    }

    fn colors_in(&self, frame: &Frame) -> Option<(Grid, Vec<Option<Color>>)> {
        let rises = frame.totals.sections()?.since(&self.before);
        let color =
            |rise: f64| (rise > 0.0).then(|| Overlay::Sections.color_of((rise / self.top) as f32));
        Some((self.grid, Cell::all().map(|cell| color(rises.get(self.channel, cell))).collect()))
    }
}

impl Picture {
    /// The start of a run, framed for an image of `size` pixels: from `side`, or as the editor first shows it.
    pub fn opening(run: &Recording, side: Option<DVec3>, size: [u32; 2], dark: bool) -> Self {
        let (asset, frame) = (&run.asset, run.frame(Tick(0)));
        let staging = Staging::of(frame);
        let mut camera = side.map_or(staging.camera, Camera::from_side);
        camera.frame(staging.to_frame(asset.bounds()), f64::from(size[0]) / f64::from(size[1]));
        Self {
            asset: asset.clone(),
            meshes: Arc::new(Meshes::new(asset, run.setup.crumples())),
            frame: frame.clone(),
            materials: run.setup.materials().map(|it| it.preview_color()).collect(),
            finishes: Finish::of_all(run.setup.materials()),
            shows_seams: false,
            depth: None,
            overlay: Overlay::Look,
            sections: None,
            camera: camera.shifted(Self::pursuit(asset, frame)),
            explosion: 0.0,
            cut: None,
            dark,
            highlights: Vec::new(),
        }
    }

    /// The same view of another frame of its run.
    pub fn at(&self, frame: &Arc<Frame>, scale: Option<&SectionScale>) -> Self {
        let [now, former] = [frame, &self.frame].map(|it| Self::pursuit(&self.asset, it));
        Self {
            frame: frame.clone(),
            sections: scale.and_then(|it| it.colors_in(frame)),
            camera: self.camera.shifted((now.0 - former.0, now.1 - former.1)),
            ..self.clone()
        }
    }

    /// The first and the last frame of a run, for an image of `size` pixels.
    /// A vehicle shows its damage by section, on a scale up to `top`.
    pub fn of_outcome(outcome: &Outcome, top: f64, size: [u32; 2], dark: bool) -> [Self; 2] {
        let (first, scale) =
            (Self::opening(outcome, None, size, dark), SectionScale::of_outcome(outcome, top));
        let overlay = if scale.is_some() { Overlay::Sections } else { Overlay::Look };
        let last = Self { overlay, ..first.at(outcome.latest(), scale.as_ref()) };
        [first, last]
    }

    /// The side of a square of the ground's grid, in metres.
    pub fn grid_step(&self) -> f64 {
        10_f64.powf((self.meshes.bounds.size().max_element() / 2.5).log10().floor())
    }

    pub(super) fn chunk_color(&self, id: ChunkId) -> Color {
        let Self { asset, frame, overlay, .. } = self;
        let material = self.materials[self.meshes.chunk_bounds[id.index()].part.index()];
        match (overlay, overlay.value(asset, frame, id), &self.sections) {
            _ if self.highlights.contains(&id) => Color([255, 170, 70]),
            (_, Some(value), _) => overlay.color_of(value),
            (Overlay::Pieces, ..) => piece_color(frame.piece_of[id.index()]),
            (Overlay::Bonds, ..) => Color([196, 198, 202]),
            (Overlay::Anchors, ..) if asset.is_anchor(id) => ANCHOR_COLORS[0].0,
            (Overlay::Anchors, ..) => {
                ANCHOR_COLORS[1 + usize::from(self.meshes.floating[id.index()])].0
            }
            (Overlay::Sections, _, Some((grid, colors))) => {
                // Undamaged sections keep the parts' shades in grey, so the vehicle stays readable.
                let grey = Color([material.0.into_iter().max().unwrap_or(0); 3]);
                let own = colors[grid.cell_at(asset.chunk(id).centroid().into()).index()];
                // A skin is coloured point by point, in the shader.
                own.filter(|_| !frame.bends(id)).unwrap_or(grey)
            }
            _ => material,
        }
    }

    pub(super) fn distinct_finishes(&self) -> Vec<&Arc<Finish>> {
        let mut distinct: Vec<&Arc<Finish>> = Vec::new();
        for finish in &self.finishes {
            if !distinct.iter().any(|it| Arc::ptr_eq(it, finish)) {
                distinct.push(finish);
            }
        }
        distinct
    }

    /// The chunk of the run that a drawn one is, or is inside of.
    pub(super) fn host_of(&self, chunk: ChunkId) -> ChunkId {
        self.depth
            .and_then(|_| self.asset.lineage(chunk).find(|&it| self.frame.has(it)))
            .unwrap_or(chunk)
    }

    pub(super) fn shows(&self, chunk: ChunkId) -> bool {
        let Some(depth) = self.depth else { return self.frame.has(chunk) };
        let own = self.asset.lineage(chunk).count() - 1;
        let is_finest = own >= depth || self.asset.children_of(chunk).is_empty();
        is_finest && (self.frame.has(chunk) || own <= depth && self.frame.has(self.host_of(chunk)))
    }

    /// Where a chunk is drawn.
    pub fn pose_of(&self, chunk: ChunkId) -> Pose {
        self.exploded(chunk, self.frame.pose_of(self.host_of(chunk)))
    }

    pub(super) fn exploded(&self, chunk: ChunkId, mut pose: Pose) -> Pose {
        if self.explosion == 0.0 {
            return pose;
        }
        let middle =
            self.meshes.bounds.center().with_z(0.0) + Self::travel(&self.asset, &self.frame);
        // What is below the depth on show moves as one.
        let lineage = || self.asset.lineage(chunk);
        let whole = self.depth.and_then(|it| lineage().nth(lineage().count().checked_sub(it + 1)?));
        let outward = pose.to_world(self.asset.chunk(whole.unwrap_or(chunk)).centroid()) - middle;
        pose.translation += (outward * self.explosion).as_vec3();
        pose
    }

    /// The bounds of the intact asset as it is drawn.
    pub fn bounds(&self) -> Bounds {
        let bounds = self.meshes.bounds;
        let middle = bounds.center().with_z(0.0);
        Bounds::around(
            [bounds.min, bounds.max].map(|corner| corner + (corner - middle) * self.explosion),
        )
    }

    pub fn staging(&self) -> Staging {
        Staging::of(&self.frame)
    }

    /// How far over the ground a vehicle has gone, which the camera and the shadows follow.
    pub fn travel(asset: &Asset, frame: &Frame) -> DVec3 {
        let start = asset.bounds().center();
        let travel = frame.poses[PieceId::MAIN.index()].to_world(start) - start;
        if Staging::of(frame).follows { travel.with_z(0.0) } else { DVec3::ZERO }
    }

    /// How far the camera goes and turns with a vehicle. One that spins would take its dents out of sight.
    pub fn pursuit(asset: &Asset, frame: &Frame) -> (DVec3, f64) {
        let along = DVec3::AXES[asset.bounds().size().truncate().max_position()];
        let heading =
            frame.poses[PieceId::MAIN.index()].turn_to_world(along).truncate().try_normalize();
        let turn =
            heading.filter(|_| frame.dents.is_some()).map(|it| along.truncate().angle_to(it));
        (Self::travel(asset, frame), turn.unwrap_or(0.0))
    }

    /// Whether everything is in the same place.
    pub(super) fn is_posed_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.meshes, &other.meshes)
            && (self.explosion, self.depth, self.cut) == (other.explosion, other.depth, other.cut)
            // What is clear casts no shadow.
            && (self.overlay == Overlay::Look) == (other.overlay == Overlay::Look)
            && self.finishes.iter().map(Arc::as_ptr).eq(other.finishes.iter().map(Arc::as_ptr))
            && Arc::ptr_eq(&self.frame.poses, &other.frame.poses)
            && self.frame.is_dented_like(&other.frame)
            && (&self.frame.balls, self.frame.barrier) == (&other.frame.balls, other.frame.barrier)
    }

    pub(super) fn looks_like(&self, other: &Self) -> bool {
        let lists = |frame: &Frame| [&frame.health, &frame.stress, &frame.load].map(Arc::as_ptr);
        self.is_posed_like(other)
            && lists(&self.frame) == lists(&other.frame)
            && (self.overlay, self.camera, self.dark) == (other.overlay, other.camera, other.dark)
            && self.shows_seams == other.shows_seams
            && (&self.materials, &self.sections, &self.highlights)
                == (&other.materials, &other.sections, &other.highlights)
    }
}
