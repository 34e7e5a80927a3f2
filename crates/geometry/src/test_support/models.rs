//! Generated meshes whose volumes are known. They are in metres, with Z up.

use std::f64::consts::TAU;

use blastlab_runtime::PartId;
use glam::{DQuat, DVec3, dvec3};
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::*;

/// Loose triangles.
pub type Soup = Vec<[DVec3; 3]>;

/// A box. Its faces come in the order -X, +X, -Y, +Y, -Z, +Z, two triangles each.
pub fn cuboid(min: [f64; 3], max: [f64; 3]) -> Soup {
    let solid = Solid::cuboid(Bounds { min: min.into(), max: max.into() });
    solid.faces.iter().flat_map(Face::triangles).collect()
}

/// A parametric surface of `steps` by `steps` quads. Both parameters of `point` run from 0 to 1.
pub fn surface(steps: u8, point: impl Fn(f64, f64) -> DVec3) -> Soup {
    let at = |u: u8, v: u8| point(f64::from(u) / f64::from(steps), f64::from(v) / f64::from(steps));
    let quad = |(u, v)| {
        [[at(u, v), at(u + 1, v), at(u + 1, v + 1)], [at(u, v), at(u + 1, v + 1), at(u, v + 1)]]
    };
    (0..steps).flat_map(|u| (0..steps).map(move |v| (u, v))).flat_map(quad).collect()
}

/// A torus that lies flat round the origin.
pub fn torus(radius: f64, tube: f64) -> Soup {
    surface(16, |u, v| {
        DQuat::from_rotation_z(TAU * u)
            * dvec3(radius + tube * (TAU * v).cos(), 0.0, tube * (TAU * v).sin())
    })
}

/// A ball with deep dents, turned at random and in the single precision of a file.
pub fn blob(random: &mut Pcg64) -> Soup {
    let mut vector = || DVec3::from(std::array::from_fn(|_| random.random_range(-3.0..3.0)));
    let waves = [vector(), vector(), vector()];
    let turn = DQuat::from_scaled_axis(vector());
    let stretch = vector().abs() + 1.0;
    surface(18, |u, v| {
        let way = DQuat::from_rotation_z(TAU * u)
            * dvec3((TAU * v / 2.0).sin(), 0.0, -(TAU * v / 2.0).cos());
        let radius = 1.0 + 0.22 * waves.iter().map(|wave| wave.dot(way).sin()).sum::<f64>();
        (turn * (way * radius * stretch)).as_vec3().as_dvec3()
    })
}

pub fn inside_out(soup: Soup) -> Soup {
    soup.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

pub fn volume_of(soup: &Soup) -> f64 {
    soup.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
}

/// A mesh whose parts are called "Part 0", "Part 1" and so on.
pub fn mesh(parts: &[Soup]) -> Mesh {
    let of_part = |(part, soup): (usize, &Soup)| -> Vec<MeshTriangle> {
        soup.iter().map(|&corners| MeshTriangle::new(corners, PartId::at(part))).collect()
    };
    Mesh::new(
        (0..parts.len()).map(|part| MeshPart::drawn(&format!("Part {part}"))).collect(),
        parts.iter().enumerate().flat_map(of_part).collect(),
        Some(1.0),
        Axis::PlusZ,
    )
}

/// Fractures the [`mesh()`] of `parts` with the default import settings.
pub fn cut(parts: &[Soup], pattern: Pattern, chunks: u32, seed: u64) -> Asset {
    Fracture::new(pattern, chunks)
        .of_mesh(&mesh(parts), &Import::default(), seed, &Progress::default())
        .unwrap()
}

/// The named parts as the text of an OBJ file, which has Y up.
pub fn obj(parts: &[(&str, Soup)]) -> String {
    let mut text = String::new();
    for (name, soup) in parts {
        text += &format!("o {name}\n");
        for triangle in soup {
            text.extend(triangle.map(|DVec3 { x, y, z }| format!("v {x} {z} {}\n", -y)));
            text += "f -3 -2 -1\n";
        }
    }
    text
}
