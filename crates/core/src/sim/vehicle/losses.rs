//! Judges which of a vehicle's windows, lamps, bumpers and wheels are lost, and whether its cabin holds.

use std::collections::BTreeMap;

use blastlab_runtime::{PieceId, Pieces};
use glam::DVec3;

use super::components::{ChunkAreas, Component, components_of};
use crate::{
    document::CarPart,
    sim::{Dents, Readings, model::ObjectModel},
};

/// A window or a lamp is lost once this share of its area has come off. A hole of that size is plain to see.
const BROKEN_GLASS: f64 = 0.1;
/// A bumper or a wheel is lost once this share of its area has come off.
const TORN_OFF: f64 = 0.5;
/// A fracturing cabin has given way once this share of its shell has come off. One door is less.
const TORN_CABIN: f64 = 0.2;
/// A crumpling cabin has given way once one impact has pushed a wall in by this many metres.
const DEEPEST_INTRUSION: f32 = 0.15;
/// A crumpling vehicle's wheel is lost once it is this many metres from its place, which is more than
/// the room in its arch.
const WHEEL_SHIFT: f64 = 0.1;
/// It is also lost once its axle is this many degrees out of line.
const WHEEL_TILT: f64 = 10.0;
/// A component with less area than this share of the vehicle's side is only the edge of another.
const LEAST_AREA: f64 = 0.002;

/// A set of a vehicle's components.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses(u32);

impl Losses {
    pub fn contains(self, component: Component) -> bool {
        self.0 & (1 << component as u32) != 0
    }

    pub fn with(self, component: Component) -> Self {
        Self(self.0 | (1 << component as u32))
    }

    /// What is lost here, and was not `earlier`.
    pub fn since(self, earlier: Self) -> Self {
        Self(self.0 & !earlier.0)
    }

    /// The windows, lamps, bumpers and wheels in the set.
    pub fn fittings(self) -> impl Iterator<Item = Component> {
        Component::fittings().filter(move |&component| self.contains(component))
    }
}

pub(in crate::sim) struct LossGauge {
    components: BTreeMap<Component, ChunkAreas>,
    /// The direction of the axles on the undamaged vehicle.
    axle: DVec3,
}

impl LossGauge {
    /// `None` unless the object is a vehicle.
    pub fn new(model: &ObjectModel) -> Option<Self> {
        let grid = model.setup.front()?.grid(model.asset.bounds());
        let [_, length, height] = grid.size();
        let mut components = components_of(model, &grid);
        components.retain(|_, areas| areas.values().sum::<f64>() > LEAST_AREA * length * height);
        Some(Self { components, axle: grid.axes().x_axis })
    }

    /// Adds what is lost now to `losses`. Only a crumpling body has `dents` and `readings`.
    pub fn measure(
        &self,
        mut losses: Losses,
        model: &ObjectModel,
        pieces: &Pieces,
        dents: Option<&Dents>,
        readings: Option<Readings>,
    ) -> Losses {
        if readings.is_some_and(|readings| readings.intrusion >= DEEPEST_INTRUSION) {
            losses = losses.with(Component::Cabin);
        }
        for (&component, areas) in &self.components {
            let is_lost = match (component.car_part(), dents) {
                (CarPart::Glass, _) => share_off(areas, pieces) >= BROKEN_GLASS,
                (CarPart::Wheel, Some(dents)) => self.is_out_of_place(areas, model, dents),
                (CarPart::Wheel | CarPart::Bumper, _) => share_off(areas, pieces) >= TORN_OFF,
                (CarPart::Panel, None) => share_off(areas, pieces) >= TORN_CABIN,
                // A crumpling body's panels never come off.
                (CarPart::Panel, Some(_)) => false,
            };
            if is_lost {
                losses = losses.with(component);
            }
        }
        losses
    }

    /// Goes by the wheel's middle and its axle, neither of which moves as the wheel turns.
    fn is_out_of_place(&self, wheel: &ChunkAreas, model: &ObjectModel, dents: &Dents) -> bool {
        let mut volume = 0.0;
        let mut shift = DVec3::ZERO;
        let mut axle = DVec3::ZERO;
        for &id in wheel.keys() {
            let (chunk, pose) = (model.asset.chunk(id), dents.pose_of(id));
            volume += chunk.volume();
            shift += (pose.to_world(chunk.centroid()) - chunk.centroid()) * chunk.volume();
            axle += pose.turn_to_world(self.axle) * chunk.volume();
        }
        shift.length() > WHEEL_SHIFT * volume
            || axle.dot(self.axle) < libm::cos(WHEEL_TILT.to_radians()) * volume
    }
}

/// The share of a component's area that is no longer on the body.
fn share_off(areas: &ChunkAreas, pieces: &Pieces) -> f64 {
    let off = areas.iter().filter(|&(&chunk, _)| pieces.of(chunk) != PieceId::MAIN);
    off.map(|(_, area)| area).sum::<f64>() / areas.values().sum::<f64>()
}
