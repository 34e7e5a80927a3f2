//! One object of a scenario: an asset with its materials, and its place in the world.

use std::path::Path;

use blastlab_runtime::{Bounds, Pose};
use glam::{DQuat, DVec3};

use super::{Family, Flaw, Parameter, ParameterValue, PathStep};

/// Where an object is at the start of a run, and how it moves then.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// Where the middle of the asset's base is, in metres.
    pub position: DVec3,
    /// Degrees about Z, counter-clockwise seen from above. An object cannot lean, because its
    /// material is tuned to the loads that it bears upright.
    pub turn: f64,
    /// In m/s, in the world.
    pub velocity: DVec3,
}

impl Placement {
    pub const POSITION: Parameter = Parameter {
        key: "position",
        label: "Position",
        unit: "m",
        // The physics has single precision, which at this distance is a tenth of a millimetre.
        range: -1000.0..=1000.0,
        step: 0.02,
        help: "Where the middle of the object's base is.",
    };
    pub const TURN: Parameter = Parameter {
        key: "turn",
        label: "Turn",
        unit: "°",
        range: -360.0..=360.0,
        step: 0.5,
        help: "Counter-clockwise, seen from above.",
    };
    pub const VELOCITY: Parameter = Parameter {
        key: "velocity",
        label: "Velocity",
        unit: "m/s",
        range: -100.0..=100.0,
        step: 0.1,
        help: "How fast the object moves at the start. An anchored object cannot move.",
    };

    /// The transform from the asset's frame to the world.
    pub fn pose(&self) -> Pose {
        Pose { translation: self.position.as_vec3(), rotation: about_z(self.turn).as_quat() }
    }

    /// The same placement with another turn. The velocity turns along with the object.
    pub fn turned_to(self, turn: f64) -> Self {
        if turn == self.turn {
            return self;
        }
        Self { turn, velocity: in_millimetres(about_z(turn - self.turn) * self.velocity), ..self }
    }
}

fn about_z(degrees: f64) -> DQuat {
    let (sine, cosine) = libm::sincos(degrees.to_radians() / 2.0);
    DQuat::from_xyzw(0.0, 0.0, sine, cosine)
}

/// Rounds a velocity to what is readable in a file. Adding 0 turns -0 into 0.
fn in_millimetres(velocity: DVec3) -> DVec3 {
    (velocity * 1000.0).round() / 1000.0 + 0.0
}

#[derive(Clone, Debug, PartialEq)]
pub struct SceneObject {
    /// The name that the user gave. If it is empty, [`Self::title`] makes one.
    pub name: String,
    pub placement: Placement,
    /// True if the object is scenery, which neither moves nor breaks.
    pub is_fixed: bool,
    /// Takes the place of the scenario's seed for this object.
    pub seed: Option<u64>,
    pub family: Family,
}

impl SceneObject {
    /// An object with no name, at rest at the origin.
    pub fn of(family: Family) -> Self {
        let placement = Placement::default();
        Self { name: String::new(), placement, is_fixed: false, seed: None, family }
    }

    /// True if the object is no more than its family, as [`Self::of`] makes it.
    pub fn is_plain(&self) -> bool {
        self.name.is_empty()
            && self.placement == Placement::default()
            && !self.is_fixed
            && self.seed.is_none()
    }

    /// The name by which expectations, crashes and reports know the object: its own, or else that of
    /// its shape or file.
    pub fn title(&self) -> String {
        if !self.name.trim().is_empty() {
            return self.name.trim().to_owned();
        }
        let asset = self.family.asset.name();
        Path::new(&asset).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// True if the object has sections and can be crashed. A car that is scenery has none.
    pub fn is_vehicle(&self) -> bool {
        self.family.front.is_some() && !self.is_fixed
    }

    /// The starting speed in km/h.
    pub fn speed(&self) -> f64 {
        self.placement.velocity.length() * 3.6
    }

    /// Sets the starting speed in km/h. The object keeps its direction, and a vehicle at rest drives
    /// forwards.
    pub fn set_speed(&mut self, speed: f64) {
        let Placement { turn, velocity, .. } = &mut self.placement;
        let forwards = self.family.front.map(|front| about_z(*turn) * front.vector());
        let direction = velocity.try_normalize().or(forwards).unwrap_or_default();
        *velocity = in_millimetres(direction * speed / 3.6);
    }

    /// Roughly the box in the world round the object at the start. It takes no fracture to tell.
    pub(super) fn rough_bounds(&self) -> Bounds {
        let size = self.family.asset.size().unwrap_or(DVec3::ONE);
        let half = size.with_z(0.0) / 2.0;
        Bounds { min: -half, max: half.with_z(size.z) }.to_world(self.placement.pose())
    }

    /// What is wrong with the object's place, its velocity or its being fixed.
    pub fn placement_flaws(&self) -> Vec<Flaw> {
        let Placement { mut position, mut turn, mut velocity } = self.placement;
        let mut flaws = Parameter::check_all(&[
            (Placement::POSITION, ParameterValue::Point(&mut position)),
            (Placement::TURN, ParameterValue::Number(&mut turn)),
            (Placement::VELOCITY, ParameterValue::Point(&mut velocity)),
        ]);

        let title = self.title();
        if position.z < 0.0 && !self.is_fixed {
            let cause = format!("{title} is in the ground; raise it to 0, or make it fixed");
            flaws.push(Flaw::at("position", cause));
        }
        if self.is_fixed && velocity != DVec3::ZERO {
            flaws.push(Flaw::at("velocity", format!("{title} is fixed, so it cannot move")));
        }
        if self.is_fixed && self.family.asset.jbeam_vehicle().is_some() {
            let cause = format!("{title} is a JBeam vehicle, which has no solid shape to be fixed");
            flaws.push(Flaw::at("fixed", cause));
        }
        flaws
    }

    /// Says which object a flaw in its family is about.
    pub(super) fn with_title(&self, flaw: Flaw) -> Flaw {
        Flaw { message: format!("{}: {}", self.title(), flaw.message), ..flaw }
            .inside(&[PathStep::Key("family")])
    }
}

/// The position of the object that a command or the window is about. It is no part of the document:
/// it is not saved, and two scenarios that differ only in it are equal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ActiveObject(pub(super) usize);

impl PartialEq for ActiveObject {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
