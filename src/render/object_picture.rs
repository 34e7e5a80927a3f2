//! One object of a picture: where and in which colour each of its chunks is shown.

use std::sync::Arc;

use blastlab_core::{
    finish::MaterialSet,
    material::{Color, Material},
    sections::Grid,
    sim::{Frame, Recording, SceneRecording, Start},
};
use blastlab_geometry::{Asset, Bounds, Plane};
use blastlab_runtime::{ChunkId, PieceId, Pose, Tick};
use glam::DVec3;

use super::{
    AssetMeshes, Overlay,
    overlay::{ANCHORED_COLOR, FLOATING_COLOR, NEUTRAL_COLOR},
    piece_color,
};

const HIGHLIGHT_COLOR: Color = Color([255, 170, 70]);

#[derive(Clone)]
pub(crate) struct ObjectPicture {
    pub asset: Arc<Asset>,
    pub meshes: Arc<AssetMeshes>,
    pub frame: Arc<Frame>,
    pub start: Start,
    pub is_scenery: bool,
    pub is_hidden: bool,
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
    /// How far the chunks are drawn apart. At 1 they are twice as far from the middle of the base.
    pub explosion: f64,
    /// A clip plane in the asset's frame. Whatever lies on the side of its normal is hidden.
    pub clip_plane: Option<Plane>,
    /// The chunks that are drawn in the highlight colour.
    pub highlights: Vec<ChunkId>,
}

impl ObjectPicture {
    /// An object of a run at `tick`, with no overlay and no material sets. `meshes` are its asset's.
    pub fn new(run: &Recording, tick: Tick, meshes: Arc<AssetMeshes>) -> Self {
        Self {
            asset: run.asset.clone(),
            meshes,
            frame: run.frame(tick).clone(),
            start: run.setup.start,
            is_scenery: run.setup.is_scenery,
            is_hidden: false,
            part_colors: run.setup.materials().map(Material::preview_color).collect(),
            material_sets: Vec::new(),
            shows_seams: false,
            depth: None,
            overlay: Overlay::Look,
            sections: None,
            explosion: 0.0,
            clip_plane: None,
            highlights: Vec::new(),
        }
    }

    /// Each object of a run as it starts, with its materials' textures. Copies share their meshes.
    pub(super) fn each_at_start(scene: &SceneRecording) -> Vec<Self> {
        let mut objects: Vec<Self> = Vec::new();
        for run in &scene.objects {
            let crumples = run.setup.crumples();
            let original = objects.iter().find(|earlier| {
                Arc::ptr_eq(&earlier.asset, &run.asset) && earlier.frame.dents.is_some() == crumples
            });
            let meshes = match original {
                Some(original) => original.meshes.clone(),
                None => Arc::new(AssetMeshes::new(&run.asset, crumples)),
            };
            let material_sets = MaterialSet::of_all(run.setup.materials());
            objects.push(Self { material_sets, ..Self::new(run, Tick(0), meshes) });
        }
        objects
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
            self.start.pose.to_world(self.meshes.bounds.center().with_z(0.0)) + self.drive();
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

    /// The box in the world round the intact object at the start, with the explosion.
    pub fn bounds(&self) -> Bounds {
        let bounds = self.meshes.bounds;
        let origin = bounds.center().with_z(0.0);
        let corners =
            [bounds.min, bounds.max].map(|corner| corner + (corner - origin) * self.explosion);
        Bounds::around(corners).to_world(self.start.pose)
    }

    /// How far a vehicle has moved over the ground since the start, or zero for any other object.
    pub fn drive(&self) -> DVec3 {
        if self.frame.totals.vehicle.is_none() {
            return DVec3::ZERO;
        }
        let center = self.meshes.bounds.center();
        let now = self.frame.poses[PieceId::MAIN.index()].to_world(center);
        (now - self.start.pose.to_world(center)).with_z(0.0)
    }

    pub(super) fn has_same_shadow(&self, other: &Self) -> bool {
        // Transparent materials cast no shadow, and only the look overlay has them.
        let has_same_opacity = (self.overlay == Overlay::Look) == (other.overlay == Overlay::Look)
            && self
                .material_sets
                .iter()
                .map(Arc::as_ptr)
                .eq(other.material_sets.iter().map(Arc::as_ptr));
        has_same_opacity
            && Arc::ptr_eq(&self.meshes, &other.meshes)
            && self.is_hidden == other.is_hidden
            && self.start == other.start
            && self.explosion == other.explosion
            && self.depth == other.depth
            && self.clip_plane == other.clip_plane
            && Arc::ptr_eq(&self.frame.poses, &other.frame.poses)
            && Arc::ptr_eq(&self.frame.sizes, &other.frame.sizes)
            && Arc::ptr_eq(&self.frame.piece_of, &other.frame.piece_of)
            && self.frame.is_dented_like(&other.frame)
    }

    /// Large lists are compared by pointer, so equal copies count as different, which only costs a redraw.
    pub(super) fn looks_like(&self, other: &Self) -> bool {
        self.has_same_shadow(other)
            && Arc::ptr_eq(&self.frame.health, &other.frame.health)
            && Arc::ptr_eq(&self.frame.stress, &other.frame.stress)
            && Arc::ptr_eq(&self.frame.load, &other.frame.load)
            && self.overlay == other.overlay
            && self.shows_seams == other.shows_seams
            && self.part_colors == other.part_colors
            && self.sections == other.sections
            && self.highlights == other.highlights
    }
}
