//! The small parts that panels are built from, so that they all look and behave alike.

mod buttons;
mod colors;
pub(super) mod form;
mod layout;
mod list_row;
mod number;
pub(super) mod plot;
mod tag;
mod text;
mod typed;

pub(super) use self::{
    buttons::{icon_button, main_button, progress_bar, small_button, tabs, work_button},
    colors::{color_scale, color_scale_of, swatch},
    layout::{fade_unless, growing_list, heading, split_row, table_row},
    list_row::{ListRow, RowMark},
    tag::ViewportLabel,
    text::{
        focus_and_select, icon, note, paint_icon, problem, remark, title_text, unsaved_marker,
        verdict_mark, warning,
    },
};
