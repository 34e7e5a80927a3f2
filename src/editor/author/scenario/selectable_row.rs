//! A row of the list of forces or of expectations.

use egui::{Id, Popup, Response, RichText, Sense, Ui};

use super::{
    command::{ScenarioCommand, Selection},
    menus,
};
use crate::editor::{
    shell::{PanelContext, menu},
    widgets::{ListRow, RowMark},
};

/// A click selects `target`, which opens the inspector. A right click also opens its menu.
pub(super) fn show(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    target: Selection,
    mark: RowMark,
    text: &str,
    detail: &str,
) -> Response {
    let selected = panel.selection == Some(target);
    let detail = RichText::new(detail).small().weak();
    let response = ListRow { mark, text, detail, selected, sense: Sense::click() }.show(ui);
    if response.clicked() || response.secondary_clicked() {
        panel.send(ScenarioCommand::Select(Some(target)));
    }
    // The menu has an id of its own, as the row's changes when the inspector opens.
    Popup::context_menu(&response)
        .id(Id::unique(("row menu", target)))
        .show(|ui| menu::show(ui, panel, menus::selection(panel.scenario(), target)));
    response
}
