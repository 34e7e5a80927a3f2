//! Recovers names that ufbx would spoil.

use ufbx::Node;

/// In an MTL, ufbx takes every word that starts with `#` for a comment. Within a name, a `#` passes
/// through ufbx as this character, which Unicode leaves to private use.
pub(in crate::formats) const ESCAPED_HASH: &str = "\u{E023}";

/// The name as its MTL file has it. See [`ESCAPED_HASH`].
pub(in crate::formats) fn unescape_name(name: &str) -> String {
    name.replace(ESCAPED_HASH, "#")
}

/// The bytes of a node's name, with spaces for line feeds. ufbx replaces each byte of a name that
/// is not UTF-8, but keeps the record that the name came from.
pub(super) fn raw_name(node: &Node) -> Vec<u8> {
    let values = node.element.dom_node.iter().flat_map(|record| record.values.iter());
    let recorded = values.map(|value| &value.value_blob[..]).find_map(|text| {
        text.strip_suffix(b"\0\x01Model").or_else(|| text.strip_prefix(b"Model::"))
    });
    let name = recorded.filter(|name| !name.is_ascii()).unwrap_or(node.element.name.as_bytes());
    name.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }).collect()
}

/// The file name in the arguments of an MTL's map, such as `-s 2 2 1 old bricks.png`. After an
/// option, ufbx would take only the last word.
pub(super) fn name_after_options(mut arguments: &str) -> &str {
    let mut previous = "";
    while let Some((word, rest)) = arguments.split_once(char::is_whitespace) {
        let is_a_value = word.parse::<f64>().is_ok()
            || matches!(word, "on" | "off")
            || matches!(previous, "-imfchan" | "-type");
        if !word.starts_with('-') && !is_a_value {
            break;
        }
        previous = word;
        arguments = rest.trim_start();
    }
    arguments
}
