//! The values that JBeam files hold.

use std::{collections::BTreeMap, rc::Rc};

pub(super) type JbeamObject = BTreeMap<Rc<str>, Value>;

/// Texts and tables are shared, so a variable costs the same to use however large its value is.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Value {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Text(Rc<str>),
    /// The items, and the line on which the list begins.
    List(Rc<Vec<Value>>, usize),
    /// The entries, and the line on which the object begins.
    Object(Rc<JbeamObject>, usize),
}

impl Value {
    /// Files also write numbers as text.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => match &**text {
                "FLT_MAX" => Some(f64::INFINITY),
                "MINUS_FLT_MAX" => Some(f64::NEG_INFINITY),
                text => text.trim().parse().ok(),
            },
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items of a list. Any other value has none.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items, _) = self { items } else { &[] }
    }

    pub fn object(&self) -> Option<&JbeamObject> {
        if let Self::Object(object, _) = self { Some(object) } else { None }
    }

    /// The entries of an object. Any other value has none.
    pub fn entries(&self) -> impl Iterator<Item = (&Rc<str>, &Self)> {
        self.object().into_iter().flatten()
    }

    /// An object's value for `key`, or nil.
    pub fn get(&self, key: &str) -> &Self {
        self.object().and_then(|object| object.get(key)).unwrap_or(&Self::Nil)
    }

    /// The value itself if it is text, or the texts in it if it is a list.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.text().into_iter().chain(self.items().iter().filter_map(Self::text))
    }

    /// The line on which a list or an object begins.
    pub fn line(&self) -> Option<usize> {
        if let Self::List(_, line) | Self::Object(_, line) = self { Some(*line) } else { None }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    /// True for a list or an object, which are both tables in Lua.
    pub fn is_table(&self) -> bool {
        self.line().is_some()
    }

    /// As in Lua, only nil and false are false.
    pub fn is_true(&self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }
}
