//! Finds any command, scenario or material by a few typed letters.

use egui::{Context, Event, Key, Modifiers, RichText, Sense, TextEdit, Ui, vec2};
use lucide_icons::Icon;
use strum::VariantArray;

use super::{
    command::Command,
    dialog::{Answer, Dialog},
    editor::Screen,
    menu::MenuItem,
    menus::MainMenu,
    shortcuts,
};
use crate::editor::{
    author::{configuration, library::LibraryCommand},
    check,
    theme::palette,
    widgets::{ListRow, RowMark},
    workspace::Workspace,
};

const MOST_SHOWN: usize = 12;

struct PaletteEntry {
    icon: Icon,
    label: String,
    command: Command,
}

pub(super) struct CommandPalette {
    query: String,
    /// The position of the highlighted entry among those that match.
    highlighted: usize,
    /// Gathered once, as listing the scenarios reads their folder.
    entries: Vec<PaletteEntry>,
}

impl CommandPalette {
    pub fn new(window: &Context, screen: &Screen<'_>) -> Self {
        let mut palette =
            Self { query: typed_in_this_frame(window), highlighted: 0, entries: Vec::new() };
        for &main_menu in MainMenu::VARIANTS {
            palette.add_menu(main_menu.label(), main_menu.items(window, screen));
        }
        palette.add_menu("Check", check::tabs::palette_items());
        palette.add_menu("Rules", configuration::rules_menu(screen.panel.rules()));
        for shortcut in shortcuts::all() {
            if palette.entries.iter().all(|entry| entry.command != shortcut.command) {
                palette.add(Icon::ChevronRight, shortcut.purpose.to_owned(), shortcut.command);
            }
        }
        for scenario in screen.panel.workspace.scenarios() {
            palette.add(
                Icon::Clapperboard,
                format!("Scenario: {}", scenario.name),
                scenario.opening,
            );
        }
        for (position, material) in screen.panel.library().materials.iter().enumerate() {
            let label = format!("Material: {}", material.name);
            palette.add(Icon::Layers, label, LibraryCommand::Select(position));
        }
        palette
    }

    fn add(&mut self, icon: Icon, label: String, command: impl Into<Command>) {
        self.entries.push(PaletteEntry { icon, label, command: command.into() });
    }

    fn add_menu(&mut self, name: &str, items: Vec<MenuItem>) {
        for item in items {
            match item {
                MenuItem::Action { label, command, is_enabled: true, .. } => {
                    self.add(Icon::ChevronRight, format!("{name}: {label}"), command);
                }
                MenuItem::Submenu(name, items) => self.add_menu(name, items),
                MenuItem::Action { .. } | MenuItem::Separator => {}
            }
        }
    }
}

fn typed_in_this_frame(window: &Context) -> String {
    let mut typed = String::new();
    window.input_mut(|input| {
        input.events.retain(|event| {
            let Event::Text(text) = event else { return true };
            typed += text;
            false
        });
    });
    typed
}

impl Dialog for CommandPalette {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        // The keys are taken before the text field can see them.
        let take_key = |key: Key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let steps_down = usize::from(take_key(Key::ArrowDown));
        let steps_up = usize::from(take_key(Key::ArrowUp));
        let is_entered = take_key(Key::Enter);

        let field = TextEdit::singleline(&mut self.query)
            .hint_text("Search commands, scenarios and materials")
            .margin(vec2(6.0, 5.0))
            .desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("Search commands");
        // The field gets the keyboard only from its second frame on.
        if !field.has_focus() {
            self.query += &typed_in_this_frame(ui.ctx());
        }
        field.request_focus();

        let query = self.query.to_lowercase();
        let is_match = |entry: &&PaletteEntry| {
            query.split_whitespace().all(|word| entry.label.to_lowercase().contains(word))
        };
        let matches: Vec<_> = self.entries.iter().filter(is_match).take(MOST_SHOWN).collect();
        let last = matches.len().saturating_sub(1);
        self.highlighted = if field.changed() {
            0
        } else {
            (self.highlighted + steps_down).saturating_sub(steps_up).min(last)
        };

        ui.spacing_mut().item_spacing.y = 0.0;
        ui.set_min_height(310.0);
        if matches.is_empty() {
            ui.weak("Nothing matches.");
        }
        let mut answer = None;
        for (position, entry) in matches.into_iter().enumerate() {
            let selected = position == self.highlighted;
            let row = ListRow {
                mark: RowMark::Icon(entry.icon, palette(ui).weak),
                text: &entry.label,
                detail: RichText::new(shortcuts::text_for(ui.ctx(), &entry.command)).small().weak(),
                selected,
                sense: Sense::click(),
            };
            if row.show(ui).clicked() || (selected && is_entered) {
                answer.get_or_insert_with(|| Answer::Do(entry.command.clone()));
            }
        }
        answer
    }
}
