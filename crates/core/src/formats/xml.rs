//! Keeps text as text in XML and HTML.

/// Whether XML has any way to write the character.
pub(super) fn is_xml_char(letter: char) -> bool {
    matches!(letter, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// Replaces each character that XML cannot hold with a space.
pub fn replace_invalid_xml_chars(text: &str) -> String {
    text.replace(|letter| !is_xml_char(letter), " ")
}

/// Escapes an attribute's value, so that even its tabs and line breaks are read back.
pub(super) fn escape(text: &str) -> String {
    let text =
        quick_xml::escape::partial_escape(replace_invalid_xml_chars(text)).replace('"', "&quot;");
    text.replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;")
}
