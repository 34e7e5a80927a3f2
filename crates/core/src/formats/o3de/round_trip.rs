//! Keeps what Blastlab does not understand in an engine's file, so that saving gives it back.

use super::stream::Element;
use crate::material::{Form, Origin};

/// The XML of `found`, unless Blastlab would write the same anyway, which is `usual`.
pub(super) fn xml_to_keep(found: &Element, usual: &Element) -> Option<String> {
    let xml = found.to_xml();
    if xml == usual.to_xml() { None } else { Some(xml) }
}

/// The stream that was kept of a file of this form, unless it has been damaged since.
pub(super) fn kept_stream(origin: Option<&Origin>, form: Form) -> Option<Element> {
    let xml = origin.filter(|origin| origin.form == form)?.kept.as_deref()?;
    Element::parse(xml).ok().filter(|stream| !stream.children.is_empty())
}

/// The file for `stream`, with the line ends of the file that it came from.
pub(super) fn bytes_of(stream: &Element, origin: Option<&Origin>) -> Vec<u8> {
    let mut xml = stream.to_xml();
    if origin.is_some_and(|origin| origin.crlf) {
        xml = xml.replace('\n', "\r\n");
    }
    xml.into_bytes()
}
