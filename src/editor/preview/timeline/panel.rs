//! The strip under the 3D view: the playback controls, the track and the time.

use blastlab_core::figures::compact;
use blastlab_runtime::Tick;
use egui::{Align, Layout, Ui, vec2};
use lucide_icons::Icon;

use super::{Timeline, command::TimelineCommand, track};
use crate::editor::{
    shell::{PanelContext, ToolButton},
    theme::{GAP, ROW},
    widgets::form,
};

const SPEEDS: [f64; 5] = [1.0, 0.5, 0.25, 0.1, 0.05];
/// The room for the time at the right, in points.
const READOUT_WIDTH: f32 = 84.0;

impl Timeline {
    pub fn ui(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            self.buttons(ui, panel);
            ui.add_space(GAP);
            self.speed_choice(ui, panel);
            ui.add_space(GAP);

            track::show(ui, panel, ui.available_width() - READOUT_WIDTH);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.weak(format!(" / {} s", compact(panel.scenario().duration)));
                ui.label(format!("{:.2}", panel.now.seconds()));
            });
        });
    }

    fn buttons(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let (icon, name) =
            if self.is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        ToolButton::new(Icon::SkipBack, "Reset", TimelineCommand::Seek(Tick(0))).show(ui, panel);
        ToolButton::new(Icon::ChevronLeft, "Step back", TimelineCommand::Step(-1)).show(ui, panel);
        ToolButton::new(icon, name, TimelineCommand::PlayOrPause).selected(true).show(ui, panel);
        ToolButton::new(Icon::ChevronRight, "Step forward", TimelineCommand::Step(1))
            .show(ui, panel);
    }

    fn speed_choice(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let label = |speed: f64| format!("{speed}×");
        let options = || SPEEDS.map(|speed| (speed, label(speed))).to_vec();
        let list = |ui: &mut Ui| {
            form::choice(ui, "Playback speed", label(self.speed), Some(self.speed), options)
        };
        if let Some(speed) = ui.allocate_ui(vec2(72.0, ROW), list).inner {
            panel.send(TimelineCommand::SetSpeed(speed));
        }
    }
}
