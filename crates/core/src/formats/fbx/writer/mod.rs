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
    scene::{BakedAnimation, ExportScene, Movers},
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
    FbxContent { models, ..FbxContent::default() }.encode_with_images(scene, receipt)
}

/// An FBX that plays a run, with its images. The tracks must have been thinned for Euler angles.
pub(crate) fn encode_animation(
    scene: &ExportScene<'_>,
    animation: &BakedAnimation,
    movers: Movers,
    receipt: &str,
) -> Result<Vec<u8>, EncodeError> {
    let rig = &animation.rig;
    let mut content = FbxContent::default();
    let models = &mut content.models;
    let moved = if movers == Movers::Nodes || rig.chunks.is_empty() {
        models.par_extend(rig.chunks.par_iter().map(|&id| Model::of_chunk(scene, id)));
        Vec::from_iter(0..models.len())
    } else {
        content.skinning.insert(Skinning::add(models, scene, rig)).bones().collect()
    };

    let mut take = Take::new(animation.last_tick);
    // Chunks that are nodes have no joints for their seams, whose tracks come last.
    for (model, track) in moved.into_iter().zip(animation.joint_tracks()) {
        take.add_track(models::id_of(models, model), &track, scene.base);
    }
    if let Some(skin) = &animation.skin {
        let model = models.len();
        let at_origin = Model::new(scene.skin_name(), Some(FbxGeometry::of_skin(skin)));
        models.push(Model { translation: scene.base, ..at_origin });
        take.add_track(models::id_of(models, model), &skin.track, scene.base);
        take.add_morph_weights(skin);
        content.blend_shapes = (skin.target_count() > 0).then_some(BlendShapes { skin, model });
    }
    content.take = Some(take).filter(|take| !take.is_empty());
    content.encode_with_images(scene, receipt)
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
    FbxContent { models, ..FbxContent::default() }.encode(scene, images, storage, receipt)
}

/// All of a file's objects but its materials.
#[derive(Default)]
struct FbxContent<'a> {
    models: Vec<Model>,
    skinning: Option<Skinning>,
    blend_shapes: Option<BlendShapes<'a>>,
    take: Option<Take>,
}

impl FbxContent<'_> {
    /// A file that stands alone. It has the intact mesh if the scene asks for that.
    fn encode_with_images(
        mut self,
        scene: &ExportScene<'_>,
        receipt: &str,
    ) -> Result<Vec<u8>, EncodeError> {
        if scene.includes_intact {
            // It lies exactly on the chunks, so it is hidden until a game swaps the two.
            let intact = Model::new(scene.intact_name(), Some(FbxGeometry::intact(scene)));
            self.models.push(Model { is_hidden: true, ..intact });
        }
        let images = FbxImages::new(&scene.materials, &scene.root_name())?;
        self.encode(scene, &images, ImageStorage::Embedded, receipt)
    }

    fn encode(
        &self,
        scene: &ExportScene<'_>,
        images: &FbxImages<'_>,
        storage: ImageStorage,
        receipt: &str,
    ) -> Result<Vec<u8>, EncodeError> {
        let mut counts = vec![
            (ObjectClass::Material, scene.materials.len()),
            (ObjectClass::Texture, images.bindings.len()),
            (ObjectClass::Video, images.files.len()),
        ];
        for model in &self.models {
            counts.extend([(model.class(), 1), (model.attribute_class(), 1)]);
        }
        counts.extend(self.skinning.iter().flat_map(Skinning::counts));
        counts.extend(self.blend_shapes.iter().flat_map(BlendShapes::counts));
        counts.extend(self.take.iter().flat_map(Take::counts));

        let file = NodeWriter::file(|nodes| {
            write_header(nodes, &format!("{CREATOR}, {receipt}"))?;
            nodes.node("GlobalSettings", &[], |nodes| write_settings(nodes, self.take.as_ref()))?;
            nodes.node("Definitions", &[], |nodes| write_definitions(nodes, &counts))?;
            nodes.node("Objects", &[], |nodes| {
                materials::write(nodes, &scene.materials, images, storage)?;
                self.write_objects(nodes)
            })?;
            nodes.node("Connections", &[], |nodes| {
                materials::connect(nodes, &scene.materials, images)?;
                self.connect(nodes)
            })
        })?;
        Ok(file)
    }

    fn write_objects(&self, nodes: &mut NodeWriter<'_>) -> WriteResult {
        models::write(nodes, &self.models)?;
        if let Some(skinning) = &self.skinning {
            skinning.write(nodes, &self.models)?;
        }
        if let Some(blend_shapes) = &self.blend_shapes {
            blend_shapes.write(nodes)?;
        }
        if let Some(take) = &self.take {
            take.write(nodes)?;
        }
        Ok(())
    }

    fn connect(&self, nodes: &mut NodeWriter<'_>) -> WriteResult {
        models::connect(nodes, &self.models)?;
        if let Some(skinning) = &self.skinning {
            skinning.connect(nodes)?;
        }
        if let Some(blend_shapes) = &self.blend_shapes {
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
