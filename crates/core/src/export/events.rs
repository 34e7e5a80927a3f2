//! Lists the bonds that break in a run.

use std::sync::Arc;

use blastlab_runtime::Tick;

use super::scene::CaseScene;
use crate::{
    formats::{
        break_events::{BreakEvent, BreakEvents},
        gltf::extras::{WORLD, to_y_up},
    },
    sim::{Recording, SceneRecording},
};

/// `objects` are those of the run.
pub(super) fn events_of<'a>(run: &'a SceneRecording, objects: &[CaseScene<'_>]) -> BreakEvents<'a> {
    let mut events = Vec::new();
    for (run, built) in run.objects.iter().zip(objects) {
        events.extend(events_of_object(run, built));
    }
    events.sort_by(|first, second| first.time.total_cmp(&second.time));
    BreakEvents::new(events)
}

fn events_of_object<'a>(run: &'a Recording, built: &CaseScene<'_>) -> Vec<BreakEvent<'a>> {
    let CaseScene { scene, case, .. } = built;
    let object = if case.scenario.is_scene() { Some(case.scenario.object().title()) } else { None };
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
                object: object.clone(),
                chunk: bond.chunk.index() as u32,
                other: bond.other.map_or(WORLD, |other| other.index() as i32),
            });
        }
    }
    events
}
