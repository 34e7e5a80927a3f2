//! Finds any command, scenario or material by a few typed letters.

use egui::{Key, Modifiers, RichText, Sense, TextEdit, Ui, vec2};
use lucide_icons::Icon;

use super::{
    answer::Answer,
    command::Command,
    context::PanelContext,
    menus::{Item, MENUS},
    shortcuts,
};
use crate::editor::{
    LibraryCommand,
    theme::palette,
    widgets::{ListRow, Mark},
};

const MOST_SHOWN: usize = 12;

#[derive(Default)]
pub(crate) struct CommandPalette {
    query: String,
    /// The position of the chosen one among the matches.
    chosen: usize,
    /// Gathered once, as listing the scenarios reads their folder.
    entries: Vec<(Icon, String, Command)>,
}

impl CommandPalette {
    pub fn show(&mut self, ui: &mut Ui, panel: &PanelContext<'_>) -> Option<Answer> {
        if self.entries.is_empty() {
            self.entries = entries(ui, panel);
        }
        let pressed = |key: Key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let (down, up, entered) =
            (pressed(Key::ArrowDown), pressed(Key::ArrowUp), pressed(Key::Enter));
        let field = TextEdit::singleline(&mut self.query)
            .hint_text("Search commands, scenarios and materials");
        let field = ui
            .add(field.margin(vec2(6.0, 5.0)).desired_width(f32::INFINITY))
            .accessible_name("Search commands");
        field.request_focus();

        let query = self.query.to_lowercase();
        let matches = |(_, label, _): &&(Icon, String, Command)| {
            query.split_whitespace().all(|word| label.to_lowercase().contains(word))
        };
        let found: Vec<_> = self.entries.iter().filter(matches).take(MOST_SHOWN).collect();
        self.chosen = if field.changed() {
            0
        } else {
            (self.chosen + usize::from(down))
                .saturating_sub(up.into())
                .min(found.len().saturating_sub(1))
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.set_min_height(310.0);
        if found.is_empty() {
            ui.weak("Nothing matches.");
        }
        let mut answer = None;
        for (place, (icon, text, command)) in found.into_iter().enumerate() {
            let (mark, selected) = (Mark::Icon(*icon, palette(ui).weak), place == self.chosen);
            let detail = RichText::new(shortcuts::text_for(ui.ctx(), command)).small().weak();
            let clicked =
                ListRow { mark, text, detail, selected, sense: Sense::click() }.show(ui).clicked();
            answer =
                answer.or((clicked || (selected && entered)).then(|| Answer::Do(command.clone())));
        }
        answer
    }
}

fn entries(ui: &Ui, panel: &PanelContext<'_>) -> Vec<(Icon, String, Command)> {
    let mut pending: Vec<(&str, Item)> = MENUS
        .iter()
        .map(|(name, contents)| (*name, Item::Menu(name, contents(ui.ctx(), panel))))
        .rev()
        .collect();
    let mut entries = Vec::new();
    while let Some((menu, item)) = pending.pop() {
        match item {
            Item::Action { label, command, enabled: true, .. } => {
                entries.push((Icon::ChevronRight, format!("{menu}: {label}"), command))
            }
            Item::Menu(name, inner) => {
                pending.extend(inner.into_iter().rev().map(|item| (name, item)))
            }
            Item::Action { .. } | Item::Separator => {}
        }
    }
    for shortcut in shortcuts::all() {
        let is_new = entries.iter().all(|(.., known)| *known != shortcut.command);
        entries.extend(
            is_new.then(|| (Icon::ChevronRight, shortcut.purpose.to_owned(), shortcut.command)),
        );
    }
    entries.extend(
        panel
            .workspace
            .scenarios()
            .into_iter()
            .map(|it| (Icon::Clapperboard, format!("Scenario: {}", it.name), it.opening.into())),
    );
    let materials = panel.workspace.library.content.materials.iter().enumerate();
    entries.extend(materials.map(|(index, it)| {
        (Icon::Layers, format!("Material: {}", it.name), LibraryCommand::Select(index).into())
    }));
    entries
}
