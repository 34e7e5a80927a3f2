//! The description of one image, and where and in which colour it shows each chunk.

use std::sync::Arc;

use blastlab_core::{
    finish::MaterialSet,
    material::{Color, Material},
    sections::Grid,
    sim::{Frame, Recording},
    study::Outcome,
};
use blastlab_geometry::{Asset, Bounds, Plane};
use blastlab_runtime::{ChunkId, PieceId, Pose, Tick};
use glam::DVec3;

use super::{
    AssetMeshes, Camera, Overlay, SectionScale, Staging,
    camera::CameraShift,
    overlay::{ANCHORED_COLOR, FLOATING_COLOR, NEUTRAL_COLOR},
    piece_color,
};

const HIGHLIGHT_COLOR: Color = Color([255, 170, 70]);

/// Everything that decides what is drawn. It holds no GL resources, and is cheap to clone.
#[derive(Clone)]
pub(crate) struct Picture {
    pub asset: Arc<Asset>,
    pub meshes: Arc<AssetMeshes>,
    pub frame: Arc<Frame>,
    /// The preview colour of each part's material, indexed by `PartId`.
    pub part_colors: Vec<Color>,
    /// The material set of each part, indexed by `PartId`.
    pub material_sets: Vec<Arc<MaterialSet>>,
    /// Whether [`Overlay::Look`] draws lines where intact chunks meet.
    pub shows_seams: bool,
    /// The level of the chunk hierarchy to show, with the root at 0. `None` shows the simulated chunks.
    pub depth: Option<usize>,
    pub overlay: Overlay,
    /// A vehicle's grid, and the colour of each of its cells. An undamaged cell has `None`.
    pub sections: Option<(Grid, Vec<Option<Color>>)>,
    pub camera: Camera,
    /// How far the chunks are drawn apart. At 1 they are twice as far from the middle of the base.
    pub explosion: f64,
    /// A clip plane in the asset's frame. Whatever lies on the side of its normal is hidden.
    pub clip_plane: Option<Plane>,
    /// Whether the sky and the ground have the dark theme's colours.
    pub dark: bool,
    /// The chunks that are drawn in the highlight colour.
    pub highlights: Vec<ChunkId>,
}

impl Picture {
    /// The first frame of a run, framed for an image of `size` pixels. The camera looks from the
    /// direction `side`, or else as it first does in the editor.
    pub fn at_start(run: &Recording, side: Option<DVec3>, size: [u32; 2], dark: bool) -> Self {
        let asset = &run.asset;
        let frame = run.frame(Tick(0));
        let staging = Staging::of(frame);
        let [width, height] = size.map(f64::from);
        let mut camera = side.map_or(staging.camera, Camera::from_side);
        camera.frame(staging.bounds_to_frame(asset.bounds()), width / height);
        Self {
            asset: asset.clone(),
            meshes: Arc::new(AssetMeshes::new(asset, run.setup.crumples())),
            frame: frame.clone(),
            part_colors: run.setup.materials().map(Material::preview_color).collect(),
            material_sets: MaterialSet::of_all(run.setup.materials()),
            shows_seams: false,
            depth: None,
            overlay: Overlay::Look,
            sections: None,
            camera: camera.shifted(Self::camera_shift(asset, frame)),
            explosion: 0.0,
            clip_plane: None,
            dark,
            highlights: Vec::new(),
        }
    }

    /// The same view of another frame of the same run. The camera follows a vehicle there.
    pub fn at(&self, frame: &Arc<Frame>, scale: Option<&SectionScale>) -> Self {
        let old = Self::camera_shift(&self.asset, &self.frame);
        let new = Self::camera_shift(&self.asset, frame);
        let shift = CameraShift { offset: new.offset - old.offset, yaw: new.yaw - old.yaw };
        Self {
            frame: frame.clone(),
            sections: scale.and_then(|scale| scale.colors_in(frame)),
            camera: self.camera.shifted(shift),
            ..self.clone()
        }
    }

    /// The first and the last frame of a run, for an image of `size` pixels. In the last one a vehicle
    /// shows its damage by section, on a scale up to `top`.
    pub fn of_outcome(outcome: &Outcome, top: f64, size: [u32; 2], dark: bool) -> [Self; 2] {
        let first = Self::at_start(outcome, None, size, dark);
        let scale = SectionScale::of_outcome(outcome, top);
        let overlay = if scale.is_some() { Overlay::Sections } else { Overlay::Look };
        let last = Self { overlay, ..first.at(outcome.latest(), scale.as_ref()) };
        [first, last]
    }

    /// The spacing of the ground's grid, in metres. It is a power of ten that suits the asset's size.
    pub fn grid_step(&self) -> f64 {
        10_f64.powf((self.meshes.bounds.size().max_element() / 2.5).log10().floor())
    }

    pub(super) fn chunk_color(&self, chunk: ChunkId) -> Color {
        if self.highlights.contains(&chunk) {
            return HIGHLIGHT_COLOR;
        }
        if let Some(value) = self.overlay.value(&self.asset, &self.frame, chunk) {
            return self.overlay.color_of(value);
        }
        let material_color =
            self.part_colors[self.meshes.chunk_summaries[chunk.index()].part.index()];
        match self.overlay {
            Overlay::Pieces => piece_color(self.frame.piece_of[chunk.index()]),
            Overlay::Anchors if self.asset.is_anchor(chunk) => ANCHORED_COLOR,
            Overlay::Anchors if self.meshes.is_floating[chunk.index()] => FLOATING_COLOR,
            Overlay::Anchors | Overlay::Bonds => NEUTRAL_COLOR,
            Overlay::Sections => self.section_color(chunk, material_color),
            _ => material_color,
        }
    }

    fn section_color(&self, chunk: ChunkId, material_color: Color) -> Color {
        let Some((grid, cell_colors)) = &self.sections else { return material_color };
        // Undamaged sections keep each part's brightness in grey, so that the vehicle stays readable.
        let Color([red, green, blue]) = material_color;
        let grey = Color([red.max(green).max(blue); 3]);
        // A crumpling skin spans several sections, so the shader colours it pixel by pixel.
        if self.frame.bends(chunk) {
            return grey;
        }
        let cell = grid.cell_at(self.asset.chunk(chunk).centroid().into());
        cell_colors[cell.index()].unwrap_or(grey)
    }

    /// The parts' material sets without repeats. The shaders know each set by its index in this list.
    pub(super) fn distinct_material_sets(&self) -> Vec<&Arc<MaterialSet>> {
        let mut distinct: Vec<&Arc<MaterialSet>> = Vec::new();
        for set in &self.material_sets {
            if !distinct.iter().any(|known| Arc::ptr_eq(known, set)) {
                distinct.push(set);
            }
        }
        distinct
    }

    /// The simulated chunk that gives a drawn chunk its pose and colour: itself, or the ancestor that
    /// it is still inside of.
    pub(super) fn simulated_chunk(&self, drawn: ChunkId) -> ChunkId {
        if self.depth.is_none() {
            return drawn;
        }
        self.asset.lineage(drawn).find(|&ancestor| self.frame.shows(ancestor)).unwrap_or(drawn)
    }

    pub(super) fn is_drawn(&self, chunk: ChunkId) -> bool {
        let Some(shown_depth) = self.depth else { return self.frame.shows(chunk) };
        let own_depth = self.asset.lineage(chunk).count() - 1;
        let is_replaced_by_children =
            own_depth < shown_depth && !self.asset.children_of(chunk).is_empty();
        if is_replaced_by_children {
            return false;
        }
        self.frame.shows(chunk)
            || (own_depth <= shown_depth && self.frame.shows(self.simulated_chunk(chunk)))
    }

    /// The pose in which a chunk is drawn, with the explosion.
    pub fn pose_of(&self, chunk: ChunkId) -> Pose {
        self.exploded(chunk, self.frame.pose_of(self.simulated_chunk(chunk)))
    }

    /// Adds the chunk's share of the explosion to `pose`.
    pub(super) fn exploded(&self, chunk: ChunkId, mut pose: Pose) -> Pose {
        if self.explosion == 0.0 {
            return pose;
        }
        let origin =
            self.meshes.bounds.center().with_z(0.0) + Self::travel(&self.asset, &self.frame);
        // Chunks below the shown depth stay together, and move as their ancestor does.
        let mover = self.ancestor_at_shown_depth(chunk).unwrap_or(chunk);
        let outward = pose.to_world(self.asset.chunk(mover).centroid()) - origin;
        pose.translation += (outward * self.explosion).as_vec3();
        pose
    }

    /// `None` if no depth is chosen, or if the chunk is nearer to the root than that.
    fn ancestor_at_shown_depth(&self, chunk: ChunkId) -> Option<ChunkId> {
        let shown_depth = self.depth?;
        let own_depth = self.asset.lineage(chunk).count() - 1;
        self.asset.lineage(chunk).nth(own_depth.checked_sub(shown_depth)?)
    }

    /// The bounds of the intact asset, with the explosion.
    pub fn bounds(&self) -> Bounds {
        let bounds = self.meshes.bounds;
        let origin = bounds.center().with_z(0.0);
        Bounds::around(
            [bounds.min, bounds.max].map(|corner| corner + (corner - origin) * self.explosion),
        )
    }

    pub fn staging(&self) -> Staging {
        Staging::of(&self.frame)
    }

    /// How far a vehicle has moved over the ground, or zero for any other asset. The camera and the
    /// shadow map follow by this much.
    pub fn travel(asset: &Asset, frame: &Frame) -> DVec3 {
        if !Staging::of(frame).follows_main_piece {
            return DVec3::ZERO;
        }
        let start = asset.bounds().center();
        (frame.poses[PieceId::MAIN.index()].to_world(start) - start).with_z(0.0)
    }

    /// How far the camera moves with a vehicle. It also turns with a crumpling one, whose spin would
    /// otherwise take its dents out of sight.
    pub fn camera_shift(asset: &Asset, frame: &Frame) -> CameraShift {
        let long_axis = DVec3::AXES[asset.bounds().size().truncate().max_position()];
        let heading =
            frame.poses[PieceId::MAIN.index()].turn_to_world(long_axis).truncate().try_normalize();
        let yaw = match heading {
            Some(heading) if frame.dents.is_some() => long_axis.truncate().angle_to(heading),
            _ => 0.0,
        };
        CameraShift { offset: Self::travel(asset, frame), yaw }
    }

    /// Whether the shadow map of `other` is valid for this picture too.
    pub(super) fn has_same_shadows(&self, other: &Self) -> bool {
        // Transparent materials cast no shadow, and only the look overlay has them.
        let has_same_opacity = (self.overlay == Overlay::Look) == (other.overlay == Overlay::Look)
            && self
                .material_sets
                .iter()
                .map(Arc::as_ptr)
                .eq(other.material_sets.iter().map(Arc::as_ptr));
        has_same_opacity
            && Arc::ptr_eq(&self.meshes, &other.meshes)
            && self.explosion == other.explosion
            && self.depth == other.depth
            && self.clip_plane == other.clip_plane
            && Arc::ptr_eq(&self.frame.poses, &other.frame.poses)
            && self.frame.is_dented_like(&other.frame)
            && self.frame.balls == other.frame.balls
            && self.frame.barrier == other.frame.barrier
    }

    /// Whether both pictures give the same image. Large lists are compared by pointer, so equal copies
    /// count as different, which only costs a redraw.
    pub(super) fn looks_like(&self, other: &Self) -> bool {
        self.has_same_shadows(other)
            && Arc::ptr_eq(&self.frame.health, &other.frame.health)
            && Arc::ptr_eq(&self.frame.stress, &other.frame.stress)
            && Arc::ptr_eq(&self.frame.load, &other.frame.load)
            && self.overlay == other.overlay
            && self.camera == other.camera
            && self.dark == other.dark
            && self.shows_seams == other.shows_seams
            && self.part_colors == other.part_colors
            && self.sections == other.sections
            && self.highlights == other.highlights
    }
}
