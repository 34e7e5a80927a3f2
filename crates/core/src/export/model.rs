//! Adds a GLB or an FBX to a package, with or without a baked run, and the files that go with it.

use std::path::Path;

use rayon::prelude::*;

use super::{
    animation::{POSITION_TOLERANCE, Rotations, chunk_tracks, seam_opening},
    events::events_of,
    godot_files,
    package::{FileState, Package},
    receipt::Receipt,
    request::{Bake, Format, Request},
    scene::CaseScene,
    skin::skin_of,
};
use crate::{
    diagnostic::FileError,
    disk::SealPlace,
    formats::{
        EncodeError, fbx,
        gltf::{self, ColliderPreset},
        pose_textures::PoseTextures,
        scene::{BakedAnimation, BakedObject, ExportScene, Movers, Rig},
    },
    sim::{Recording, SceneRecording},
};

/// `run` is there if the format is animated, and `objects` are then those of the run. Otherwise there is one.
pub(super) fn add_to(
    package: &mut Package,
    request: &Request,
    objects: &[CaseScene<'_>],
    run: Option<&SceneRecording>,
) -> Result<(), FileError> {
    let path = &request.path;
    let receipt = Receipt::in_file(path, package.owner);
    let mut export = ModelExport { package, request, objects, receipt };
    let bytes = match run {
        Some(run) => {
            let mut baked = Vec::new();
            for (CaseScene { scene, .. }, recording) in objects.iter().zip(&run.objects) {
                baked.push(BakedObject { scene, animation: export.bake(scene, recording)? });
            }
            if baked.iter().all(|object| object.animation.is_still()) {
                export.package.note("Nothing moves in the run, so there is no animation");
            }
            export.encode_animated(run, &baked)
        }
        None => export.encode_at_rest(),
    };
    let bytes = bytes.map_err(|error| error.at(path))?;

    if request.format.extension() == Some("fbx") && path.with_extension("blast").exists() {
        // The FBX of a `.blast` has its meshes in another order, which the engine counts on.
        package.add(path, SealPlace::Header.seal(bytes, package.owner), |_| FileState::Foreign);
    } else {
        package.add_sealed(path, bytes);
    }
    // The model is encoded last, as its receipt lists the other files. But it is the one that was asked for.
    package.files.rotate_right(1);
    Ok(())
}

struct ModelExport<'a> {
    package: &'a mut Package,
    request: &'a Request,
    objects: &'a [CaseScene<'a>],
    receipt: Receipt,
}

impl ModelExport<'_> {
    fn encode_at_rest(&mut self) -> Result<Vec<u8>, EncodeError> {
        let Self { package, request, objects, receipt } = self;
        let scene = &objects[0].scene;
        package.note_finer_chunks(scene.asset);
        let Format::Glb { preset, .. } = request.format else {
            return fbx::encode_loose_chunks(scene, &receipt.text);
        };
        if preset == ColliderPreset::Godot {
            godot_files::add_for_bodies(package, &request.path, receipt);
        }
        gltf::encode_chunks(scene, preset, &receipt.text)
    }

    fn bake(
        &mut self,
        scene: &ExportScene<'_>,
        run: &Recording,
    ) -> Result<BakedAnimation, FileError> {
        let rotations = match self.request.format {
            Format::AnimatedFbx => Rotations::EulerAngles,
            _ => Rotations::Quaternions,
        };
        let skin = skin_of(run, scene, rotations)
            .map_err(|error| FileError::new(&self.request.path, error.to_string()))?;
        let (chunks, tracks) = chunk_tracks(run, rotations);
        let rig = Rig::new(scene, chunks);
        let seam_openings = rig.seams.par_iter().map(|&seam| seam_opening(run, seam)).collect();
        let animation =
            BakedAnimation { rig, tracks, seam_openings, skin, last_tick: run.latest_tick() };

        if let Some(skin) = &animation.skin
            && skin.error > POSITION_TOLERANCE
        {
            self.package.note(format!(
                "To keep to {} shapes, the dents are within {:.0} mm of the run",
                skin.target_count(),
                (1e3 * skin.error).ceil()
            ));
        }
        Ok(animation)
    }

    fn encode_animated(
        &mut self,
        run: &SceneRecording,
        baked: &[BakedObject<'_>],
    ) -> Result<Vec<u8>, EncodeError> {
        let Self { package, request, objects, receipt } = self;
        let Request { path, format, options } = request;
        if options.events {
            let events = events_of(run, objects).encode()?;
            package.add_listed(&path.with_extension("events.json"), events, receipt);
        }

        let movers = match options.bake {
            Bake::Nodes => Movers::Nodes,
            Bake::Bones => Movers::Bones,
            Bake::Textures => {
                let BakedObject { scene, animation } = &baked[0];
                let textures = PoseTextures::new(scene, animation)?;
                godot_files::add_for_textures(package, path, textures.encode()?, receipt);
                return gltf::encode_for_textures(scene, animation, textures.bounds, &receipt.text);
            }
        };
        if is_for_godot(path, *format) {
            godot_files::add_for_clip(package, path, movers);
        }
        match format {
            Format::AnimatedFbx => fbx::encode_animation(baked, movers, &receipt.text),
            _ => gltf::encode_animation(baked, movers, &receipt.text),
        }
    }
}

fn is_for_godot(path: &Path, format: Format) -> bool {
    matches!(format, Format::Glb { preset: ColliderPreset::Godot, .. })
        || godot_files::is_in_project(path)
}
