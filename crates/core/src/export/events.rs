//! Lists the bonds that break in a run.

use std::sync::Arc;

use blastlab_runtime::Tick;

use crate::{
    formats::{
        break_events::{BreakEvent, BreakEvents},
        gltf::extras::{WORLD, to_y_up},
        scene::ExportScene,
    },
    sim::Recording,
};

pub(super) fn events_of<'a>(run: &'a Recording, scene: &ExportScene<'_>) -> BreakEvents<'a> {
    let mut events = Vec::new();
    for tick in 1..=run.latest_tick().0 {
        let [before, after] = [tick - 1, tick].map(|tick| run.frame(Tick(tick)));
        if Arc::ptr_eq(&before.health, &after.health) {
            continue;
        }
        for (index, bond) in run.asset.bonds().iter().enumerate() {
            if before.health[index] == 0.0 || after.health[index] > 0.0 {
                continue;
            }
            // After the tick, the chunk may have crumbled, and have no pose.
            let position = scene.base + before.pose_of(bond.chunk).to_world(bond.centroid);
            events.push(BreakEvent {
                time: Tick(tick).seconds() as f32,
                position: to_y_up(position).to_array(),
                material: &run.setup.material(run.setup.part_of(&run.asset, bond)).name,
                area: bond.area as f32,
                chunk: bond.chunk.index() as u32,
                other: bond.other.map_or(WORLD, |other| other.index() as i32),
            });
        }
    }
    BreakEvents::new(events)
}
