//! The description of one image: the objects in it, and the camera that sees them.

use std::ops::{Deref, DerefMut};

use blastlab_core::{sim::SceneRecording, study::Outcome};
use blastlab_geometry::Bounds;
use blastlab_runtime::{PieceId, Pose, Tick};
use glam::DVec3;

use super::{Camera, ObjectPicture, Overlay, SectionScale, Staging, camera::CameraShift};

/// A scene is framed with room for each moving object to go on for this many seconds.
const ROOM_AHEAD: f64 = 1.0;
/// Scenery is in the frame if it is at most this many times as wide as the part in which things happen.
const WIDEST_SCENERY: f64 = 1.5;
/// The corners of a scene's box are mostly empty, so the camera comes this much closer than to one asset.
const SCENE_ZOOM: f64 = 1.2;

/// Everything that decides what is drawn. It holds no GL resources, and is cheap to clone. It
/// dereferences to its active object, which is the one that tools and legends are about.
#[derive(Clone)]
pub(crate) struct Picture {
    /// In the scenario's order. There is at least one.
    pub objects: Vec<ObjectPicture>,
    pub active: usize,
    pub camera: Camera,
    /// Whether the sky and the ground have the dark theme's colours.
    pub dark: bool,
}

impl Deref for Picture {
    type Target = ObjectPicture;

    fn deref(&self) -> &ObjectPicture {
        &self.objects[self.active]
    }
}

impl DerefMut for Picture {
    fn deref_mut(&mut self) -> &mut ObjectPicture {
        &mut self.objects[self.active]
    }
}

impl Picture {
    /// The first frame of a run, framed for an image of `size` pixels. The camera looks from the
    /// direction `side`, or else as it first does in the editor.
    pub fn at_start(outcome: &Outcome, side: Option<DVec3>, size: [u32; 2], dark: bool) -> Self {
        let objects = ObjectPicture::each_at_start(&outcome.scene);
        let active = outcome.case.scenario.active();
        let mut picture = Self { objects, active, camera: Camera::default(), dark };

        let [width, height] = size.map(f64::from);
        let mut camera = side.map_or(picture.staging().camera, Camera::from_side);
        picture.frame_with(&mut camera, width / height);
        picture.camera = camera.shifted(picture.camera_shift());
        picture
    }

    /// The same view of another tick of the same run. The camera follows a lone vehicle there.
    pub fn at(&self, run: &SceneRecording, tick: Tick, scale: Option<&SectionScale>) -> Self {
        let mut moved = self.clone();
        for (object, recording) in moved.objects.iter_mut().zip(&run.objects) {
            object.frame = recording.frame(tick).clone();
        }
        moved.sections = scale.and_then(|scale| scale.colors_in(&moved.frame));

        let [old, new] = [self.camera_shift(), moved.camera_shift()];
        let shift = CameraShift { offset: new.offset - old.offset, yaw: new.yaw - old.yaw };
        Self { camera: self.camera.shifted(shift), ..moved }
    }

    /// The first and the last frame of a run, for an image of `size` pixels. In the last one a vehicle
    /// shows its damage by section, on a scale up to `top`.
    pub fn of_outcome(outcome: &Outcome, top: f64, size: [u32; 2], dark: bool) -> [Self; 2] {
        let first = Self::at_start(outcome, None, size, dark);
        let scale = SectionScale::of_outcome(outcome, top);
        let overlay = if scale.is_some() { Overlay::Sections } else { Overlay::Look };
        let last = first.at(&outcome.scene, outcome.latest_tick(), scale.as_ref());
        [first, last.with_overlay(overlay)]
    }

    /// Sections and anchors are shown on the active object only, and scenery has nothing to show.
    pub fn with_overlay(mut self, overlay: Overlay) -> Self {
        let is_for_one = matches!(overlay, Overlay::Sections | Overlay::Anchors | Overlay::Bonds);
        for object in &mut self.objects {
            object.overlay = if is_for_one || object.is_scenery { Overlay::Look } else { overlay };
        }
        self.overlay = overlay;
        self
    }

    /// Draws the active object's chunks apart. A lone object is kept in view.
    pub fn with_explosion(mut self, explosion: f64) -> Self {
        self.explosion = explosion;
        if !self.is_scene() {
            let shift = self.camera_shift();
            let back = CameraShift { offset: -shift.offset, yaw: -shift.yaw };
            self.camera = self.camera.shifted(back).fitted_to_explosion(explosion).shifted(shift);
        }
        self
    }

    /// True unless there is just one object, at the origin. The camera of a scene follows nothing.
    pub fn is_scene(&self) -> bool {
        self.objects.len() > 1 || self.start.pose != Pose::default()
    }

    /// The objects that are not hidden, each with its position in the list.
    pub fn shown_objects(&self) -> impl Iterator<Item = (usize, &ObjectPicture)> {
        self.objects.iter().enumerate().filter(|(_, object)| !object.is_hidden)
    }

    /// The box round all objects as they start, with the explosion.
    pub fn bounds(&self) -> Bounds {
        self.objects.iter().map(ObjectPicture::bounds).fold(Bounds::around([]), Bounds::union)
    }

    /// Points `camera` at the whole picture, before it follows anything.
    pub fn frame_with(&self, camera: &mut Camera, aspect: f64) {
        if self.is_scene() {
            camera.frame(self.scene_bounds(), aspect);
            camera.zoom(SCENE_ZOOM);
        } else {
            camera.frame(self.staging().bounds_to_frame(self.meshes.bounds), aspect);
        }
    }

    /// The part of a scene in which things happen.
    pub(super) fn scene_bounds(&self) -> Bounds {
        let start_of = |object: &ObjectPicture| object.meshes.bounds.to_world(object.start.pose);
        let has_only_scenery = self.objects.iter().all(|object| object.is_scenery);
        let mut bounds = Bounds::around([]);
        for object in self.objects.iter().filter(|object| !object.is_scenery || has_only_scenery) {
            let own = start_of(object);
            let way = object.start.velocity.with_z(0.0) * ROOM_AHEAD;
            bounds = bounds.union(own).with(own.min + way).with(own.max + way);
        }

        // Scenery is often a road or a yard, far larger than what happens on it.
        let widest = WIDEST_SCENERY * bounds.size().max_element();
        let scenery = self.objects.iter().filter(|object| object.is_scenery).map(start_of);
        scenery.filter(|own| own.size().max_element() <= widest).fold(bounds, Bounds::union)
    }

    /// The spacing of the ground's grid, in metres. It is a power of ten that suits the largest object.
    pub fn grid_step(&self) -> f64 {
        let sizes = self.objects.iter().filter(|object| !object.is_scenery);
        let largest =
            sizes.map(|object| object.meshes.bounds.size().max_element()).reduce(f64::max);
        let size = largest.unwrap_or(self.meshes.bounds.size().max_element());
        10_f64.powf((size / 2.5).log10().floor())
    }

    pub fn staging(&self) -> Staging {
        if self.is_scene() { Staging::of_a_scene() } else { Staging::of(&self.frame) }
    }

    /// How far the camera and the shadow map have followed a lone vehicle over the ground.
    pub fn travel(&self) -> DVec3 {
        if self.staging().follows_main_piece { self.drive() } else { DVec3::ZERO }
    }

    /// How far the camera moves with a lone vehicle. It also turns with a crumpling one, whose spin
    /// would otherwise take its dents out of sight.
    pub fn camera_shift(&self) -> CameraShift {
        let long_axis = DVec3::AXES[self.meshes.bounds.size().truncate().max_position()];
        let main_pose = self.frame.poses[PieceId::MAIN.index()];
        let heading = main_pose.turn_to_world(long_axis).truncate().try_normalize();
        let turns = self.frame.dents.is_some() && !self.is_scene();
        let yaw = match heading {
            Some(heading) if turns => long_axis.truncate().angle_to(heading),
            _ => 0.0,
        };
        CameraShift { offset: self.travel(), yaw }
    }

    /// Whether the shadow map of `other` is valid for this picture too.
    pub(super) fn has_same_shadows(&self, other: &Self) -> bool {
        self.matches(other, ObjectPicture::has_same_shadow)
            && self.frame.balls == other.frame.balls
            && self.frame.barrier == other.frame.barrier
    }

    /// Whether both pictures give the same image.
    pub(super) fn looks_like(&self, other: &Self) -> bool {
        self.has_same_shadows(other)
            && self.matches(other, ObjectPicture::looks_like)
            && self.camera == other.camera
            && self.dark == other.dark
    }

    fn matches(&self, other: &Self, is_alike: fn(&ObjectPicture, &ObjectPicture) -> bool) -> bool {
        self.objects.len() == other.objects.len()
            && self.objects.iter().zip(&other.objects).all(|(own, other)| is_alike(own, other))
    }
}
