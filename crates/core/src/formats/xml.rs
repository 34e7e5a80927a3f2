//! Reads XML as a tree that keeps every element and attribute, and keeps text as text in XML and HTML.

use std::{fmt::Display, ops::Range};

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

use super::LineFault;

/// The deepest nesting that is read. O3DE's files are six deep.
const DEEPEST: usize = 64;
/// An O3DE file of the largest size that is read holds about 600 000 elements.
const MOST_ELEMENTS: usize = 1_000_000;
/// O3DE writes up to six attributes on an element.
const MOST_ATTRIBUTES: usize = 12;

#[derive(Clone, Debug, Default)]
pub(super) struct Element {
    pub tag: String,
    /// Keys and values, in the file's order.
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// Counted from 1. It is 0 for an element that was not read from a file.
    pub line: usize,
    /// Where in the parsed text the bytes between the element's tags are.
    pub content: Range<usize>,
}

impl Element {
    /// Parses the first element of `text`, with all that is in it.
    pub fn parse(text: &str) -> Result<Self, LineFault> {
        let mut reader = Reader::from_str(text);
        let offset_of =
            |reader: &Reader<&[u8]>| (reader.buffer_position() as usize).min(text.len());
        let mut open: Vec<Self> = Vec::new();
        let mut element_count = 0;
        let mut line = 1;
        let mut line_counted_to = 0;
        loop {
            let passed = &text.as_bytes()[line_counted_to..offset_of(&reader)];
            line += passed.iter().filter(|&&byte| byte == b'\n').count();
            line_counted_to += passed.len();

            let event = reader.read_event().map_err(|error| broken(line, error))?;
            if let Event::Start(tag) | Event::Empty(tag) = &event {
                element_count += 1;
                if element_count > MOST_ELEMENTS || tag.attributes().nth(MOST_ATTRIBUTES).is_some()
                {
                    let cause = format!(
                        "The XML is past the limit of {MOST_ELEMENTS} elements with \
                         {MOST_ATTRIBUTES} attributes each"
                    );
                    return Err(LineFault::new(line, cause));
                }
            }
            let closed = match event {
                Event::Start(_) if open.len() >= DEEPEST => {
                    let cause = format!("The XML is nested deeper than the limit of {DEEPEST}");
                    return Err(LineFault::new(line, cause));
                }
                Event::Start(tag) => {
                    let start = offset_of(&reader);
                    open.push(Self { content: start..start, ..Self::of_tag(&tag, line)? });
                    None
                }
                Event::Empty(tag) => Some(Self::of_tag(&tag, line)?),
                Event::End(_) => open.pop().map(|element| Self {
                    content: element.content.start..line_counted_to,
                    ..element
                }),
                Event::Eof => return Err(broken(line, "it is cut off")),
                _ => None,
            };

            let Some(closed) = closed else { continue };
            if let Some(parent) = open.last_mut() {
                parent.children.push(closed);
            } else if text[offset_of(&reader)..].contains(&format!("<{}", closed.tag)) {
                return Err(broken(line, format!("a second {} follows the first", closed.tag)));
            } else {
                return Ok(closed);
            }
        }
    }

    fn of_tag(tag: &BytesStart<'_>, line: usize) -> Result<Self, LineFault> {
        let read_attributes = || -> Result<_, quick_xml::Error> {
            let mut attributes = Vec::new();
            for attribute in tag.attributes() {
                let attribute = attribute?;
                let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
                attributes.push((attribute.key.0.to_owned(), value.into_owned()));
            }
            Ok(attributes)
        };
        let attributes = read_attributes().map_err(|error| broken(line, error))?;
        Ok(Self { tag: tag.name().0.to_owned(), attributes, line, ..Self::default() })
    }

    pub fn children_named(&self, tag: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// The first child with the first of `tags`, its first child with the next, and so on.
    pub fn at_path(&self, tags: &[&str]) -> Option<&Self> {
        tags.iter().try_fold(self, |parent, tag| parent.children_named(tag).next())
    }

    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }
}

fn broken(line: usize, cause: impl Display) -> LineFault {
    LineFault::new(line, format!("The XML is broken: {cause}"))
}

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
