//! The nodes of a binary FBX, over the crate that frames them.

use std::io::Cursor;

use fbxcel::{
    low::FbxVersion,
    writer::v7400::binary::{FbxFooter, Result, Writer},
};

// Autodesk's SDK derives a file's id and its footer's code from its creation time. If the three do
// not agree, it reads an empty scene and reports no error. The derivation is not published, so these
// are the values that other writers use too. A fixed time also keeps the bytes repeatable.
pub(super) const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
pub(super) const FILE_ID: [u8; 16] = 0x28b3_2aeb_b624_ccc2_bfc8_b02a_a92b_fcf1_u128.to_be_bytes();
const FOOTER_CODE: [u8; 16] = 0xfabc_ab09_d0c8_d466_b176_fb83_1cf7_267e_u128.to_be_bytes();

/// One of a node's values.
pub(super) enum Value<'a> {
    Int(i32),
    Id(i64),
    Real(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    Ints(&'a [i32]),
    Reals(&'a [f64]),
}

pub(super) struct Nodes<'a>(Writer<Cursor<&'a mut Vec<u8>>>);

impl Nodes<'_> {
    pub fn file(content: impl FnOnce(&mut Nodes<'_>) -> Result<()>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut nodes = Nodes(Writer::new(Cursor::new(&mut bytes), FbxVersion::V7_4)?);
        content(&mut nodes)?;
        nodes.0.finalize(&FbxFooter { unknown1: Some(&FOOTER_CODE), ..FbxFooter::default() })?;
        Ok(bytes)
    }

    pub fn node(
        &mut self,
        name: &str,
        values: &[Value<'_>],
        children: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut node = self.0.new_node(name)?;
        for value in values {
            match *value {
                Value::Int(number) => node.append_i32(number),
                Value::Id(id) => node.append_i64(id),
                Value::Real(number) => node.append_f64(number),
                Value::Text(text) => node.append_string_direct(text),
                Value::Bytes(bytes) => node.append_binary_direct(bytes),
                Value::Ints(list) => node.append_arr_i32_from_iter(None, list.iter().copied()),
                Value::Reals(list) => node.append_arr_f64_from_iter(None, list.iter().copied()),
            }?;
        }
        children(self)?;
        self.0.close_node()
    }

    pub fn leaf(&mut self, name: &str, values: &[Value<'_>]) -> Result<()> {
        self.node(name, values, |_| Ok(()))
    }

    /// Leaves with one value each.
    pub fn fields<const N: usize>(&mut self, fields: [(&str, Value<'_>); N]) -> Result<()> {
        fields.into_iter().try_for_each(|(name, value)| self.leaf(name, &[value]))
    }

    /// A row of a `Properties70`: its name, its two types and its flags, and then its values.
    pub fn property<'a>(
        &mut self,
        head: [&'a str; 4],
        values: impl IntoIterator<Item = Value<'a>>,
    ) -> Result<()> {
        self.leaf("P", &Vec::from_iter(head.map(Value::Text).into_iter().chain(values)))
    }
}

/// What an object of the file is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Class {
    Material = 1,
    Model,
    Geometry,
    Texture,
    /// The format's word for an image's file.
    Video,
}

impl Class {
    pub fn id(self, index: usize) -> i64 {
        ((self as i64) << 32) + index as i64
    }

    pub fn write<'a>(
        self,
        nodes: &mut Nodes<'a>,
        (index, name): (usize, &str),
        content: impl FnOnce(&mut Nodes<'a>) -> Result<()>,
    ) -> Result<()> {
        let (class, kind) =
            (format!("{self:?}"), ["", "Mesh", "Mesh", "", "Clip"][self as usize - 1]);
        let name = format!("{name}\0\u{1}{class}");
        nodes.node(
            &class,
            &[Value::Id(self.id(index)), Value::Text(&name), Value::Text(kind)],
            content,
        )
    }
}
