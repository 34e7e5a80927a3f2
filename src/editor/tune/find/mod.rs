//! The search for the values at which the expectations hold.

mod command;
mod map;
mod outcomes;
mod page;
mod ranges;
mod search;

use blastlab_core::material::Property;

use self::search::{SearchSettings, ValueSearch};
use crate::editor::{
    preview::run::Preview,
    shell::{Feature, HandlerContext, LayoutCommand, OpenScope, Page},
    workspace::Workspace,
};

pub(crate) use self::command::FindCommand;

#[derive(Default)]
pub(crate) struct FindPage {
    settings: SearchSettings,
    /// The latest search, whether it is running, has ended or was cancelled.
    search: Option<ValueSearch>,
}

impl Feature for FindPage {
    fn on_open(&mut self, scope: OpenScope, _workspace: &Workspace) {
        if scope == OpenScope::Project {
            self.search = None;
        }
    }
}

impl FindPage {
    /// Where the expectations hold for a property of the material at `position`, if that is known for
    /// the documents as they are now. Each range has its lowest and its highest value.
    pub fn ranges_for(&self, position: usize, property: Property) -> Vec<[f32; 2]> {
        self.search.as_ref().map(|search| search.ranges_for(position, property)).unwrap_or_default()
    }

    pub fn update(&mut self, preview: &Preview) {
        if let Some(search) = &mut self.search {
            search.update(preview.case());
        }
    }

    pub fn handle(&mut self, command: FindCommand, context: &mut HandlerContext<'_>) {
        match command {
            FindCommand::Prepare(property) => {
                self.settings = SearchSettings {
                    property,
                    seeds: self.settings.seeds,
                    ..SearchSettings::default()
                };
                context.send(LayoutCommand::TurnTo(Page::Find));
            }
            FindCommand::Search => {
                let material = context.selected_material;
                if let Some(case) = context.preview.case()
                    && material < case.library.materials.len()
                {
                    self.search = Some(ValueSearch::start(
                        context.window,
                        case.clone(),
                        material,
                        self.settings,
                    ));
                }
            }
            FindCommand::Cancel => {
                context.status.tell_cancelled("Searching for the value");
                if let Some(search) = &mut self.search {
                    search.cancel();
                }
            }
        }
    }
}
