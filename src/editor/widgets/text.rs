//! Text and icons: titles, notes, warnings and status marks.

use egui::{
    Align2, Color32, Label, Rect, Response, RichText, Role, Sense, TextEdit, Ui, WidgetInfo,
    text::{CCursor, CCursorRange},
    vec2,
};
use lucide_icons::Icon;

use crate::editor::theme::{self, GAP, ROW, palette};

/// An icon as text, for use in labels and buttons.
pub(in crate::editor) fn icon(icon: Icon) -> RichText {
    RichText::new(char::from(icon)).font(theme::icon_font(14.0))
}

/// Paints an icon in the middle of `rect`, without taking up room in the layout.
pub(in crate::editor) fn paint_icon(ui: &Ui, rect: Rect, symbol: Icon, size: f32, color: Color32) {
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        char::from(symbol),
        theme::icon_font(size),
        color,
    );
}

pub(in crate::editor) fn title_text(ui: &Ui, title: &str) -> RichText {
    RichText::new(title).font(theme::bold(12.5)).color(palette(ui).text)
}

/// Small grey text that wraps.
pub(in crate::editor) fn remark(ui: &mut Ui, text: &str) -> Response {
    ui.add(Label::new(RichText::new(text).small().weak()).wrap())
}

/// Small text after an icon, for a problem or a hint.
pub(in crate::editor) fn note(ui: &mut Ui, symbol: Icon, color: Color32, text: &str) {
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(12.0, 14.0), Sense::hover());
        paint_icon(ui, rect, symbol, 12.0, color);
        ui.add(Label::new(RichText::new(text).small().color(color)).wrap());
    });
}

/// A [`note`] in the warning colour.
pub(in crate::editor) fn warning(ui: &mut Ui, text: &str) {
    note(ui, Icon::TriangleAlert, palette(ui).warning, text);
}

/// A [`note`] in the error colour.
pub(in crate::editor) fn problem(ui: &mut Ui, text: &str) {
    note(ui, Icon::TriangleAlert, palette(ui).error, text);
}

/// The dot that marks a document with unsaved changes. `document` is its kind, such as "library".
pub(in crate::editor) fn unsaved_marker(ui: &mut Ui, document: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(3.0 * GAP, ROW), Sense::hover());
    ui.painter().circle_filled(rect.center(), 3.5, palette(ui).accent);
    let name = format!("The {document} has unsaved changes");
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &name));
    response.on_hover_text(name);
}

/// The icon and the colour for a check that passed or failed, or with `None` has no result yet.
pub(in crate::editor) fn verdict_mark(ui: &Ui, passed: impl Into<Option<bool>>) -> (Icon, Color32) {
    match passed.into() {
        Some(true) => (Icon::CircleCheck, palette(ui).good),
        Some(false) => (Icon::CircleX, palette(ui).error),
        None => (Icon::CircleDashed, palette(ui).weak),
    }
}

/// Gives a text field the keyboard focus, and selects all of its `text`.
pub(in crate::editor) fn focus_and_select(field: &Response, text: &str) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(&field.ctx, field.id);
}
