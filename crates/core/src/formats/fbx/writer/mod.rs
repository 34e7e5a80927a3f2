//! Writes a binary FBX in metres with Z up: the chunks' meshes, and perhaps a baked run.

mod blend_shapes;
mod euler;
mod geometry;
mod images;
mod materials;
mod models;
mod nodes;
mod skinning;
mod take;

use blastlab_runtime::ChunkId;
use glam::DVec3;
use rayon::prelude::*;

pub(crate) use self::{euler::euler_blend, images::FbxImages, materials::ImageStorage};

use self::{
    blend_shapes::BlendShapes,
    geometry::FbxGeometry,
    models::Model,
    nodes::{
        CREATION_TIME, FILE_ID,
        FbxValue::{Bytes, Int, Long, Real, Text},
        NodeWriter, ObjectClass, WriteResult,
    },
    skinning::Skinning,
    take::Take,
};
use crate::formats::{
    EncodeError,
    scene::{BakedObject, ExportScene, Movers, Palette, SceneMaterial},
};

/// How the name of an export's creator begins.
const CREATOR: &str = "Blastlab export";

/// A node with one chunk's mesh.
pub(crate) struct FbxModel {
    pub name: String,
    pub chunk: ChunkId,
    /// The point of the asset that the mesh's vertices are measured from. It goes to the file's origin.
    pub pivot: DVec3,
}

// Each of the functions below takes a `receipt` for the file's header. It must begin with a blank
// seal, for the caller to fill in.

/// An FBX of the support chunks with their images. Each chunk's pivot is its centre of mass.
pub(crate) fn encode_loose_chunks(
    scene: &ExportScene<'_>,
    receipt: &str,
) -> Result<Vec<u8>, EncodeError> {
    let ids = Vec::from_iter(scene.asset.support_ids());
    let models = ids.par_iter().map(|&id| Model::of_chunk(scene, id)).collect();
    let mut content = FbxContent { models, ..FbxContent::default() };
    content.add_hidden_intact(scene);
    content.encode_with_images(&scene.materials, &scene.root_name(), receipt)
}

/// An FBX that plays a run of at least one object, with its images. The tracks must have been thinned
/// for Euler angles.
pub(crate) fn encode_animation(
    objects: &[BakedObject<'_>],
    movers: Movers,
    receipt: &str,
) -> Result<Vec<u8>, EncodeError> {
    let palette = Palette::of(objects.iter().map(|object| object.scene));
    let mut content = FbxContent::default();
    let mut take = Take::new(objects[0].animation.last_tick);
    for (object, materials) in objects.iter().zip(&palette.indices) {
        let first_model = content.models.len();
        content.add_animated(object, movers, &mut take);
        content.add_hidden_intact(object.scene);

        // The meshes were made with the numbers that the object has for its materials.
        let meshes =
            content.models[first_model..].iter_mut().filter_map(|model| model.mesh.as_mut());
        for material in meshes.flat_map(|mesh| &mut mesh.materials) {
            *material = materials[*material];
        }
    }
    content.take = Some(take).filter(|take| !take.is_empty());
    content.encode_with_images(&palette.materials, &objects[0].scene.root_name(), receipt)
}

/// An FBX with exactly these `models`. `images` must be those of the scene's materials.
pub(crate) fn encode(
    scene: &ExportScene<'_>,
    models: &[FbxModel],
    images: &FbxImages<'_>,
    storage: ImageStorage,
    receipt: &str,
) -> Result<Vec<u8>, EncodeError> {
    let with_mesh = |FbxModel { name, chunk, pivot }: &FbxModel| {
        Model::new(name.clone(), Some(FbxGeometry::of_chunk(scene, *chunk, *pivot)))
    };
    let models = models.par_iter().map(with_mesh).collect();
    FbxContent { models, ..FbxContent::default() }.encode(
        &scene.materials,
        images,
        storage,
        receipt,
    )
}

/// All of a file's objects but its materials.
#[derive(Default)]
struct FbxContent<'a> {
    models: Vec<Model>,
    skinnings: Vec<Skinning>,
    blend_shapes: Vec<BlendShapes<'a>>,
    take: Option<Take>,
}

impl<'a> FbxContent<'a> {
    /// Adds the object's chunks and its skin, and their tracks to `take`.
    fn add_animated(&mut self, object: &'a BakedObject<'_>, movers: Movers, take: &mut Take) {
        let BakedObject { scene, animation } = object;
        let rig = &animation.rig;
        let models = &mut self.models;
        let moved = if movers == Movers::Nodes || rig.chunks.is_empty() {
            let first = models.len();
            models.par_extend(rig.chunks.par_iter().map(|&id| Model::of_chunk(scene, id)));
            Vec::from_iter(first..models.len())
        } else {
            self.skinnings.push_mut(Skinning::add(models, scene, rig)).bones().collect()
        };

        // Chunks that are nodes have no joints for their seams, whose tracks come last.
        for (model, track) in moved.into_iter().zip(animation.joint_tracks()) {
            take.add_track(models::id_of(models, model), &track, scene.base);
        }
        let Some(skin) = &animation.skin else { return };
        let model = models.len();
        let mesh = Some(FbxGeometry::of_skin(skin));
        models.push(Model::new(scene.skin_name(), mesh).at(scene, DVec3::ZERO));
        take.add_track(models::id_of(models, model), &skin.track, scene.base);
        if skin.target_count() > 0 {
            let first_shape = self.blend_shapes.iter().map(|own| own.skin.target_count()).sum();
            take.add_morph_weights(self.blend_shapes.push_mut(BlendShapes {
                skin,
                model,
                first_shape,
            }));
        }
    }

    /// Adds the intact mesh, if it is asked for. It lies exactly on the chunks, so it is hidden until a
    /// game swaps the two.
    fn add_hidden_intact(&mut self, scene: &ExportScene<'_>) {
        if scene.includes_intact {
            let intact = Model::new(scene.intact_name(), Some(FbxGeometry::intact(scene)));
            // The mesh's vertices have the base in them already.
            self.models.push(Model { is_hidden: true, ..intact.at(scene, -scene.base) });
        }
    }

    /// A file that stands alone. The names of its images begin with `stem`.
    fn encode_with_images(
        &self,
        materials: &[SceneMaterial],
        stem: &str,
        receipt: &str,
    ) -> Result<Vec<u8>, EncodeError> {
        self.encode(materials, &FbxImages::new(materials, stem)?, ImageStorage::Embedded, receipt)
    }

    fn encode(
        &self,
        materials: &[SceneMaterial],
        images: &FbxImages<'_>,
        storage: ImageStorage,
        receipt: &str,
    ) -> Result<Vec<u8>, EncodeError> {
        let mut counts = vec![
            (ObjectClass::Material, materials.len()),
            (ObjectClass::Texture, images.bindings.len()),
            (ObjectClass::Video, images.files.len()),
        ];
        for model in &self.models {
            counts.extend([(model.class(), 1), (model.attribute_class(), 1)]);
        }
        counts.extend(self.skinnings.iter().flat_map(Skinning::counts));
        counts.extend(self.blend_shapes.iter().flat_map(BlendShapes::counts));
        counts.extend(self.take.iter().flat_map(Take::counts));

        let file = NodeWriter::file(|nodes| {
            write_header(nodes, &format!("{CREATOR}, {receipt}"))?;
            nodes.node("GlobalSettings", &[], |nodes| write_settings(nodes, self.take.as_ref()))?;
            nodes.node("Definitions", &[], |nodes| write_definitions(nodes, &counts))?;
            nodes.node("Objects", &[], |nodes| {
                materials::write(nodes, materials, images, storage)?;
                self.write_objects(nodes)
            })?;
            nodes.node("Connections", &[], |nodes| {
                materials::connect(nodes, materials, images)?;
                self.connect(nodes)
            })
        })?;
        Ok(file)
    }

    fn write_objects(&self, nodes: &mut NodeWriter<'_>) -> WriteResult {
        models::write(nodes, &self.models)?;
        for skinning in &self.skinnings {
            skinning.write(nodes, &self.models)?;
        }
        for blend_shapes in &self.blend_shapes {
            blend_shapes.write(nodes)?;
        }
        if let Some(take) = &self.take {
            take.write(nodes)?;
        }
        Ok(())
    }

    fn connect(&self, nodes: &mut NodeWriter<'_>) -> WriteResult {
        models::connect(nodes, &self.models)?;
        for skinning in &self.skinnings {
            skinning.connect(nodes)?;
        }
        for blend_shapes in &self.blend_shapes {
            blend_shapes.connect(nodes)?;
        }
        if let Some(take) = &self.take {
            take.connect(nodes)?;
        }
        Ok(())
    }
}

fn write_header(nodes: &mut NodeWriter<'_>, creator: &str) -> WriteResult {
    nodes.node("FBXHeaderExtension", &[], |nodes| {
        nodes.field("FBXHeaderVersion", Int(1003))?;
        nodes.field("FBXVersion", Int(7400))?;
        nodes.field("Creator", Text(creator))
    })?;
    nodes.field("FileId", Bytes(&FILE_ID))?;
    nodes.field("CreationTime", Text(CREATION_TIME))
}

fn write_settings(nodes: &mut NodeWriter<'_>, take: Option<&Take>) -> WriteResult {
    /// The axes 0 to 2 are X to Z.
    const AXES: [(&str, i32); 6] = [
        ("UpAxis", 2),
        ("UpAxisSign", 1),
        ("FrontAxis", 1),
        ("FrontAxisSign", -1),
        ("CoordAxis", 0),
        ("CoordAxisSign", 1),
    ];
    const SIXTY_FRAMES_A_SECOND: i32 = 3;
    const CENTIMETRES_PER_UNIT: f64 = 100.0;
    nodes.field("Version", Int(1000))?;
    nodes.node("Properties70", &[], |nodes| {
        for (name, value) in AXES {
            nodes.property(name, nodes::INTEGER, [Int(value)])?;
        }
        nodes.property("UnitScaleFactor", nodes::DOUBLE, [Real(CENTIMETRES_PER_UNIT)])?;
        nodes.property("OriginalUnitScaleFactor", nodes::DOUBLE, [Real(CENTIMETRES_PER_UNIT)])?;
        if let Some(take) = take {
            nodes.property("TimeMode", nodes::ENUM, [Int(SIXTY_FRAMES_A_SECOND)])?;
            nodes.property("TimeSpanStart", nodes::TIME, [Long(0)])?;
            nodes.property("TimeSpanStop", nodes::TIME, [Long(take.duration())])?;
        }
        Ok(())
    })
}

/// Several classes can have one type of node, so their counts are added up.
fn write_definitions(nodes: &mut NodeWriter<'_>, counts: &[(ObjectClass, usize)]) -> WriteResult {
    let mut totals: Vec<(&str, i32)> = Vec::new();
    for &(class, count) in counts {
        let node_type = class.names().node_type;
        match totals.iter_mut().find(|(known, _)| *known == node_type) {
            Some((_, total)) => *total += count as i32,
            None => totals.push((node_type, count as i32)),
        }
    }
    nodes.field("Version", Int(100))?;
    nodes.field("Count", Int(totals.iter().map(|&(_, total)| total).sum()))?;
    for (node_type, total) in totals {
        nodes.node("ObjectType", &[Text(node_type)], |nodes| nodes.field("Count", Int(total)))?;
    }
    Ok(())
}
