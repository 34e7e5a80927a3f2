//! The results of searches, as text.

use super::counted;
use crate::{
    solver::{PassMap, SearchResult},
    study::Miss,
};

/// `only_material` names the material that was varied, if the others kept their values.
pub fn found_text(found: &SearchResult, only_material: Option<&str>) -> String {
    let key = found.span.property.key();
    let high = found.span.high;
    let tried = counted(found.samples.len(), "value");
    let mut text = format!("Tried {tried} of {key} from {} to {high}", found.lowest_tried());

    let ranges = found.ranges();
    if found.always_holds() {
        return text + "\n  the expectations hold at all of them, so it can stay as it is";
    }
    if ranges.is_empty() {
        text += "\n  the expectations hold at none of them";
        if found.seeds > 1 {
            text += &format!(" on all of {} seeds; widen them, or try fewer --seeds", found.seeds);
        }
        return text;
    }
    for [from, to] in ranges {
        let open_end = if to == high { ", where the search ends" } else { "" };
        text += &format!("\n  holds from {from} to {to}{open_end}");
        if let Some(choice) = found.offered.filter(|choice| (from..=to).contains(choice)) {
            text += &match only_material {
                Some(name) => format!("; set {key} of {name:?} to {choice}"),
                None => format!("; try --set {key}={choice}"),
            };
        }
    }
    if found.offered.is_none() {
        text += "\n  none of these values is offered, as further seeds fail them; widen the expectations";
    }
    text
}

/// A grid of signs, with the first property rising to the right and the second upwards.
pub fn map_text(map: &PassMap) -> String {
    let [column_property, row_property] = map.properties;
    let [column_values, row_values] = &map.values;
    let sign = |miss: &Option<Miss>| match miss {
        None => " #",
        Some(Miss::TooMuchDamage) => " +",
        Some(Miss::TooLittleDamage) => " -",
        Some(Miss::Other) => " ?",
    };

    let mut lines = vec![row_property.key().to_owned()];
    for (value, row) in row_values.iter().zip(map.misses.chunks(column_values.len())).rev() {
        lines.push(format!("{value:>12}{}", String::from_iter(row.iter().map(sign))));
    }
    let columns = Vec::from_iter(column_values.iter().map(f32::to_string)).join(", ");
    lines.push(format!("{} from left to right: {columns}", column_property.key()));
    lines.push("# holds, + too much damage, - too little, ? fails otherwise".to_owned());
    lines.join("\n")
}
