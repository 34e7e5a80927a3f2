//! The tabs that plot the run: cover, health and damage, the debris, and the comparison with a pinned run.
//! Their plots share one time axis.

mod command;
mod cover;
mod damage;
mod debris;
mod health;
mod histogram;
mod legend;
mod over_time;
mod pinned;
mod pinned_table;

use egui::{Ui, vec2};

use self::pinned::PinnedRun;
use crate::editor::{
    shell::{Feature, HandlerContext, OpenScope, PanelContext},
    workspace::Workspace,
};

pub(crate) use self::command::PlotCommand;

#[derive(Default)]
pub(crate) struct Plots {
    pinned: Option<PinnedRun>,
    /// The first and the last second that the plots are zoomed in on. `None` shows the whole run.
    zoomed_span: Option<[f64; 2]>,
    /// True if the damage plot has a line for each source, and not for each force.
    is_by_source: bool,
}

impl Feature for Plots {
    fn on_open(&mut self, scope: OpenScope, _workspace: &Workspace) {
        if scope.includes_scenario() {
            self.pinned = None;
            self.zoomed_span = None;
        }
    }
}

impl Plots {
    pub fn has_pinned_run(&self) -> bool {
        self.pinned.is_some()
    }

    pub fn handle(&mut self, command: PlotCommand, context: &mut HandlerContext<'_>) {
        match command {
            PlotCommand::Pin => match (context.preview.finished(), context.preview.case()) {
                (Some(run), Some(case)) => self.pinned = Some(PinnedRun::new(case.clone(), run)),
                _ => context.status.tell("A run can be pinned once it has ended"),
            },
            PlotCommand::Unpin => self.pinned = None,
        }
    }

    /// The Health plots tab.
    pub fn ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        ui.take_available_space();
        let Some(run) = panel.preview.shown() else {
            ui.weak("The plots appear when there is a run.");
            return;
        };
        ui.spacing_mut().item_spacing = vec2(12.0, 2.0);
        ui.spacing_mut().interact_size.y = 14.0;
        // A vehicle's cover would say mostly where it has been driven to.
        let cover_columns = usize::from(run.setup.vehicle.is_none());
        ui.columns(cover_columns + 3, |columns| {
            let (cover, others) = columns.split_at_mut(cover_columns);
            if let [column] = cover {
                self.cover_plot(column, panel, run);
            }
            self.health_plot(&mut others[0], panel, run);
            self.damage_plot(&mut others[1], panel, run);
            histogram::show(&mut others[2], run.frame(panel.now));
        });
    }
}
