//! A selectable row of a list.

use egui::{
    Align, Color32, Layout, Rect, Response, RichText, Role, Sense, TextStyle, Ui, UiBuilder,
    WidgetInfo,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use lucide_icons::Icon;

use super::paint_icon;
use crate::editor::theme::{GAP, ROW, palette};

/// The symbol at the start of a [`ListRow`].
pub(in crate::editor) enum RowMark {
    Swatch(Color32),
    Icon(Icon, Color32),
}

pub(in crate::editor) struct ListRow<'a> {
    pub mark: RowMark,
    /// The row's name, which is cut short where it would run into `detail`.
    pub text: &'a str,
    /// Secondary text at the right end.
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

        let mark_rect = Rect::from_min_size(rect.min + vec2(2.0, 0.0), vec2(ROW, ROW));
        match self.mark {
            RowMark::Swatch(color) => {
                ui.painter().rect_filled(mark_rect.shrink(5.0), 3.0, color);
            }
            RowMark::Icon(symbol, color) => paint_icon(ui, mark_rect, symbol, 14.0, color),
        }

        let text_rect =
            rect.with_min_x(mark_rect.right() + GAP).with_max_x(rect.right() - 1.5 * GAP);
        let mut ui = ui.new_child(
            UiBuilder::new().max_rect(text_rect).layout(Layout::right_to_left(Align::Center)),
        );
        ui.label(self.detail);

        let font = TextStyle::Body.resolve(ui.style());
        let mut job = LayoutJob::simple_singleline(self.text.to_owned(), font, palette.text);
        job.wrap = TextWrapping::truncate_at_width(ui.available_width());
        let galley = ui.painter().layout_job(job);
        ui.painter().galley(
            text_rect.left_center() - vec2(0.0, galley.size().y / 2.0),
            galley,
            palette.text,
        );
        response
    }
}
