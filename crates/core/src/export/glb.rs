//! Adds a GLB to a package, with or without the animation of a run.

use std::path::Path;

use super::{
    ColliderPreset, Package,
    animation::{POSITION_TOLERANCE, chunk_tracks},
    skin::skin_of,
};
use crate::{
    diagnostic::FileError,
    formats::{
        gltf,
        scene::{BakedAnimation, ExportScene},
    },
    sim::Recording,
};

pub(super) fn add_chunks(
    package: &mut Package,
    scene: &ExportScene<'_>,
    path: &Path,
    preset: ColliderPreset,
) -> Result<(), FileError> {
    package.note_finer_chunks(scene.asset);
    package.add_sealed(path, gltf::encode_chunks(scene, preset).map_err(|error| error.at(path))?);
    Ok(())
}

pub(super) fn add_animation(
    package: &mut Package,
    scene: &ExportScene<'_>,
    path: &Path,
    run: &Recording,
) -> Result<(), FileError> {
    let skin = skin_of(run, scene).map_err(|error| FileError::new(path, error.to_string()))?;
    let animation = BakedAnimation { chunks: chunk_tracks(run), skin };
    if let Some(skin) = &animation.skin
        && skin.error > POSITION_TOLERANCE
    {
        package.note(format!(
            "To keep to {} shapes, the dents are within {:.0} mm of the run",
            skin.shapes.len(),
            (1e3 * skin.error).ceil()
        ));
    }
    if animation.is_still() {
        package.note("Nothing moves in the run, so there is no animation");
    }

    let bytes = gltf::encode_animation(scene, &animation).map_err(|error| error.at(path))?;
    package.add_sealed(path, bytes);
    Ok(())
}
