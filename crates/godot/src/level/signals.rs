//! Emits a space's notices as signals, on the destructible's node and then on its level.

use godot::prelude::*;

use super::ball::launch_ball;
use crate::{
    convert::ToEngine,
    space::{Effect, Notice, NoticeKind},
};

pub fn emit(mut level: Gd<Object>, notices: Vec<Notice>) {
    if notices.is_empty() {
        return;
    }
    let [damaged, broke, loosened, impact, launched] =
        ["damaged", "broke", "loosened", "impact", "launched"].map(StringName::from);

    for Notice { node, kind } in notices {
        let Ok(mut node) = Gd::<Node>::try_from_instance_id(node) else { continue };
        let mut arguments = vec![node.to_variant()];
        let signal = match kind {
            NoticeKind::Launched(launch) => {
                arguments.push(launch_ball(&mut node, &launch).to_variant());
                &launched
            }
            NoticeKind::Effect { effect, point, asset, part } => {
                let (signal, amounts) = match effect {
                    Effect::Damaged { lost } => (&damaged, vec![lost]),
                    Effect::Broke { area } => (&broke, vec![area]),
                    Effect::Loosened { mass } => (&loosened, vec![mass]),
                    Effect::Impact { impulse, speed } => (&impact, vec![impulse, speed]),
                };
                // A collapse has hundreds of these in one step.
                if !node.has_connections(signal) && !level.has_connections(signal) {
                    continue;
                }
                let substance = &asset.game.contents().substances[part.index()];
                let [red, green, blue] = substance.color;
                arguments.push(point.to_engine().to_variant());
                arguments.push(substance.name.to_variant());
                arguments.push(Color::from_rgba8(red, green, blue, u8::MAX).to_variant());
                arguments.extend(amounts.iter().map(f64::to_variant));
                signal
            }
        };

        node.emit_signal(signal, &arguments[1..]);
        if node.is_instance_valid() {
            level.emit_signal(signal, &arguments);
        }
    }
}
