//! The nodes, beams and triangles in a vehicle's tables.

use std::{collections::HashMap, path::Path};

use glam::{DVec3, dvec3};

use super::table::{Row, Tables};
use crate::{
    asset::{Authored, AuthoredBeam, Bounds},
    formats::FileError,
};

const MOST_NODES: usize = 20_000;
/// Of beams, and of triangles.
const MOST_LINKS: usize = 100_000;
/// In metres, along any axis.
const FURTHEST: f64 = 1000.0;
const SMALLEST: f64 = 0.05;
/// In radians a second, of one node on its beams. The game's own step allows about 4000.
const QUICKEST: f64 = 5e4;

struct Nodes {
    number_of: HashMap<String, u32>,
    /// By node, the row that it is from.
    rows: Vec<FileError>,
    /// The rows that name a node which is not there, and are not marked as optional.
    dropped: usize,
}

impl Nodes {
    /// `None` if one is missing, or named twice.
    fn named_in<const N: usize>(
        &mut self,
        row: &Row<'_, '_>,
        columns: [&str; N],
    ) -> Result<Option<[u32; N]>, FileError> {
        let mut nodes = Vec::new();
        for column in columns {
            let name = row.get(column)?;
            let name = name
                .text()
                .ok_or_else(|| row.error(format!("`{column}` must be the name of a node")))?;
            nodes.extend(self.number_of.get(name).filter(|it| !nodes.contains(*it)).copied());
        }
        self.dropped += usize::from(nodes.len() < N && !row.get("optional")?.is_true());
        Ok(nodes.try_into().ok())
    }
}

/// It has no parts and no remarks yet, but for one on dropped rows.
pub(super) fn read(path: &Path, tables: &Tables<'_>) -> Result<Authored, FileError> {
    let (mut places, mut weights) = (Vec::new(), Vec::new());
    let mut nodes = Nodes { number_of: HashMap::new(), rows: Vec::new(), dropped: 0 };
    tables.each_row("nodes", |row| {
        let name = row
            .get("id")?
            .text()
            .map(str::to_owned)
            .ok_or_else(|| row.error("A node needs a name"))?;
        let (place, weight) = node_of(row)?;
        let too_light = row.error(format!(
            "The node {name:?} is far too light for its beams, and would shake the vehicle apart"
        ));
        // A later node takes the place of an earlier one with its name.
        let number = *nodes.number_of.entry(name).or_insert(places.len() as u32) as usize;
        if number >= MOST_NODES {
            return Err(row.error(format!("There are more than the limit of {MOST_NODES} nodes")));
        } else if number == places.len() {
            places.push(place);
            weights.push(weight);
            nodes.rows.push(too_light);
        } else {
            (places[number], weights[number], nodes.rows[number]) = (place, weight, too_light);
        }
        Ok(())
    })?;
    let bounds = Bounds::around(places.iter().copied());
    if bounds.size().max_element() < SMALLEST {
        return Err(FileError::new(
            path,
            format!("The vehicle has no nodes, or all lie within {SMALLEST} m"),
        ));
    }
    places.iter_mut().for_each(|it| *it -= bounds.center().with_z(bounds.min.z));

    let (mut beams, mut triangles, mut forward) = (Vec::new(), Vec::new(), None);
    let mut add_beams = |section: &str| {
        tables.each_row(section, |row| {
            beams.extend(
                nodes
                    .named_in(row, ["id1:", "id2:"])?
                    .map(|ends| beam_of(row, ends))
                    .transpose()?,
            );
            Ok(())
        })?;
        Ok::<_, FileError>(beams.len())
    };
    let (plain, all) = (add_beams("beams")?, add_beams("hydros")?);
    tables.each_row("triangles", |row| {
        triangles.extend(nodes.named_in(row, ["id1:", "id2:", "id3:"])?);
        Ok(())
    })?;
    tables.each_row("quads", |row| {
        let corners = nodes.named_in(row, ["id1:", "id2:", "id3:", "id4:"])?;
        triangles.extend(corners.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [c, d, a]]));
        Ok(())
    })?;
    tables.each_row("refNodes", |row| {
        let ends = nodes.named_in(row, ["ref:", "back:"])?;
        forward = forward.or(ends.map(|[own, back]| places[own as usize] - places[back as usize]));
        Ok(())
    })?;
    if beams.len().max(triangles.len()) > MOST_LINKS {
        return Err(FileError::new(
            path,
            format!("There are more than the limit of {MOST_LINKS} beams or triangles"),
        ));
    }

    let mut loads = vec![0.0; places.len()];
    for beam in &beams {
        beam.ends
            .iter()
            .for_each(|&it| loads[it as usize] += beam.spring + beam.damping * QUICKEST);
    }
    if let Some(node) = (0..places.len()).find(|&it| loads[it] > weights[it] * QUICKEST * QUICKEST)
    {
        return Err(nodes.rows.swap_remove(node));
    }
    let dropped = format!(
        "Rows that name a missing node, or one node twice, are dropped as in the game: {}",
        nodes.dropped
    );
    Ok(Authored {
        places,
        weights,
        beams,
        steering_beams: all - plain,
        triangles,
        forward: forward.unwrap_or(DVec3::NEG_Y),
        parts: Vec::new(),
        remarks: Vec::from_iter((nodes.dropped > 0).then_some(dropped)),
    })
}

/// Its place and its weight.
fn node_of(row: &Row<'_, '_>) -> Result<(DVec3, f64), FileError> {
    let place =
        dvec3(row.number("posX", None)?, row.number("posY", None)?, row.number("posZ", None)?);
    // An offset widens both sides.
    let side = f64::from(place.x > 0.0) - f64::from(place.x < 0.0);
    let place =
        place + row.vector("nodeOffset")? * dvec3(side, 1.0, 1.0) + row.vector("nodeMove")?;
    let weight = row.number("nodeWeight", Some(25.0))?;
    if !place.abs().cmple(DVec3::splat(FURTHEST)).all() {
        Err(row.error(format!("The node is further out than the limit of {FURTHEST} m")))
    } else if !(1e-6..=1e9).contains(&weight) {
        Err(row.error(format!("`nodeWeight` is {weight}; it must be from 1e-6 to 1e9 kg")))
    } else {
        Ok((place, weight))
    }
}

fn beam_of(row: &Row<'_, '_>, ends: [u32; 2]) -> Result<AuthoredBeam, FileError> {
    let size = |key: &str, usual: f64| match row.number(key, Some(usual))? {
        number @ 0.0.. => Ok(number),
        number => Err(row.error(format!("`{key}` is {number}; it cannot be negative"))),
    };
    let only_pushes = row.get("beamType")?.text() == Some("|SUPPORT");
    Ok(AuthoredBeam {
        ends,
        spring: size("beamSpring", 4.3e6)?,
        damping: size("beamDamp", 580.0)?,
        deform: size("beamDeform", 2.2e5)?,
        strength: size("beamStrength", f64::INFINITY)?,
        slack: only_pushes.then(|| size("beamLongBound", 1.0)).transpose()?,
    })
}
