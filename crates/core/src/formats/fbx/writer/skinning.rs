//! Binds the vertices of a merged mesh to bones, one bone each.

use std::ops::Range;

use glam::{DMat4, DVec3};

use super::{
    geometry::FbxGeometry,
    models::{self, Model},
    nodes::{
        FbxValue::{Int, Ints, Long, Reals, Text},
        NodeWriter, ObjectClass, WriteResult,
    },
};
use crate::formats::scene::{ExportScene, HIDDEN_SCALE, Rig};

pub(super) struct Skinning {
    /// The indices of the models that are the mesh, and the bone above all others.
    mesh: usize,
    root: usize,
    /// One for each of the rig's joints.
    clusters: Vec<Cluster>,
}

/// The vertices that follow one bone.
struct Cluster {
    /// The index of the bone's model.
    bone: usize,
    /// Where the bone is among the mesh's vertices.
    pivot: DVec3,
    vertices: Range<i32>,
}

impl Skinning {
    /// Adds a bone for each of the rig's joints to `models`, and the mesh that they move.
    pub fn add(models: &mut Vec<Model>, scene: &ExportScene<'_>, rig: &Rig) -> Self {
        // Engines want a skeleton to have one root.
        let root = models.len();
        models.push(Model::new(scene.root_name(), None));
        let first = models.len();
        for &id in &rig.chunks {
            models.push(Model { parent: Some(root), ..Model::bone_of(scene, id) });
        }
        let mut pivots = Vec::from_iter(
            rig.chunks.iter().map(|&id| scene.base + scene.asset.chunk(id).centroid()),
        );
        for &seam in &rig.seams {
            let joint = rig.joint_of_chunk(seam[0]);
            let bone = Model::new(scene.seam_name(seam), None);
            models.push(Model { parent: Some(first + joint), scale: HIDDEN_SCALE.into(), ..bone });
            pivots.push(pivots[joint]);
        }

        let (geometry, ranges) = FbxGeometry::of_rig(scene, rig);
        let mut clusters = Vec::new();
        for (joint, vertices) in ranges.into_iter().enumerate() {
            clusters.push(Cluster { bone: first + joint, pivot: pivots[joint], vertices });
        }
        models.push(Model::new(scene.merged_name(), Some(geometry)));
        Self { mesh: models.len() - 1, root, clusters }
    }

    /// The index of each joint's model.
    pub fn bones(&self) -> impl Iterator<Item = usize> {
        self.clusters.iter().map(|cluster| cluster.bone)
    }

    pub fn counts(&self) -> [(ObjectClass, usize); 3] {
        [
            (ObjectClass::Skin, 1),
            (ObjectClass::Cluster, self.clusters.len()),
            (ObjectClass::BindPose, 1),
        ]
    }

    pub fn write(&self, nodes: &mut NodeWriter<'_>, models: &[Model]) -> WriteResult {
        let matrix_of = |translation| DMat4::from_translation(translation).to_cols_array();
        let name = &models[self.mesh].name;
        nodes
            .object(ObjectClass::Skin, self.mesh, name, |nodes| nodes.field("Version", Int(101)))?;
        for Cluster { bone, pivot, vertices } in &self.clusters {
            nodes.object(ObjectClass::Cluster, *bone, &models[*bone].name, |nodes| {
                nodes.field("Version", Int(100))?;
                nodes.field("Indexes", Ints(&Vec::from_iter(vertices.clone())))?;
                nodes.field("Weights", Reals(&vec![1.0; vertices.len()]))?;
                // The first takes the mesh into the bone's frame, and the second the bone into the scene's.
                nodes.field("Transform", Reals(&matrix_of(-*pivot)))?;
                nodes.field("TransformLink", Reals(&matrix_of(*pivot)))
            })?;
        }

        let mut places = vec![(self.mesh, DVec3::ZERO), (self.root, DVec3::ZERO)];
        places.extend(self.clusters.iter().map(|cluster| (cluster.bone, cluster.pivot)));
        nodes.object(ObjectClass::BindPose, self.mesh, name, |nodes| {
            nodes.field("Type", Text("BindPose"))?;
            nodes.field("Version", Int(100))?;
            nodes.field("NbPoseNodes", Int(places.len() as i32))?;
            for (model, place) in places {
                nodes.node("PoseNode", &[], |nodes| {
                    nodes.field("Node", Long(models::id_of(models, model)))?;
                    nodes.field("Matrix", Reals(&matrix_of(place)))
                })?;
            }
            Ok(())
        })
    }

    pub fn connect(&self, nodes: &mut NodeWriter<'_>) -> WriteResult {
        let skin = ObjectClass::Skin.id(self.mesh);
        nodes.connect(skin, ObjectClass::Geometry.id(self.mesh))?;
        for cluster in &self.clusters {
            nodes.connect(ObjectClass::Cluster.id(cluster.bone), skin)?;
            nodes.connect(
                ObjectClass::Bone.id(cluster.bone),
                ObjectClass::Cluster.id(cluster.bone),
            )?;
        }
        Ok(())
    }
}
