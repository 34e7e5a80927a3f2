//! The statements of an OBJ: its polygons, objects and groups.

use std::fmt::Write;

use blastlab_geometry::MeshRole;
use glam::{DVec3, dvec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{looks::with_mesh, *};

#[test]
fn polygons_are_split_as_ufbx_splits_them() {
    // Bent outlines, of which many are concave or cross themselves.
    let mut random = Pcg64::seed_from_u64(1);
    let mut obj = String::new();
    for polygon in 0..600 {
        let corners = [3, 4, 4, 4, 5, 9][polygon % 6];
        for _ in 0..corners {
            let [x, y, z]: [f64; 3] = random.random();
            writeln!(obj, "v {} {y} {}", x + 2.0 * polygon as f64, 0.2 * z).unwrap();
        }
        let indices = Vec::from_iter((-corners..0).map(|index: i32| index.to_string()));
        writeln!(obj, "f {}", indices.join(" ")).unwrap();
    }

    let options = ufbx::LoadOpts { file_format: ufbx::FileFormat::Obj, ..Default::default() };
    let scene = ufbx::load_memory(obj.as_bytes(), options).unwrap();
    let reference = &scene.meshes[0];
    let mut expected: Vec<DVec3> = Vec::new();
    for &face in reference.faces.iter() {
        let mut corners = Vec::new();
        ufbx::triangulate_face_vec(&mut corners, reference, face);
        let points = corners.iter().map(|&corner| reference.vertex_position[corner as usize]);
        expected.extend(points.map(|point| dvec3(point.x, point.y, point.z)));
    }
    with_mesh(&Scratch::new().write("a.obj", obj), |mesh| {
        assert!(mesh.triangles.iter().flat_map(|triangle| triangle.corners).eq(expected));
    });
}

#[test]
fn groups_are_parts_unless_an_object_has_only_one() {
    let statements = [
        "g Loose #1",
        "o Door#2 # the back one\ng Cube.001",
        "o Wall\ng Left",
        "g Right",
        "o Post\ng UCX_Post",
    ];
    // Each face comes before its vertices, which the format allows.
    let mut obj = String::new();
    for (number, statement) in statements.iter().enumerate() {
        let first = 3 * number + 1;
        writeln!(obj, "{statement}\nf {first} {} \\\n{}", first + 1, first + 2).unwrap();
        writeln!(obj, "v 0 0 {number}\nv 1 0 {number}\nv 0 1 {number}").unwrap();
    }
    with_mesh(&Scratch::new().write("a.obj", obj), |mesh| {
        let names = Vec::from_iter(mesh.parts.iter().map(|part| &part.name));
        assert_eq!(names, ["Loose", "Door#2", "Left", "Right", "Post"]);
        assert_eq!(mesh.parts[4].role, MeshRole::Collision);
    });
}
