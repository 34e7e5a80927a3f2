//! Reads the rows of `pressureWheels` and of the older kinds of wheel.

use std::ops::RangeInclusive;

use super::{
    configuration::PartConfiguration,
    table::{SectionRow, SectionTables},
    value::Value,
    warnings::VehicleWarnings,
};
use crate::diagnostic::FileError;

const SECTIONS: [&str; 6] =
    ["pressureWheels", "hubWheels", "hubWheelsTSI", "hubWheelsTSV", "monoHubWheels", "wheels"];
const MOST_WHEELS: usize = 64;
/// The range of a wheel's radius and width, in metres.
const SIZES: RangeInclusive<f64> = 0.01..=10.0;
/// The rim's share of the radius, if a row gives only the radius. It is the game's default.
const RIM_SHARE: f64 = 0.65;
/// The mass of a wheel without its axle, in kg, if its row gives no weights.
const USUAL_MASS: f64 = 16.0;
const METRES_PER_INCH: f64 = 0.0254;

/// The dimensions of a wheel with its tyre, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WheelSize {
    pub radius: f64,
    pub rim_radius: f64,
    pub width: f64,
}

impl WheelSize {
    /// For a wheel of which nothing is known: 195/60 R15.
    const USUAL: Self = Self::of_marking(195.0, 60.0, 15.0);

    /// The size that a tyre is marked with: its width in mm, its sidewall as a percentage of that,
    /// and the rim's diameter in inches.
    const fn of_marking(width: f64, aspect: f64, rim: f64) -> Self {
        let width = width / 1000.0;
        let rim_radius = rim * METRES_PER_INCH / 2.0;
        Self { radius: rim_radius + width * aspect / 100.0, rim_radius, width }
    }

    /// The size in the name of one of the game's tyres, such as `tire_F_205_50_15_sport`.
    fn of_tyre_named(name: &str) -> Option<Self> {
        let words: Vec<f64> =
            name.strip_prefix("tire")?.split('_').map(|word| word.parse().unwrap_or(0.0)).collect();
        let &[width, aspect, rim] = words.array_windows().find(|[width, aspect, rim]| {
            (100.0..=500.0).contains(width)
                && (20.0..=100.0).contains(aspect)
                && (8.0..=30.0).contains(rim)
        })?;
        Some(Self::of_marking(width, aspect, rim))
    }
}

pub(super) struct WheelRow {
    /// The names of the axle's two nodes.
    pub axle: [String; 2],
    /// The name of the node that takes the brake's torque.
    pub arm: Option<String>,
    /// The groups that the wheel's nodes are put in.
    pub groups: Vec<String>,
    /// How far the wheel's centre is from the axle's middle, towards the second node.
    pub offset: f64,
    pub size: WheelSize,
    /// In kg, without the axle.
    pub mass: f64,
    /// True if the size or the axle is not from the vehicle's files.
    pub is_a_stand_in: bool,
    /// An error without a cause, at the row.
    place: FileError,
}

impl WheelRow {
    pub fn error(&self, cause: impl Into<String>) -> FileError {
        FileError::new(self.place.path(), cause).on_line(self.place.line())
    }
}

pub(super) fn read(
    tables: &SectionTables<'_>,
    configuration: &PartConfiguration,
    warnings: &VehicleWarnings,
) -> Vec<WheelRow> {
    let mut chosen_parts: Vec<&str> =
        configuration.parts.entries().filter_map(|(_, part)| part.text()).collect();
    add_parts_in(&configuration.parts_tree, &mut chosen_parts);
    let tyres: Vec<(&str, WheelSize)> = chosen_parts
        .into_iter()
        .filter_map(|name| Some((name, WheelSize::of_tyre_named(name)?)))
        .collect();

    let mut wheels = Vec::new();
    for section in SECTIONS {
        tables.for_each_sound_row(section, warnings, |row| {
            if wheels.len() >= MOST_WHEELS {
                return Err(row.error(format!("The wheel is past the limit of {MOST_WHEELS}")));
            }
            wheels.push(wheel_in(row, &tyres)?);
            Ok(())
        });
    }
    wheels
}

/// Adds the names of the parts that a branch of a `partsTree` chooses.
fn add_parts_in<'a>(branch: &'a Value, names: &mut Vec<&'a str>) {
    names.extend(branch.get("chosenPartName").text());
    for (_, child) in branch.get("children").entries() {
        add_parts_in(child, names);
    }
}

/// `tyres` are those that the configuration names.
fn wheel_in(row: &SectionRow<'_>, tyres: &[(&str, WheelSize)]) -> Result<WheelRow, FileError> {
    let node_in = |column: &str| match row.get(column).text() {
        Some(name) => Ok(name.to_owned()),
        None => Err(row.error(format!("The wheel's `{column}` must be the name of a node"))),
    };
    let axle = [node_in("node1:")?, node_in("node2:")?];
    let groups: Vec<String> =
        row.get("hubGroup").texts().chain(row.get("group").texts()).map(str::to_owned).collect();

    // The game's groups are named as in `wheel_FL`, and its tyres as in `tire_F_205_50_15`.
    let end = if groups.iter().any(|group| group.contains("_R")) { "_R_" } else { "_F_" };
    let named_tyre = tyres.iter().find(|(name, _)| name.contains(end)).or(tyres.first());
    let own_size = own_size(row, named_tyre.is_some());
    let size = own_size.or(named_tyre.map(|&(_, size)| size)).unwrap_or(WheelSize::USUAL);
    let offset = row.finite("wheelOffset").unwrap_or(0.0);
    let are_sizes =
        [size.radius, size.rim_radius, size.width].iter().all(|size| SIZES.contains(size));
    if !are_sizes || offset.abs() > *SIZES.end() {
        let (least, most) = SIZES.into_inner();
        return Err(row.error(format!("The wheel's sizes must be from {least} to {most} m")));
    }

    // The game makes two nodes for each ray, once for the rim and once for the tyre.
    let nodes = 2.0 * row.finite("numRays").unwrap_or(10.0);
    let weights = ["hubNodeWeight", "nodeWeight"].into_iter().filter_map(|key| row.finite(key));
    let mass = nodes * weights.sum::<f64>();
    Ok(WheelRow {
        axle,
        arm: row.get("nodeArm:").text().map(str::to_owned),
        groups,
        offset,
        size,
        mass: if (0.01..=1e5).contains(&mass) { mass } else { USUAL_MASS },
        is_a_stand_in: own_size.is_none(),
        place: row.error(""),
    })
}

/// The size that the row itself gives. A rim alone counts only if no tyre is meant to be on it.
fn own_size(row: &SectionRow<'_>, is_a_tyre_named: bool) -> Option<WheelSize> {
    let rim_radius = row.finite("hubRadius");
    let is_bare = *row.get("hasTire") == Value::Bool(false);
    let radius = match row.finite("radius") {
        Some(radius) if !is_bare => radius,
        _ if is_a_tyre_named && !is_bare => return None,
        radius => rim_radius.or(radius)?,
    };
    let width = row.finite("tireWidth").or(row.finite("hubWidth"));
    Some(WheelSize {
        radius,
        rim_radius: rim_radius.unwrap_or(RIM_SHARE * radius).min(radius),
        width: width.unwrap_or(radius * WheelSize::USUAL.width / WheelSize::USUAL.radius),
    })
}
