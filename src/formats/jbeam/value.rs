use std::collections::BTreeMap;

pub(super) type Object = BTreeMap<String, Value>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Value {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Text(String),
    /// With the line on which it begins.
    List(Vec<Value>, usize),
    Object(Object, usize),
}

impl Value {
    /// Files also write numbers as text.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) if text == "FLT_MAX" => Some(f64::INFINITY),
            Self::Text(text) if text == "MINUS_FLT_MAX" => Some(f64::NEG_INFINITY),
            Self::Text(text) => text.trim().parse().ok(),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Anything but a list has none.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items, _) = self { items } else { &[] }
    }

    pub fn object(&self) -> Option<&Object> {
        if let Self::Object(object, _) = self { Some(object) } else { None }
    }

    pub fn get(&self, key: &str) -> &Self {
        self.object().and_then(|it| it.get(key)).unwrap_or(&Self::Nil)
    }

    /// Itself if it is text, or the texts in it if it is a list.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.text().into_iter().chain(self.items().iter().filter_map(Self::text))
    }

    pub fn line(&self) -> Option<usize> {
        if let Self::List(_, line) | Self::Object(_, line) = self { Some(*line) } else { None }
    }

    /// As in Lua.
    pub fn is_true(&self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }
}
