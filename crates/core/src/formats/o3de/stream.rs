//! ObjectStream XML as a tree that keeps every element and attribute, known or not.

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

use crate::formats::xml::escape;

/// Real files are six deep.
const DEEPEST: usize = 64;
/// The largest file that is read holds about 600 000 of the engine's elements, with up to six attributes.
const MOST_ELEMENTS: usize = 1_000_000;
const MOST_ATTRIBUTES: usize = 12;

pub(super) const SPECIALIZATION: &str = "specializationTypeId";

/// One of the engine's types: its name, its version (0 for none), and its UUID.
#[derive(Clone, Copy)]
pub(crate) struct Class(pub &'static str, pub u8, pub &'static str);

#[derive(Clone, Debug, Default)]
pub(crate) struct Element {
    pub tag: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub line: usize,
}

impl Element {
    /// The outer element of a file, round an object of `class`.
    pub fn stream(class: Class) -> Self {
        let attributes = vec![("version".to_owned(), "3".to_owned())];
        Self {
            tag: "ObjectStream".to_owned(),
            attributes,
            children: vec![Self::new(class, "")],
            line: 0,
        }
    }

    pub fn new(Class(name, version, uuid): Class, field: &str) -> Self {
        let version = if version > 0 { version.to_string() } else { String::new() };
        let attributes = [("name", name), ("field", field), ("version", &version), ("type", uuid)];
        let attributes = attributes.into_iter().filter(|(_, value)| !value.is_empty());
        let attributes =
            attributes.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        Self { tag: "Class".to_owned(), attributes, ..Self::default() }
    }

    /// An error has a line and a cause.
    pub fn parse(text: &str) -> Result<Self, (usize, String)> {
        let mut reader = Reader::from_str(text);
        let (mut open, mut line, mut counted): (Vec<Self>, _, _) = (Vec::new(), 1, 0);
        let mut elements = 0;
        loop {
            let start = (reader.buffer_position() as usize).min(text.len());
            line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
            counted = start;
            let broken =
                |cause: &dyn std::fmt::Display| (line, format!("The XML is broken: {cause}"));
            let event = reader.read_event().map_err(|error| broken(&error))?;
            if let Event::Start(tag) | Event::Empty(tag) = &event {
                elements += 1;
                if elements > MOST_ELEMENTS || tag.attributes().nth(MOST_ATTRIBUTES).is_some() {
                    return Err((
                        line,
                        format!(
                            "The XML is past the limit of {MOST_ELEMENTS} elements with {MOST_ATTRIBUTES} attributes each"
                        ),
                    ));
                }
            }
            let closed = match event {
                Event::Start(_) if open.len() >= DEEPEST => {
                    return Err((
                        line,
                        format!("The XML is nested deeper than the limit of {DEEPEST}"),
                    ));
                }
                Event::Start(tag) => {
                    open.push(Self::of_tag(&tag, line).map_err(|error| broken(&error))?);
                    None
                }
                Event::Empty(tag) => {
                    Some(Self::of_tag(&tag, line).map_err(|error| broken(&error))?)
                }
                Event::End(_) => open.pop(),
                Event::Eof => return Err(broken(&"it is cut off")),
                _ => None,
            };
            match (closed, open.last_mut()) {
                (Some(child), Some(parent)) => parent.children.push(child),
                (Some(_), None)
                    if text[reader.buffer_position() as usize..].contains("<ObjectStream") =>
                {
                    return Err(broken(&"a second ObjectStream follows the first"));
                }
                (Some(root), None) => return Ok(root),
                (None, _) => {}
            }
        }
    }

    fn of_tag(tag: &BytesStart<'_>, line: usize) -> Result<Self, quick_xml::Error> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute?;
            attributes.push((
                attribute.key.0.to_owned(),
                attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned(),
            ));
        }
        Ok(Self { tag: tag.name().0.to_owned(), attributes, children: Vec::new(), line })
    }

    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    pub fn value(&self) -> Option<&str> {
        self.attribute("value")
    }

    pub fn set_value(&mut self, value: String) {
        self.attributes.retain(|(key, _)| key != "value");
        let place =
            self.attributes.iter().take_while(|(key, _)| key == "name" || key == "field").count();
        self.attributes.insert(place, ("value".to_owned(), value));
    }

    /// Streams of version 2 give a list the type of all lists, and its own beside that.
    pub fn is_a(&self, Class(_, _, uuid): Class) -> bool {
        let bare = |uuid: &str| uuid.replace(['{', '}', '-'], "").to_uppercase();
        self.attribute(SPECIALIZATION)
            .or(self.attribute("type"))
            .is_some_and(|own| own == uuid || bare(own) == bare(uuid))
    }

    /// Itself or the first under it, in the order of the file.
    pub fn find(&self, is_it: &impl Fn(&Self) -> bool) -> Option<&Self> {
        Some(self)
            .filter(|it| is_it(it))
            .or_else(|| self.children.iter().find_map(|it| it.find(is_it)))
    }

    pub fn field(&self) -> &str {
        self.attribute("field").or_else(|| self.attribute("name")).unwrap_or(&self.tag)
    }

    /// As in the engine, letter case is ignored, another type does not count, and the last one wins.
    fn position(&self, field: &str, class: Class) -> Option<usize> {
        self.children
            .iter()
            .rposition(|it| it.field().eq_ignore_ascii_case(field) && it.is_a(class))
    }

    pub fn child(&self, (field, class): (&str, Class)) -> Option<&Self> {
        self.position(field, class).map(|index| &self.children[index])
    }

    /// It is added if it is not there.
    pub fn child_mut(&mut self, (field, class): (&str, Class)) -> &mut Self {
        let index = self.position(field, class).unwrap_or_else(|| {
            self.children.push(Self::new(class, field));
            self.children.len() - 1
        });
        &mut self.children[index]
    }

    /// As the engine writes it, down to the empty line at the end.
    pub fn to_xml(&self) -> String {
        let mut xml = String::new();
        self.write(0, &mut xml);
        xml + "\n"
    }

    fn write(&self, depth: usize, xml: &mut String) {
        let (indent, tag) = ("\t".repeat(depth), &self.tag);
        *xml += &format!("{indent}<{tag}");
        for (key, value) in &self.attributes {
            *xml += &format!(" {key}=\"{}\"", escape(value));
        }
        if self.children.is_empty() {
            *xml += "/>\n";
        } else {
            *xml += ">\n";
            self.children.iter().for_each(|child| child.write(depth + 1, xml));
            *xml += &format!("{indent}</{tag}>\n");
        }
    }
}
