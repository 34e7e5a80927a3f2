//! ObjectStream XML: the engine's types and fields as elements.

pub(super) use crate::formats::xml::Element;
use crate::formats::xml::escape;

/// In a stream of version 2, `type` is the same for all lists, and this attribute has a list's own.
pub(super) const SPECIALIZATION: &str = "specializationTypeId";

/// One of the engine's C++ types.
#[derive(Clone, Copy)]
pub(in crate::formats) struct EngineClass {
    pub name: &'static str,
    /// 0 for a type that has no version.
    pub version: u8,
    pub uuid: &'static str,
}

impl EngineClass {
    pub const fn new(name: &'static str, version: u8, uuid: &'static str) -> Self {
        Self { name, version, uuid }
    }

    /// A field of this type.
    pub const fn field(self, name: &'static str) -> EngineField {
        EngineField { name, class: self }
    }
}

/// A member of one of the engine's types.
#[derive(Clone, Copy)]
pub(in crate::formats) struct EngineField {
    pub name: &'static str,
    pub class: EngineClass,
}

impl Element {
    /// The outer element of a file, round an empty object of `class`.
    pub fn stream(class: EngineClass) -> Self {
        Self {
            tag: "ObjectStream".to_owned(),
            attributes: vec![("version".to_owned(), "3".to_owned())],
            children: vec![Self::new(class.field(""))],
            ..Self::default()
        }
    }

    pub fn new(EngineField { name: field, class }: EngineField) -> Self {
        let version = if class.version > 0 { class.version.to_string() } else { String::new() };
        let attributes =
            [("name", class.name), ("field", field), ("version", &version), ("type", class.uuid)]
                .into_iter()
                .filter(|(_, value)| !value.is_empty())
                .map(|(key, value)| (key.to_owned(), value.to_owned()))
                .collect();
        Self { tag: "Class".to_owned(), attributes, ..Self::default() }
    }

    pub fn value(&self) -> Option<&str> {
        self.attribute("value")
    }

    /// The engine writes the value after the name and the field, so it goes there.
    pub fn set_value(&mut self, value: String) {
        self.attributes.retain(|(key, _)| key != "value");
        let index =
            self.attributes.iter().take_while(|(key, _)| key == "name" || key == "field").count();
        self.attributes.insert(index, ("value".to_owned(), value));
    }

    pub fn is_a(&self, class: EngineClass) -> bool {
        let digits = |uuid: &str| uuid.replace(['{', '}', '-'], "").to_uppercase();
        let own = self.attribute(SPECIALIZATION).or(self.attribute("type"));
        own.is_some_and(|own| own == class.uuid || digits(own) == digits(class.uuid))
    }

    /// The name of the field that this element fills.
    pub fn field(&self) -> &str {
        self.attribute("field").or_else(|| self.attribute("name")).unwrap_or(&self.tag)
    }

    /// As in the engine, the name's letter case is ignored, and the type must match.
    pub fn fills(&self, field: EngineField) -> bool {
        self.field().eq_ignore_ascii_case(field.name) && self.is_a(field.class)
    }

    /// True if the element has the name of one of `fields`, whatever its type.
    pub fn is_named_as_any(&self, fields: &[EngineField]) -> bool {
        fields.iter().any(|field| self.field().eq_ignore_ascii_case(field.name))
    }

    /// The first match among this element and its descendants, in the order of the file.
    pub fn find(&self, matches: &impl Fn(&Self) -> bool) -> Option<&Self> {
        if matches(self) {
            return Some(self);
        }
        self.children.iter().find_map(|child| child.find(matches))
    }

    /// As in the engine, the last of several children for one field counts.
    fn index_of(&self, field: EngineField) -> Option<usize> {
        self.children.iter().rposition(|child| child.fills(field))
    }

    pub fn child(&self, field: EngineField) -> Option<&Self> {
        self.index_of(field).map(|index| &self.children[index])
    }

    pub fn child_or_insert(&mut self, field: EngineField) -> &mut Self {
        let index = self.index_of(field).unwrap_or_else(|| {
            self.children.push(Self::new(field));
            self.children.len() - 1
        });
        &mut self.children[index]
    }

    /// The text as the engine writes it, down to the empty line at the end.
    pub fn to_xml(&self) -> String {
        let mut xml = String::new();
        self.write(0, &mut xml);
        xml + "\n"
    }

    fn write(&self, depth: usize, xml: &mut String) {
        let indent = "\t".repeat(depth);
        let tag = &self.tag;
        *xml += &format!("{indent}<{tag}");
        for (key, value) in &self.attributes {
            *xml += &format!(" {key}=\"{}\"", escape(value));
        }
        if self.children.is_empty() {
            *xml += "/>\n";
            return;
        }
        *xml += ">\n";
        for child in &self.children {
            child.write(depth + 1, xml);
        }
        *xml += &format!("{indent}</{tag}>\n");
    }
}
