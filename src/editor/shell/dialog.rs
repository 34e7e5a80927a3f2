//! Modal dialogs, and the rows of buttons that end them. Each feature defines its own dialogs.

use std::any::TypeId;

use blastlab_core::diagnostic::FileError;
use egui::{
    Align, Button, Context, Frame, Id, Key, Label, Layout, Modal, Response, RichText, TextEdit, Ui,
    vec2,
};

use super::command::Command;
use crate::editor::{
    theme::{GAP, ROW},
    widgets,
    workspace::Workspace,
};

/// The width of a dialog that sets none of its own, in points.
const USUAL_WIDTH: f32 = 440.0;

/// How a dialog was closed.
pub(crate) enum Answer {
    Dismiss,
    Do(Command),
}

impl Answer {
    pub fn send(command: impl Into<Command>) -> Self {
        Self::Do(command.into())
    }
}

/// A question that must be answered before anything else can be done.
pub(crate) trait Dialog: 'static {
    /// Draws the dialog. It stays open until this returns an answer.
    fn ui(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<Answer>;

    /// The title of the job that closing the dialog cancels, if one is running.
    fn running_job(&self) -> Option<&str> {
        None
    }

    /// Tells kinds of dialog apart, so that egui remembers the size of each.
    fn kind(&self) -> TypeId {
        TypeId::of::<Self>()
    }
}

pub(super) fn show_modal(
    window: &Context,
    dialog: &mut dyn Dialog,
    workspace: &Workspace,
) -> Option<Answer> {
    let frame = Frame::window(&window.global_style());
    let modal = Modal::new(Id::unique(("dialog", dialog.kind()))).frame(frame).show(window, |ui| {
        ui.set_width(USUAL_WIDTH);
        ui.spacing_mut().item_spacing.y = 2.0 * GAP;
        dialog.ui(ui, workspace)
    });
    // Escape closes a dialog, and a stray click beside it does not.
    let is_escaped = modal.should_close() && !modal.backdrop_response.clicked();
    if modal.inner.is_none() && is_escaped { Some(Answer::Dismiss) } else { modal.inner }
}

/// A row of buttons from the right. The first stands out, and Enter presses it. Returns the value
/// of the button that was pressed.
pub(crate) fn buttons<T, const COUNT: usize>(
    ui: &mut Ui,
    choices: [(&str, T); COUNT],
) -> Option<T> {
    button_row(ui, choices, true)
}

/// One button, which closes the dialog.
pub(crate) fn dismiss_button(ui: &mut Ui, label: &str) -> Option<Answer> {
    buttons(ui, [(label, Answer::Dismiss)])
}

/// A button that sends `command`, and Cancel. The command is only made if the button is pressed.
pub(crate) fn confirm_or_cancel<C: Into<Command>>(
    ui: &mut Ui,
    label: &str,
    command: impl FnOnce() -> C,
) -> Option<Answer> {
    let is_confirmed = buttons(ui, [(label, true), ("Cancel", false)])?;
    Some(if is_confirmed { Answer::send(command()) } else { Answer::Dismiss })
}

/// The button that ends a job. Enter does not press it, as that key was often meant for the dialog that
/// started the job, or for the one that follows.
pub(crate) fn cancel_job_button(ui: &mut Ui) -> Option<Answer> {
    button_row(ui, [("Cancel", Answer::Dismiss)], false)
}

fn button_row<T, const COUNT: usize>(
    ui: &mut Ui,
    choices: [(&str, T); COUNT],
    has_default: bool,
) -> Option<T> {
    ui.add_space(GAP);
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
    let row = |ui: &mut Ui| {
        let mut clicked = None;
        let mut entered = None;
        for (position, (label, choice)) in choices.into_iter().enumerate() {
            let is_default = has_default && position == 0;
            let button = if is_default {
                widgets::main_button(ui, label)
            } else {
                Button::new(label).min_size(vec2(76.0, ROW + GAP))
            };
            // egui takes Enter for a click on the button that has the focus.
            if ui.add(button).clicked() && (has_default || !is_entered) {
                clicked = Some(choice);
            } else if is_default && is_entered {
                entered = Some(choice);
            }
        }
        clicked.or(entered)
    };
    let size = vec2(ui.available_width(), ROW + GAP);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), row).inner
}

/// Reports the error that a command has ended with.
pub(crate) struct ErrorDialog(pub FileError);

impl Dialog for ErrorDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        let Self(error) = self;
        ui.heading("That did not work");
        describe_error(ui, error);
        ui.weak("Your open documents are as they were.");
        dismiss_button(ui, "OK")
    }
}

/// Shows an error's place and cause as text that can be copied.
pub(crate) fn describe_error(ui: &mut Ui, error: &FileError) {
    let line = error.line().map(|line| format!(", line {line}")).unwrap_or_default();
    let place = RichText::new(format!("{}{line}", error.path().display())).weak();
    ui.add(Label::new(place).selectable(true));
    ui.add(Label::new(error.cause()).selectable(true));
}

/// A dialog's one line of text. It starts with the keyboard and with its text selected, and leaves
/// Enter to the dialog's buttons.
pub(crate) struct TextField {
    pub text: String,
    has_had_focus: bool,
}

impl TextField {
    pub fn new(text: String) -> Self {
        Self { text, has_had_focus: false }
    }

    /// `name` is what screen readers call the field.
    pub fn show(&mut self, ui: &mut Ui, name: &str) -> Response {
        let field = TextEdit::singleline(&mut self.text)
            .margin(vec2(6.0, 5.0))
            .desired_width(f32::INFINITY)
            .return_key(None);
        let field = ui.add(field).accessible_name(name);
        if !self.has_had_focus {
            self.has_had_focus = field.has_focus() || field.changed();
            widgets::focus_and_select(&field, &self.text);
        }
        field
    }
}
