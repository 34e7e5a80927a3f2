//! Keeps text as text in XML and HTML.

/// Whether XML has any way to write the character.
pub(super) fn is_xml_char(letter: char) -> bool {
    matches!(letter, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// Text for XML or HTML, in an attribute or between tags. What XML cannot hold becomes a space.
pub(crate) fn escape(text: &str) -> String {
    let text: String = text.chars().map(|it| if is_xml_char(it) { it } else { ' ' }).collect();
    let text = quick_xml::escape::partial_escape(text).replace('"', "&quot;");
    text.replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;")
}
