//! The `.blastlab` file. Each reader stands beside its writer, and has the fields in the same order.

use std::sync::Arc;

use glam::{DMat3, DVec3, Vec3};

use super::contents::{AssetContents, Substance};
use crate::{
    Bond, BondGraph, BondMaterial, Bullet, ChunkId, ChunkNode, ChunkShape, ChunkShapes,
    DebrisBudget, DestructibleAsset, Facets, GRAVITY, MassProperties, PartId, PartMaterial, Plane,
    Round, Settings, Shell, ShockWave, Weapon,
    bytes::{Envelope, ReadError, Reader, Writer},
};

const ENVELOPE: Envelope = Envelope { signature: b"BLASTLAB", version: 1, noun: "asset file" };
/// The most levels that the tree of chunks may have.
const MOST_LEVELS: usize = 64;
/// No file may keep the stress solver busy for longer than this many iterations.
const MOST_ITERATIONS: usize = 1_000_000;

type Read<T> = Result<T, ReadError>;

pub(super) fn encode(contents: &AssetContents) -> Vec<u8> {
    let AssetContents { rules, settings, substances, weapons, hulls, base, seams } = contents;
    let graph = rules.graph();
    ENVELOPE.write(|out| {
        write_settings(out, settings);
        out.vector(*base);
        out.list(weapons, write_weapon);
        out.list(rules.parts().iter().zip(substances), write_part);
        out.index(graph.chunk_ids().len());
        for chunk in graph.chunk_ids() {
            write_node(out, graph.node(chunk));
            write_shape(out, rules.shapes().of(chunk));
            out.list(&hulls[chunk.index()], |out, hull| out.list(hull, write_corner));
        }
        out.list(graph.bonds(), write_bond);
        out.list(seams, |out, [chunk, other]| {
            out.index(chunk.index());
            out.index(other.index());
        });
    })
}

pub(super) fn decode(bytes: &[u8]) -> Read<AssetContents> {
    ENVELOPE.read(bytes, |input| {
        let settings = read_settings(input)?;
        let base = input.vector()?;
        let weapons = input.list(read_weapon)?;
        let (parts, substances): (Vec<_>, Vec<_>) = input.list(read_part)?.into_iter().unzip();

        let chunk_count = input.count()?;
        let (mut nodes, mut shapes, mut hulls) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..chunk_count {
            nodes.push(read_node(input, parts.len(), chunk_count)?);
            shapes.push(Arc::new(read_shape(input)?));
            hulls.push(input.list(|input| input.list(read_corner))?);
        }
        check_tree(&nodes).map_err(|cause| input.error(cause))?;

        let support_count = nodes.partition_point(|node| node.is_support);
        let bonds = input.list(|input| read_bond(input, support_count))?;
        let seams = input.list(|input| {
            Ok([input.index(chunk_count)?, input.index(chunk_count)?].map(ChunkId::at))
        })?;

        let graph = Arc::new(BondGraph::new(nodes, bonds));
        let rules = DestructibleAsset::new(graph, Arc::new(ChunkShapes::new(shapes)), parts);
        Ok(AssetContents { rules: rules.into(), settings, substances, weapons, hulls, base, seams })
    })
}

/// Checks all that the rules take for granted about the tree of chunks.
fn check_tree(nodes: &[ChunkNode]) -> Result<(), &'static str> {
    let starts_with_support = nodes.first().is_some_and(|node| node.is_support);
    if !starts_with_support || !nodes.is_sorted_by_key(|node| !node.is_support) {
        return Err("the support chunks are missing, or do not come first");
    }
    for node in nodes {
        let parent_of = |node: &&ChunkNode| node.parent.map(|parent| &nodes[parent.index()]);
        let lineage = std::iter::successors(Some(node), parent_of).take(MOST_LEVELS + 1);
        if lineage.clone().count() > MOST_LEVELS {
            return Err("a chunk is its own ancestor, or lies too deep");
        }
        match lineage.filter(|ancestor| ancestor.is_support).count() {
            0 => {}
            1 if node.volume() > 0.0 => {}
            1 => return Err("a chunk has no volume"),
            _ => return Err("a support chunk lies inside another"),
        }
    }
    Ok(())
}

fn write_settings(out: &mut Writer, settings: &Settings) {
    let DebrisBudget { most_moving, smallest, lifetime } = settings.debris;
    out.flag(settings.self_weight);
    out.index(settings.iteration_cap as usize);
    out.option(most_moving, Writer::u32);
    out.option(smallest, Writer::f64);
    out.option(lifetime, Writer::f64);
}

fn read_settings(input: &mut Reader<'_>) -> Read<Settings> {
    Ok(Settings {
        gravity: GRAVITY,
        self_weight: input.flag()?,
        iteration_cap: input.index(MOST_ITERATIONS + 1)? as u32,
        debris: DebrisBudget {
            most_moving: input.option(Reader::u32)?,
            smallest: input.option(Reader::amount)?,
            lifetime: input.option(Reader::amount)?,
        },
    })
}

fn write_weapon(out: &mut Writer, weapon: &Weapon) {
    let (kind, amounts) = match weapon.round {
        Round::Bullet(Bullet {
            damage, penetration, pellets, spread, distance, impulse, ..
        }) => (0, vec![damage, penetration, pellets.into(), spread, distance, impulse]),
        Round::Shell(Shell {
            damage,
            penetration,
            distance,
            blast_damage,
            inner_radius,
            outer_radius,
            push,
            ..
        }) => {
            (1, vec![damage, penetration, distance, blast_damage, inner_radius, outer_radius, push])
        }
        Round::ShockWave(ShockWave { damage, inner_radius, outer_radius, push, .. }) => {
            (2, vec![damage, inner_radius, outer_radius, push])
        }
        Round::Projectile { speed, mass, radius } => (3, vec![speed, mass, radius]),
    };
    out.text(&weapon.name);
    out.f64(weapon.rate_of_fire);
    out.byte(kind);
    out.list(amounts, Writer::f64);
}

fn read_weapon(input: &mut Reader<'_>) -> Read<Weapon> {
    let name = input.text()?;
    let rate_of_fire = input.amount()?;
    let (point, direction) = (DVec3::ZERO, DVec3::Y);
    let round = match (input.byte()?, input.list(Reader::amount)?.as_slice()) {
        (0, &[damage, penetration, pellets, spread, distance, impulse]) => {
            let pellets = pellets as u32;
            Round::Bullet(Bullet {
                point,
                direction,
                damage,
                penetration,
                pellets,
                spread,
                distance,
                impulse,
            })
        }
        (1, &[damage, penetration, distance, blast_damage, inner_radius, outer_radius, push]) => {
            Round::Shell(Shell {
                point,
                direction,
                damage,
                penetration,
                distance,
                blast_damage,
                inner_radius,
                outer_radius,
                push,
            })
        }
        (2, &[damage, inner_radius, outer_radius, push]) => {
            Round::ShockWave(ShockWave { center: point, damage, inner_radius, outer_radius, push })
        }
        (3, &[speed, mass, radius]) if mass > 0.0 && radius > 0.0 => {
            Round::Projectile { speed, mass, radius }
        }
        _ => return Err(input.error("a weapon is of no known kind")),
    };
    Ok(Weapon { name, rate_of_fire, round })
}

fn write_part(out: &mut Writer, (part, substance): (&PartMaterial, &Substance)) {
    out.text(&substance.name);
    out.0.extend(substance.color);
    out.f64(part.density);
    out.f32(part.material.health);
    out.f32(part.material.force_divider);
    out.f32(part.material.min_damage_threshold);
    out.f32(part.material.max_damage_threshold);
    out.f32(part.material.stress_linear_factor);
    out.f32(part.material.stress_angular_factor);
}

fn read_part(input: &mut Reader<'_>) -> Read<(PartMaterial, Substance)> {
    let substance = Substance { name: input.text()?, color: input.array()? };
    let density = input.amount()?;
    input.require(density > 0.0, "a material has no density")?;
    let material = BondMaterial {
        health: input.f32()?,
        force_divider: input.f32()?,
        min_damage_threshold: input.f32()?,
        max_damage_threshold: input.f32()?,
        stress_linear_factor: input.f32()?,
        stress_angular_factor: input.f32()?,
    };
    Ok((PartMaterial { material, density }, substance))
}

fn write_node(out: &mut Writer, node: &ChunkNode) {
    out.index(node.part.index());
    out.option(node.parent.map(ChunkId::index), Writer::index);
    out.flag(node.is_support);
    out.flag(node.is_unbreakable);
    out.vector(node.center);
    out.f64(node.unit_mass.mass);
    out.vector(node.unit_mass.center);
    for axis in 0..3 {
        out.vector(node.unit_mass.inertia.col(axis));
    }
    out.f64(node.surface_area);
}

fn read_node(input: &mut Reader<'_>, part_count: usize, chunk_count: usize) -> Read<ChunkNode> {
    Ok(ChunkNode {
        part: PartId::at(input.index(part_count)?),
        parent: input.option(|input| input.index(chunk_count))?.map(ChunkId::at),
        is_support: input.flag()?,
        is_unbreakable: input.flag()?,
        center: input.vector()?,
        unit_mass: MassProperties {
            mass: input.amount()?,
            center: input.vector()?,
            inertia: DMat3::from_cols(input.vector()?, input.vector()?, input.vector()?),
        },
        surface_area: input.amount()?,
    })
}

fn write_shape(out: &mut Writer, shape: &ChunkShape) {
    out.list(&shape.solids, write_facets);
    write_facets(out, &shape.surface);
}

fn read_shape(input: &mut Reader<'_>) -> Read<ChunkShape> {
    Ok(ChunkShape::new(input.list(read_facets)?, read_facets(input)?))
}

fn write_facets(out: &mut Writer, facets: &Facets) {
    out.list(facets.positions.iter().copied(), Writer::vector);
    out.list(&facets.facets, |out, facet| {
        out.vector(facet.plane.normal);
        out.f64(facet.plane.offset);
        out.list(facets.corners_of(facet), |out, &corner| out.index(corner as usize));
    });
}

fn read_facets(input: &mut Reader<'_>) -> Read<Facets> {
    let mut facets = Facets::new(input.list(Reader::vector)?);
    let position_count = facets.positions.len();
    for _ in 0..input.count()? {
        let plane = Plane { normal: input.vector()?, offset: input.f64()? };
        facets.add(plane, input.list(|input| Ok(input.index(position_count)? as u32))?);
    }
    Ok(facets)
}

fn write_corner(out: &mut Writer, corner: &Vec3) {
    for part in corner.to_array() {
        out.f32(part);
    }
}

fn read_corner(input: &mut Reader<'_>) -> Read<Vec3> {
    Ok(Vec3::new(input.f32()?, input.f32()?, input.f32()?))
}

fn write_bond(out: &mut Writer, bond: &Bond) {
    out.index(bond.chunk.index());
    out.option(bond.other.map(ChunkId::index), Writer::index);
    out.vector(bond.centroid);
    out.vector(bond.normal);
    out.f64(bond.area);
}

fn read_bond(input: &mut Reader<'_>, support_count: usize) -> Read<Bond> {
    let chunk = ChunkId::at(input.index(support_count)?);
    let other = input.option(|input| input.index(support_count))?.map(ChunkId::at);
    input.require(other != Some(chunk), "a bond joins a chunk to itself")?;
    Ok(Bond {
        chunk,
        other,
        centroid: input.vector()?,
        normal: input.vector()?,
        area: input.amount()?,
    })
}
