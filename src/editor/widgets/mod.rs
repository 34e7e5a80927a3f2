//! The small parts that panels are built from, so that they all look and behave alike.

pub(super) mod form;
mod number;
pub(super) mod plot;
mod tag;
mod typed;

use egui::{
    Align, Align2, Button, Color32, FontId, Label, Layout, Rect, Response, RichText, Role, Sense,
    TextEdit, TextStyle, Ui, UiBuilder, WidgetInfo,
    text::{CCursor, CCursorRange},
    vec2,
};
use lucide_icons::Icon;

pub(super) use self::tag::Tag;
use blastlab_core::material::Color;

use super::theme::{self, GAP, ROW, palette};
use crate::render::Overlay;

pub(super) fn icon(icon: Icon) -> RichText {
    RichText::new(char::from(icon)).font(theme::icon_font(14.0))
}

/// A button that shows only an icon. `name` is what screen readers call it.
pub(super) fn icon_button(
    ui: &mut Ui,
    symbol: Icon,
    name: &str,
    selected: bool,
    side: f32,
) -> Response {
    let response = ui.add(Button::selectable(selected, "").min_size(vec2(side, side)));
    let color = match (selected, response.hovered()) {
        (true, _) => palette(ui).accent,
        (false, true) => palette(ui).text,
        (false, false) => palette(ui).text.gamma_multiply(0.8),
    };
    paint_icon(ui, response.rect, symbol, (side * 0.62).round(), color);
    response.accessible_name(name)
}

/// An [`icon_button`] of a row's height, with its name as the tooltip.
pub(super) fn small_button(ui: &mut Ui, symbol: Icon, name: &str, enabled: bool) -> Response {
    ui.add_enabled_ui(enabled, |ui| icon_button(ui, symbol, name, false, ROW))
        .inner
        .on_hover_text(name)
}

pub(super) fn paint_icon(ui: &Ui, rect: Rect, symbol: Icon, size: f32, color: Color32) {
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        char::from(symbol),
        theme::icon_font(size),
        color,
    );
}

/// A row with `right` laid out from its right end, and `left` in the room that remains.
pub(super) fn split_row(ui: &mut Ui, right: impl FnOnce(&mut Ui), left: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width(), ROW);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        right(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), left);
    });
}

/// The title of a section, with its buttons at the right.
pub(super) fn heading(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        buttons(ui);
    };
    split_row(ui, buttons, |ui| drop(ui.add(Label::new(title_text(ui, title)).truncate())));
}

/// A row of names, of which the chosen one is underlined.
pub(super) fn tabs<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, tabs: &[(T, &str)]) {
    let palette = palette(ui);
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.5 * GAP;
        let mut mark = Rect::NOTHING;
        for &(tab, name) in tabs {
            let text =
                RichText::new(name).color(if tab == *chosen { palette.text } else { palette.weak });
            let response = ui.add(Button::new(text).frame(false).min_size(vec2(0.0, ROW)));
            response.widget_info(|| WidgetInfo::selected(Role::Tab, true, tab == *chosen, name));
            if response.clicked() {
                *chosen = tab;
            }
            if tab == *chosen || response.has_focus() {
                mark = response.rect;
            }
        }
        mark
    });
    let level = row.response.rect.bottom();
    ui.painter().hline(ui.max_rect().x_range(), level, (1.0, palette.line));
    ui.painter().hline(row.inner.x_range(), level, (2.0, palette.accent));
    ui.add_space(GAP / 2.0);
}

/// Small grey text that wraps.
pub(super) fn remark(ui: &mut Ui, text: &str) -> Response {
    ui.add(Label::new(RichText::new(text).small().weak()).wrap())
}

/// For a prompt, which it lets grow until only `margin` of the window's height is left.
pub(super) fn growing_list(ui: &Ui, margin: f32) -> egui::ScrollArea {
    let height = ui.ctx().content_rect().height() - margin;
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height)
}

pub(super) fn warning(ui: &mut Ui, text: &str) {
    note(ui, Icon::TriangleAlert, palette(ui).warning, text);
}

pub(super) fn title_text(ui: &Ui, title: &str) -> RichText {
    RichText::new(title).font(theme::bold(12.5)).color(palette(ui).text)
}

/// The dot that marks a document with unsaved changes.
pub(super) fn unsaved_marker(ui: &mut Ui, document: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(3.0 * GAP, ROW), Sense::hover());
    ui.painter().circle_filled(rect.center(), 3.5, palette(ui).accent);
    let name = format!("The {document} has unsaved changes");
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &name));
    response.on_hover_text(name);
}

/// A line of small text after an icon, for a problem or a hint.
pub(super) fn note(ui: &mut Ui, symbol: Icon, color: Color32, text: &str) {
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(12.0, 14.0), Sense::hover());
        paint_icon(ui, rect, symbol, 12.0, color);
        ui.add(Label::new(RichText::new(text).small().color(color)).wrap());
    });
}

pub(super) fn problem(ui: &mut Ui, text: &str) {
    note(ui, Icon::TriangleAlert, palette(ui).error, text);
}

pub(super) fn swatch(ui: &mut Ui, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
    ui.painter().rect_filled(rect, 2.0, color);
}

/// An overlay's colours, with labels for the start, the middle and the end.
pub(super) fn color_scale(ui: &mut Ui, overlay: Overlay, width: f32, labels: [&str; 3]) {
    color_scale_of(ui, &|share| overlay.color_of(share), width, labels);
}

pub(super) fn color_scale_of(
    ui: &mut Ui,
    color: &dyn Fn(f32) -> Color,
    width: f32,
    labels: [&str; 3],
) {
    const STEPS: u8 = 16;
    let (rect, _) = ui.allocate_exact_size(vec2(width, 22.0), Sense::hover());
    let bar = rect.with_max_y(rect.top() + 8.0);
    let mut ramp = egui::Mesh::default();
    for step in 0..=STEPS {
        let share = f32::from(step) / f32::from(STEPS);
        for height in [0.0, 1.0] {
            ramp.colored_vertex(bar.lerp_inside(vec2(share, height)), theme::color(color(share)));
        }
    }
    (0..2 * u32::from(STEPS)).for_each(|first| ramp.add_triangle(first, first + 1, first + 2));
    ui.painter().add(ramp);
    for (align, text) in
        [Align2::LEFT_BOTTOM, Align2::CENTER_BOTTOM, Align2::RIGHT_BOTTOM].into_iter().zip(labels)
    {
        ui.painter().text(
            align.pos_in_rect(&rect),
            align,
            text,
            FontId::proportional(10.0),
            palette(ui).weak,
        );
    }
}

/// Selects all the text of a field and gives it the keyboard.
pub(super) fn focus_and_select(field: &Response, text: &str) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(&field.ctx, field.id);
}

/// One line of a table. A width of 0 takes what the others leave.
pub(super) fn cells<const COUNT: usize>(
    ui: &mut Ui,
    widths: [f32; COUNT],
    mut cell: impl FnMut(&mut Ui, usize),
) -> Rect {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let (rest, mut left) = (rect.width() - widths.iter().sum::<f32>(), rect.left());
    for (index, width) in widths.into_iter().enumerate() {
        let right = left + if width > 0.0 { width } else { rest.max(2.0 * ROW) };
        let place = rect.with_min_x(left).with_max_x(right - GAP);
        let mut ui = ui.new_child(
            UiBuilder::new()
                .id_salt(index)
                .max_rect(place)
                .layout(Layout::left_to_right(Align::Center)),
        );
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        cell(&mut ui, index);
        left = right;
    }
    rect
}

/// The button that a page or a prompt is there for.
pub(super) fn main_button(ui: &Ui, label: &str) -> Button<'static> {
    Button::new(RichText::new(label).color(palette(ui).well))
        .min_size(vec2(76.0, ROW + GAP))
        .fill(palette(ui).accent)
}

/// `main_button` while there is no work, and else its progress and a way to cancel it. Returns
/// whether it is to start, or with `false` to stop.
pub(super) fn work_button(
    ui: &mut Ui,
    label: &str,
    enabled: bool,
    progress: Option<f32>,
) -> Option<bool> {
    let Some(share) = progress else {
        return ui.add_enabled(enabled, main_button(ui, label)).clicked().then_some(true);
    };
    let cancelled = ui.add(Button::new("Cancel").min_size(vec2(76.0, ROW + GAP))).clicked();
    progress_bar(ui, share, 90.0);
    cancelled.then_some(false)
}

/// It keeps the window drawing while it is shown.
pub(super) fn progress_bar(ui: &mut Ui, share: f32, width: f32) {
    ui.ctx().request_repaint_after(std::time::Duration::from_millis(150));
    let bar = egui::ProgressBar::new(share).desired_width(width).desired_height(GAP);
    ui.add(bar.fill(palette(ui).accent)).accessible_name("Progress");
}

/// The icon and the colour that say whether something holds, or with `None` that this is not known.
pub(super) fn verdict_mark(ui: &Ui, passed: impl Into<Option<bool>>) -> (Icon, Color32) {
    match passed.into() {
        Some(true) => (Icon::CircleCheck, palette(ui).good),
        Some(false) => (Icon::CircleX, palette(ui).error),
        None => (Icon::CircleDashed, palette(ui).weak),
    }
}

/// Dims all that follows while it is out of date. It takes a moment, so a quick rerun does not flicker.
pub(super) fn fade_unless(ui: &mut Ui, is_current: bool) {
    const SECONDS: f32 = 0.25;
    let faded =
        ui.ctx().animate_bool_with_time(ui.make_persistent_id("out of date"), !is_current, SECONDS);
    ui.multiply_opacity(1.0 - 0.65 * faded);
}

/// What stands at the start of a [`ListRow`].
pub(super) enum Mark {
    Swatch(Color32),
    Icon(Icon, Color32),
}

/// One selectable line of a list.
pub(super) struct ListRow<'a> {
    pub mark: Mark,
    pub text: &'a str,
    /// Small, at the right end.
    pub detail: RichText,
    pub selected: bool,
    pub sense: Sense,
}

impl ListRow<'_> {
    pub fn show(self, ui: &mut Ui) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), self.sense);
        response.widget_info(|| {
            WidgetInfo::selected(Role::ListBoxOption, true, self.selected, self.text)
        });
        let palette = palette(ui);
        if self.selected {
            ui.painter().rect_filled(rect, 4.0, palette.selection);
        } else if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, 4.0, palette.control);
        }
        let start = Rect::from_min_size(rect.min + vec2(2.0, 0.0), vec2(ROW, ROW));
        match self.mark {
            Mark::Swatch(color) => drop(ui.painter().rect_filled(start.shrink(5.0), 3.0, color)),
            Mark::Icon(symbol, color) => paint_icon(ui, start, symbol, 14.0, color),
        }

        let rest = rect.with_min_x(start.right() + GAP).with_max_x(rect.right() - 1.5 * GAP);
        let mut ui = ui.new_child(
            UiBuilder::new().max_rect(rest).layout(Layout::right_to_left(Align::Center)),
        );
        ui.label(self.detail);
        let font = TextStyle::Body.resolve(ui.style());
        let mut job =
            egui::text::LayoutJob::simple_singleline(self.text.to_owned(), font, palette.text);
        job.wrap = egui::text::TextWrapping::truncate_at_width(ui.available_width());
        let text = ui.painter().layout_job(job);
        ui.painter().galley(
            rest.left_center() - vec2(0.0, text.size().y / 2.0),
            text,
            palette.text,
        );
        response
    }
}
