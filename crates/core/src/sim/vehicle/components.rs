//! The things that a player sees a vehicle lose, and which chunks each of them is made of.

use std::collections::BTreeMap;

use blastlab_geometry::{Asset, Bounds};
use blastlab_runtime::ChunkId;
use glam::DVec3;
use petgraph::unionfind::UnionFind;
use strum::VariantArray;

use crate::{document::CarPart, sections::Grid, sim::model::ObjectModel};

/// Glass is a lamp if it is within this share of the length from an end, and below [`LAMP_HEIGHT`].
const LAMP_DEPTH: f64 = 0.1;
/// As a share of the vehicle's height. The rear window of a van begins just above it.
const LAMP_HEIGHT: f64 = 0.65;
/// Glass whose normal has more than this of the vertical is a roof. A sports car's windscreen has 0.92.
const ROOF_FLATNESS: f64 = 0.97;
/// Side glass that is longer than this share of the vehicle is two windows with no pillar between.
const LONGEST_WINDOW: f64 = 0.35;
/// A side window is a front one if its middle is within this share of the length from the nose.
const FRONT_WINDOWS_END: f64 = 0.52;
/// The cabin's shell, as shares of the vehicle's width, length and height.
const CABIN: Bounds = Bounds { min: DVec3::new(0.0, 0.3, 0.45), max: DVec3::new(1.0, 0.7, 1.0) };

/// Something that a vehicle can lose. Left and right are the driver's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Component {
    Windscreen,
    RearWindow,
    FrontLeftWindow,
    FrontRightWindow,
    RearLeftWindow,
    RearRightWindow,
    GlassRoof,
    LeftHeadlamp,
    RightHeadlamp,
    LeftTailLamp,
    RightTailLamp,
    FrontBumper,
    RearBumper,
    FrontLeftWheel,
    FrontRightWheel,
    RearLeftWheel,
    RearRightWheel,
    Cabin,
}

impl Component {
    /// The name in reports and in JSON. Baselines store it, so it must not change.
    pub fn name(self) -> &'static str {
        match self {
            Self::Windscreen => "windscreen",
            Self::RearWindow => "rear window",
            Self::FrontLeftWindow => "front left window",
            Self::FrontRightWindow => "front right window",
            Self::RearLeftWindow => "rear left window",
            Self::RearRightWindow => "rear right window",
            Self::GlassRoof => "glass roof",
            Self::LeftHeadlamp => "left headlamp",
            Self::RightHeadlamp => "right headlamp",
            Self::LeftTailLamp => "left tail lamp",
            Self::RightTailLamp => "right tail lamp",
            Self::FrontBumper => "front bumper",
            Self::RearBumper => "rear bumper",
            Self::FrontLeftWheel => "front left wheel",
            Self::FrontRightWheel => "front right wheel",
            Self::RearLeftWheel => "rear left wheel",
            Self::RearRightWheel => "rear right wheel",
            Self::Cabin => "cabin",
        }
    }

    /// Every component but the cabin, which is told apart as holding or giving way.
    pub fn fittings() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied().filter(|&component| component != Self::Cabin)
    }

    /// The kind of part that the component is made of.
    pub(super) fn car_part(self) -> CarPart {
        match self {
            Self::Cabin => CarPart::Panel,
            Self::FrontBumper | Self::RearBumper => CarPart::Bumper,
            Self::FrontLeftWheel
            | Self::FrontRightWheel
            | Self::RearLeftWheel
            | Self::RearRightWheel => CarPart::Wheel,
            _ => CarPart::Glass,
        }
    }
}

/// The visible area, in m², that each chunk has in one component.
pub(super) type ChunkAreas = BTreeMap<ChunkId, f64>;

/// The components that the vehicle has. They are told apart face by face, because one chunk of glass
/// may reach round a corner.
pub(super) fn components_of(model: &ObjectModel, grid: &Grid) -> BTreeMap<Component, ChunkAreas> {
    let asset = &model.asset;
    let shares_of = |point: DVec3| grid.to_local(point) / DVec3::from(grid.size()) + 0.5;
    let is_glass = |chunk: ChunkId| model.car_part_of(chunk) == CarPart::Glass;
    let panes = panes_of(asset, is_glass);

    let mut components: BTreeMap<Component, ChunkAreas> = BTreeMap::new();
    for chunk in asset.support_ids() {
        let surface = &asset.chunk(chunk).surface;
        for polygon in surface.outside() {
            let corners = Vec::from_iter(surface.points_of(polygon));
            let place = shares_of(corners.iter().sum::<DVec3>() / corners.len() as f64);
            let component = match model.car_part_of(chunk) {
                CarPart::Panel if CABIN.distance_to(place) == 0.0 => Component::Cabin,
                CarPart::Panel => continue,
                CarPart::Bumper if place.y < 0.5 => Component::FrontBumper,
                CarPart::Bumper => Component::RearBumper,
                CarPart::Wheel => wheel_at(shares_of(asset.chunk(chunk).centroid())),
                CarPart::Glass => {
                    let pane = Bounds::around(panes[&chunk].corners().map(shares_of));
                    glass_at(place, grid.axes().transpose() * polygon.plane.normal, pane)
                }
            };
            *components.entry(component).or_default().entry(chunk).or_default() +=
                area_of(&corners);
        }
    }
    components
}

/// For each chunk of glass, the box round all the glass that it is bonded to.
fn panes_of(asset: &Asset, is_glass: impl Fn(ChunkId) -> bool) -> BTreeMap<ChunkId, Bounds> {
    let mut groups = UnionFind::new(asset.support_chunks().len());
    for bond in asset.bonds().iter().filter(|bond| bond.chunks().all(&is_glass)) {
        groups.union(bond.chunk.index(), bond.other.unwrap_or(bond.chunk).index());
    }

    let glass = || asset.support_ids().filter(|&chunk| is_glass(chunk));
    let mut boxes: BTreeMap<usize, Bounds> = BTreeMap::new();
    for chunk in glass() {
        let own = asset.chunk(chunk).bounds;
        let pane = boxes.entry(groups.find(chunk.index())).or_insert(own);
        *pane = pane.with(own.min).with(own.max);
    }
    glass().map(|chunk| (chunk, boxes[&groups.find(chunk.index())])).collect()
}

/// `place` is in shares of the vehicle's size, towards its left, its rear and its top.
fn wheel_at(place: DVec3) -> Component {
    match (place.y < 0.5, place.x > 0.5) {
        (true, true) => Component::FrontLeftWheel,
        (true, false) => Component::FrontRightWheel,
        (false, true) => Component::RearLeftWheel,
        (false, false) => Component::RearRightWheel,
    }
}

/// What a face of glass belongs to. `place` and `pane` are in shares, as for [`wheel_at`].
fn glass_at(place: DVec3, normal: DVec3, pane: Bounds) -> Component {
    let is_left = place.x > 0.5;
    if place.z < LAMP_HEIGHT && place.y < LAMP_DEPTH {
        return if is_left { Component::LeftHeadlamp } else { Component::RightHeadlamp };
    }
    if place.z < LAMP_HEIGHT && place.y > 1.0 - LAMP_DEPTH {
        return if is_left { Component::LeftTailLamp } else { Component::RightTailLamp };
    }
    if normal.z.abs() > ROOF_FLATNESS {
        return Component::GlassRoof;
    }

    let is_front = if pane.size().y > LONGEST_WINDOW {
        place.y < pane.center().y
    } else {
        pane.center().y < FRONT_WINDOWS_END
    };
    let faces_sideways = normal.x.abs() > normal.y.abs();
    match (faces_sideways, is_front, is_left) {
        (false, true, _) => Component::Windscreen,
        (false, false, _) => Component::RearWindow,
        (true, true, true) => Component::FrontLeftWindow,
        (true, true, false) => Component::FrontRightWindow,
        (true, false, true) => Component::RearLeftWindow,
        (true, false, false) => Component::RearRightWindow,
    }
}

/// The area of a convex polygon.
fn area_of(corners: &[DVec3]) -> f64 {
    let triangles =
        corners.array_windows().map(|[from, to]| (from - corners[0]).cross(to - corners[0]));
    triangles.sum::<DVec3>().length() / 2.0
}
