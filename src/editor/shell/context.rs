//! What a feature sees of the rest of the editor: while it draws, and while it handles a command.

use std::sync::Arc;

use blastlab_core::{
    document::{Configuration, Force, Scenario, Weapon},
    material::{Library, RuleSet},
    sim::Frame,
    study::Evidence,
};
use blastlab_geometry::Progress;
use blastlab_runtime::{ForceId, Tick};
use egui::{Button, Context, Ui};
use lucide_icons::Icon;

use super::{
    command::Command, dialog::Dialog, shortcuts, status::StatusLine, waiting::WaitingDialog,
};
use crate::editor::{
    author::scenario::{Selection, Tool},
    job::JobError,
    preview::run::Preview,
    tune::weapons::WeaponLook,
    workspace::{Gesture, Workspace},
};

/// What a panel works with. A panel only reads the documents, and changes them by sending commands.
pub(crate) struct PanelContext<'a> {
    pub workspace: &'a Workspace,
    pub preview: &'a Preview,
    /// The selected material's position in the library.
    pub selected_material: usize,
    /// The selected force or expectation.
    pub selection: Option<Selection>,
    /// Where the time cursor is.
    pub now: Tick,
    pub(super) commands: &'a mut Vec<Command>,
}

impl<'a> PanelContext<'a> {
    /// The command is carried out once the frame has been drawn.
    pub fn send(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }

    pub fn library(&self) -> &'a Arc<Library> {
        &self.workspace.library.content
    }

    pub fn scenario(&self) -> &'a Scenario {
        &self.workspace.scenario.content
    }

    pub fn configuration(&self) -> &'a Configuration {
        &self.workspace.configuration.content
    }

    pub fn rules(&self) -> RuleSet {
        self.configuration().rules
    }

    pub fn weapons(&self) -> &'a [Weapon] {
        self.configuration().weapons()
    }

    /// The selected force's position in the scenario.
    pub fn selected_force(&self) -> Option<usize> {
        self.selection?.force()
    }

    pub fn icon_of(&self, force: &Force) -> Icon {
        if force.muted {
            return Icon::EyeOff;
        }
        match force.weapon_in(self.weapons()) {
            Some(weapon) => weapon.icon.picture(),
            None => Tool::icon_of(&force.action),
        }
    }

    /// The frame at the time cursor.
    pub fn frame(&self) -> Option<&'a Arc<Frame>> {
        Some(self.preview.shown()?.frame(self.now))
    }

    /// What expectations are judged by, if the run on show is that of the documents as they are.
    pub fn evidence(&self) -> Option<Evidence<'a>> {
        let bands = self.configuration().severity_bands;
        Some(Evidence::of(&self.preview.current()?.scene, self.scenario(), bands))
    }

    /// Why a force has not put the asset to the test, if the run of the documents shows that.
    pub fn why_untried(&self, force: ForceId) -> Option<&'static str> {
        self.evidence()?.why_untried(force)
    }

    /// Adds a menu entry that shows the command's shortcut, and sends the command when it is clicked.
    pub fn menu_item(&mut self, ui: &mut Ui, label: &str, command: impl Into<Command>) {
        self.menu_item_if(ui, true, label, command);
    }

    /// Like [`Self::menu_item`], but greyed out unless `enabled`.
    pub fn menu_item_if(
        &mut self,
        ui: &mut Ui,
        enabled: bool,
        label: &str,
        command: impl Into<Command>,
    ) {
        let command = command.into();
        let button = Button::new(label).shortcut_text(shortcuts::text_for(ui.ctx(), &command));
        if ui.add_enabled(enabled, button).accessible_name(label).clicked() {
            self.send(command);
        }
    }
}

/// What a feature works with while it carries out a command.
pub(crate) struct HandlerContext<'a> {
    pub workspace: &'a mut Workspace,
    pub preview: &'a Preview,
    pub status: &'a mut StatusLine,
    /// Jobs wake the window through this when they end.
    pub window: &'a Context,
    /// The drag or the typing that the command came from. Its edits become one undo step.
    pub gesture: Option<Gesture>,
    /// The selected material's position in the library.
    pub selected_material: usize,
    /// Where the time cursor is.
    pub now: Tick,
    pub(super) dialog: &'a mut Option<Box<dyn Dialog>>,
    pub(super) follow_ups: &'a mut Vec<Command>,
}

impl HandlerContext<'_> {
    /// The command is carried out as soon as the handler returns.
    pub fn send(&mut self, command: impl Into<Command>) {
        self.follow_ups.push(command.into());
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    /// Replaces any dialog that is open.
    pub fn open_dialog(&mut self, dialog: impl Dialog) {
        *self.dialog = Some(Box::new(dialog));
    }

    /// Does `work` in the background behind a progress dialog, and then sends the command that it returns.
    pub fn run_with_progress(
        &mut self,
        title: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<Command, JobError> + Send + 'static,
    ) {
        self.open_dialog(WaitingDialog::spawn(self.window, title.into(), work));
    }
}
