//! Adds what a game needs to break the asset itself: a `.blastlab` for the runtime, and a GLB to draw.

use std::{path::Path, sync::Arc};

use blastlab_runtime::GameAsset;

use super::{Package, receipt::Receipt, scene::CaseScene};
use crate::{
    diagnostic::FileError,
    formats::{gltf, scene::Rig},
    material::RuleSet,
    sim::game_asset,
};

/// `path` is that of the `.blastlab`. The GLB goes beside it, and holds the receipt for both.
pub(super) fn add_to(
    package: &mut Package,
    built: &CaseScene<'_>,
    path: &Path,
) -> Result<(), FileError> {
    let CaseScene { scene, case, setup, .. } = built;
    let model_path = path.with_extension("glb");
    let mut receipt = Receipt::in_file(&model_path, package.owner);

    let rig = Rig::new(scene, scene.asset.chunk_ids().collect());
    let asset = Arc::new(scene.asset.clone());
    let weapons = case.configuration.weapons();
    let for_runtime = game_asset(&asset, setup, weapons, scene.base, rig.seams.clone());
    let bytes = for_runtime.to_bytes();
    // A `.blast` from another tool may have chunks or bonds that the runtime would refuse.
    if let Err(error) = GameAsset::from_bytes(&bytes) {
        return Err(FileError::new(
            path,
            format!("No game could load this asset: {}", error.cause),
        ));
    }
    package.add_listed(path, bytes, &mut receipt);

    let model = gltf::encode_for_game(scene, &rig, &receipt.text);
    package.add_sealed(&model_path, model.map_err(|error| error.at(&model_path))?);

    if setup.rules == RuleSet::O3de {
        package.note(
            "The game runs the documented rules, and this project is tuned under the o3de rules; \
             try the scenario under the documented rules to see what the game will do",
        );
    }
    Ok(())
}
