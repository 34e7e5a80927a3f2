//! Makes the chunks and bonds of a JBeam vehicle.
//!
//! The first chunks are the nodes, each with the skin that is nearest to it, and the first bonds are
//! the beams. Shards of glass and bumpers follow, with the bonds that hold them.

use blastlab_runtime::{Bond, ChunkId, MassProperties, PartId};
use glam::DVec3;
use rstar::{RTree, primitives::GeomWithData};

use super::{
    detachable::DetachablePiece,
    elements::{SkinKind, SkinMesh, VehicleSkin},
    wheel_mesh::{wheel_looks, wheel_triangles},
};
use crate::{
    AuthoredVehicle, Bounds, Chunk, Face, Shading, Solid, Surface, SurfaceMaterial,
    surface::PolygonSource,
};

/// Half the side of the cube that shows a node, in metres.
const NODE_SIZE: f64 = 0.015;
/// A node's chunk has the volume of its mass at this density, in kg/m³, which is usual for a
/// vehicle's parts. A bumper that comes off is then about its true share of the whole.
const NODE_DENSITY: f64 = 160.0;
/// A collision triangle is not drawn if its middle is this near to a mesh's box, in metres.
const COVERED_WITHIN: f64 = 0.1;
/// A wheel's meshes include its tyre or rim if they reach this share of its radius. Brakes do not.
const WHOLE_WHEEL: f64 = 0.85;
/// A skin with fewer triangles is given a back, as it is often a bare shell that can be seen into.
const MOST_WITH_A_BACK: usize = 100_000;

type Polygons = Vec<(Face, PolygonSource)>;

pub(crate) struct VehicleChunks {
    pub chunks: Vec<Chunk>,
    pub bonds: Vec<Bond>,
    pub looks: Vec<SurfaceMaterial>,
    /// Indexed by `PartId`.
    pub part_names: Vec<&'static str>,
    has_backs: bool,
}

/// Finds the nearest of some nodes.
struct NodeFinder(RTree<GeomWithData<[f64; 3], u32>>);

impl NodeFinder {
    fn among(nodes: impl Iterator<Item = u32>, vehicle: &AuthoredVehicle) -> Self {
        let entry = |node: u32| GeomWithData::new(vehicle.positions[node as usize].into(), node);
        Self(RTree::bulk_load(nodes.map(entry).collect()))
    }

    fn nearest_to(&self, point: DVec3) -> usize {
        self.0.nearest_neighbor(point.into()).map_or(0, |entry| entry.data as usize)
    }
}

impl VehicleChunks {
    pub fn new(vehicle: &AuthoredVehicle, skin: VehicleSkin) -> Self {
        let VehicleSkin { mut meshes, mut looks } = skin;
        let mut polygons = bare_polygons(vehicle, &meshes);
        add_missing_wheels(vehicle, &mut meshes, &mut looks);
        let triangle_count: usize = meshes.iter().map(|mesh| mesh.triangles.len()).sum();
        let mut built = Self {
            chunks: Vec::new(),
            bonds: Vec::new(),
            looks,
            part_names: vec![SkinKind::Panel.part_name()],
            has_backs: triangle_count <= MOST_WITH_A_BACK,
        };

        let body = NodeFinder::among(0..vehicle.own_nodes, vehicle);
        for mesh in &meshes {
            let finder = match mesh.kind {
                SkinKind::Panel => &body,
                SkinKind::Wheel(wheel) => {
                    &NodeFinder::among(vehicle.wheels[wheel].nodes.clone(), vehicle)
                }
                SkinKind::Glass | SkinKind::Bumper => continue,
            };
            for &triangle in &mesh.triangles {
                let Some(face) = Face::through(triangle.corners.into()) else { continue };
                built.add_face(&mut polygons[finder.nearest_to(face.middle())], face, triangle);
            }
        }

        built.add_nodes(vehicle, polygons);
        for beam in &vehicle.beams {
            built.add_bond(beam.ends.map(|node| node as usize));
        }
        for kind in [SkinKind::Glass, SkinKind::Bumper] {
            for mesh in meshes.iter().filter(|mesh| mesh.kind == kind) {
                built.add_detachable(mesh, &body);
            }
        }
        built
    }

    fn part_of(&mut self, kind: SkinKind) -> PartId {
        let name = kind.part_name();
        PartId::at(self.part_names.iter().position(|&known| known == name).unwrap_or_else(|| {
            self.part_names.push(name);
            self.part_names.len() - 1
        }))
    }

    fn add_face(&self, polygons: &mut Polygons, face: Face, shading: Shading) {
        let source = PolygonSource { shading: Some(shading), neighbour: None };
        if self.has_backs {
            polygons.push((face.clone().flipped(), source));
        }
        polygons.push((face, source));
    }

    fn add_nodes(&mut self, vehicle: &AuthoredVehicle, polygons: Vec<Polygons>) {
        for (node, polygons) in polygons.into_iter().enumerate() {
            let wheel = vehicle.wheel_of(node as u32);
            let part = self.part_of(wheel.map_or(SkinKind::Panel, SkinKind::Wheel));
            let center = vehicle.positions[node];
            let cube = cube_at(center);
            let volume = vehicle.masses[node] / NODE_DENSITY;
            let of_cube = cube.mass_properties();
            let inertia = of_cube.inertia * (volume / of_cube.mass);
            let mass = MassProperties { mass: volume, center, inertia };

            let surface = Surface::new(&polygons);
            // A node under the skin has nothing to draw, but its chunk still needs a place.
            let bounds = surface.positions.iter().copied().fold(cube.bounds(), Bounds::with);
            let mut chunk = Chunk::with_surface(part, vec![cube], surface, mass);
            chunk.bounds = bounds;
            self.chunks.push(chunk);
        }
    }

    fn add_bond(&mut self, chunks: [usize; 2]) {
        let [from, to] = chunks.map(|chunk| self.chunks[chunk].centroid());
        let [chunk, other] = chunks.map(ChunkId::at);
        let normal = (to - from).normalize_or(DVec3::Z);
        let centroid = from.midpoint(to);
        self.bonds.push(Bond { chunk, other: Some(other), centroid, normal, area: 0.0 });
    }

    /// Each piece hangs on the node that is nearest to it, and a shard on its neighbours too.
    fn add_detachable(&mut self, mesh: &SkinMesh, body: &NodeFinder) {
        let pieces = DetachablePiece::all_of(mesh);
        let first_chunk = self.chunks.len();
        for (index, piece) in pieces.iter().enumerate() {
            let mut polygons = Vec::new();
            for (face, shading) in &piece.faces {
                self.add_face(&mut polygons, face.clone(), *shading);
            }
            let solid = piece.solid();
            let mass = solid.mass_properties();
            let part = self.part_of(mesh.kind);
            self.chunks.push(Chunk::with_surface(part, vec![solid], Surface::new(&polygons), mass));

            self.add_bond([body.nearest_to(mass.center), first_chunk + index]);
            for (earlier, other) in pieces[..index].iter().enumerate() {
                if piece.is_beside(other) {
                    self.add_bond([first_chunk + earlier, first_chunk + index]);
                }
            }
        }
    }
}

fn cube_at(place: DVec3) -> Solid {
    Solid::cuboid(Bounds { min: place, max: place }.grown(NODE_SIZE))
}

/// For each node, what shows it where no mesh covers it: the nearest third of each of its
/// collision triangles, and a small cube if the body has no mesh at all.
fn bare_polygons(vehicle: &AuthoredVehicle, meshes: &[SkinMesh]) -> Vec<Polygons> {
    let of_body = meshes.iter().filter(|mesh| !matches!(mesh.kind, SkinKind::Wheel(_)));
    let boxes: Vec<Bounds> = of_body.map(SkinMesh::bounds).collect();
    let is_bare =
        |point: DVec3| boxes.iter().all(|bounds| bounds.distance_to(point) > COVERED_WITHIN);

    let mut faces = vec![Vec::new(); vehicle.positions.len()];
    for (node, &place) in vehicle.own_positions().iter().enumerate() {
        // Beside a mesh, the cubes would only be specks that stick out of it.
        if boxes.is_empty() {
            faces[node] = cube_at(place).faces;
        }
    }
    for [first, second, third] in vehicle.own_triangles() {
        for nodes in [[first, second, third], [second, third, first], [third, first, second]] {
            let [a, b, c] = nodes.map(|node| vehicle.positions[node as usize]);
            let middle = (a + b + c) / 3.0;
            // Both sides are drawn: the triangles are made to collide with, and need not enclose anything.
            if is_bare(middle)
                && let Some(face) = Face::through(vec![a, a.midpoint(b), middle, a.midpoint(c)])
            {
                faces[nodes[0] as usize].extend([face.clone().flipped(), face]);
            }
        }
    }
    let unshaded =
        |faces: Vec<Face>| faces.into_iter().map(|face| (face, PolygonSource::default())).collect();
    faces.into_iter().map(unshaded).collect()
}

/// Adds a mesh for each wheel that the vehicle's own meshes do not show.
fn add_missing_wheels(
    vehicle: &AuthoredVehicle,
    meshes: &mut Vec<SkinMesh>,
    looks: &mut Vec<SurfaceMaterial>,
) {
    let first_look = looks.len();
    for (index, wheel) in vehicle.wheels.iter().enumerate() {
        let kind = SkinKind::Wheel(index);
        let is_on_the_tread = |corner: DVec3| {
            (corner - wheel.center).reject_from(wheel.axis).length() > WHOLE_WHEEL * wheel.radius
        };
        if meshes.iter().any(|mesh| mesh.kind == kind && mesh.corners().any(is_on_the_tread)) {
            continue;
        }
        if looks.len() == first_look {
            looks.extend(wheel_looks());
        }
        meshes.push(SkinMesh { kind, triangles: wheel_triangles(wheel, first_look as u32) });
    }
}
