//! Writes the nested records of a binary FBX. `fbxcel` frames them.

use std::io::Cursor;

use fbxcel::{
    low::FbxVersion,
    writer::v7400::binary::{FbxFooter, Result, Writer},
};

use self::FbxValue::{Long, Text};

// Autodesk's SDK derives a file's id and its footer's code from its creation time. If the three do
// not agree, it reads an empty scene and reports no error. The derivation is not published, so these
// are the values that other writers use too. A fixed time also keeps the bytes repeatable.
pub(super) const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
pub(super) const FILE_ID: [u8; 16] = 0x28b3_2aeb_b624_ccc2_bfc8_b02a_a92b_fcf1_u128.to_be_bytes();
const FOOTER_CODE: [u8; 16] = 0xfabc_ab09_d0c8_d466_b176_fb83_1cf7_267e_u128.to_be_bytes();

pub(super) type WriteResult = Result<()>;

/// One of a node's values.
pub(super) enum FbxValue<'a> {
    Int(i32),
    Long(i64),
    Real(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    Ints(&'a [i32]),
    Longs(&'a [i64]),
    Floats(&'a [f32]),
    Reals(&'a [f64]),
}

/// The three texts that follow a property's name. The flag `A` means that it can be animated.
#[derive(Clone, Copy)]
pub(super) struct PropertyType {
    name: &'static str,
    label: &'static str,
    flags: &'static str,
}

pub(super) const INTEGER: PropertyType = PropertyType { name: "int", label: "Integer", flags: "" };
pub(super) const DOUBLE: PropertyType = PropertyType { name: "double", label: "Number", flags: "" };
pub(super) const ENUM: PropertyType = PropertyType { name: "enum", label: "", flags: "" };
pub(super) const URL: PropertyType = PropertyType { name: "KString", label: "XRefUrl", flags: "" };
pub(super) const NUMBER: PropertyType = PropertyType { name: "Number", label: "", flags: "A" };
pub(super) const COLOR: PropertyType = PropertyType { name: "Color", label: "", flags: "A" };
pub(super) const TRANSLATION: PropertyType =
    PropertyType { name: "Lcl Translation", label: "", flags: "A" };
pub(super) const ROTATION: PropertyType =
    PropertyType { name: "Lcl Rotation", label: "", flags: "A" };
pub(super) const SCALING: PropertyType =
    PropertyType { name: "Lcl Scaling", label: "", flags: "A" };
pub(super) const VISIBILITY: PropertyType =
    PropertyType { name: "Visibility", label: "", flags: "A" };
pub(super) const TIME: PropertyType = PropertyType { name: "KTime", label: "Time", flags: "" };

/// The kinds of object in the file.
#[derive(Clone, Copy)]
pub(super) enum ObjectClass {
    Material = 1,
    Model,
    Geometry,
    Texture,
    /// An image file.
    Video,
    Bone,
    BoneAttribute,
    Skin,
    /// The vertices of a skin that one bone moves.
    Cluster,
    BindPose,
    /// All morph targets of a mesh. Each is a `Shape`, whose weight is in a `ShapeChannel`.
    BlendShape,
    ShapeChannel,
    Shape,
    Take,
    Layer,
    /// The curves of one property.
    CurveNode,
    Curve,
}

impl ObjectClass {
    /// An id that no object of another class has.
    pub fn id(self, index: usize) -> i64 {
        ((self as i64) << 32) + index as i64
    }

    pub fn names(self) -> ClassNames {
        let (node_type, class, subclass) = match self {
            Self::Material => ("Material", "Material", ""),
            Self::Model => ("Model", "Model", "Mesh"),
            Self::Geometry => ("Geometry", "Geometry", "Mesh"),
            Self::Texture => ("Texture", "Texture", ""),
            Self::Video => ("Video", "Video", "Clip"),
            Self::Bone => ("Model", "Model", "LimbNode"),
            Self::BoneAttribute => ("NodeAttribute", "NodeAttribute", "LimbNode"),
            Self::Skin => ("Deformer", "Deformer", "Skin"),
            Self::Cluster => ("Deformer", "SubDeformer", "Cluster"),
            Self::BindPose => ("Pose", "Pose", "BindPose"),
            Self::BlendShape => ("Deformer", "Deformer", "BlendShape"),
            Self::ShapeChannel => ("Deformer", "SubDeformer", "BlendShapeChannel"),
            Self::Shape => ("Geometry", "Geometry", "Shape"),
            Self::Take => ("AnimationStack", "AnimStack", ""),
            Self::Layer => ("AnimationLayer", "AnimLayer", ""),
            Self::CurveNode => ("AnimationCurveNode", "AnimCurveNode", ""),
            Self::Curve => ("AnimationCurve", "AnimCurve", ""),
        };
        ClassNames { node_type, class, subclass }
    }
}

/// The three names by which the format knows a kind of object.
pub(super) struct ClassNames {
    pub node_type: &'static str,
    class: &'static str,
    subclass: &'static str,
}

pub(super) struct NodeWriter<'a> {
    writer: Writer<Cursor<&'a mut Vec<u8>>>,
}

impl NodeWriter<'_> {
    /// The bytes of a file with the top-level nodes that `content` writes.
    pub fn file(content: impl FnOnce(&mut NodeWriter<'_>) -> WriteResult) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let writer = Writer::new(Cursor::new(&mut bytes), FbxVersion::V7_4)?;
        let mut nodes = NodeWriter { writer };
        content(&mut nodes)?;
        let footer = FbxFooter { unknown1: Some(&FOOTER_CODE), ..FbxFooter::default() };
        nodes.writer.finalize(&footer)?;
        Ok(bytes)
    }

    pub fn node(
        &mut self,
        name: &str,
        values: &[FbxValue<'_>],
        children: impl FnOnce(&mut Self) -> WriteResult,
    ) -> WriteResult {
        let mut node = self.writer.new_node(name)?;
        for value in values {
            match *value {
                FbxValue::Int(number) => node.append_i32(number),
                FbxValue::Long(id) => node.append_i64(id),
                FbxValue::Real(number) => node.append_f64(number),
                FbxValue::Text(text) => node.append_string_direct(text),
                FbxValue::Bytes(bytes) => node.append_binary_direct(bytes),
                FbxValue::Ints(list) => node.append_arr_i32_from_iter(None, list.iter().copied()),
                FbxValue::Longs(list) => node.append_arr_i64_from_iter(None, list.iter().copied()),
                FbxValue::Floats(list) => node.append_arr_f32_from_iter(None, list.iter().copied()),
                FbxValue::Reals(list) => node.append_arr_f64_from_iter(None, list.iter().copied()),
            }?;
        }
        children(self)?;
        self.writer.close_node()
    }

    fn leaf(&mut self, name: &str, values: &[FbxValue<'_>]) -> WriteResult {
        self.node(name, values, |_| Ok(()))
    }

    /// Writes a node with one value and no children.
    pub fn field(&mut self, name: &str, value: FbxValue<'_>) -> WriteResult {
        self.leaf(name, &[value])
    }

    /// Writes a row of a `Properties70` node.
    pub fn property<'a>(
        &mut self,
        name: &'a str,
        kind: PropertyType,
        values: impl IntoIterator<Item = FbxValue<'a>>,
    ) -> WriteResult {
        let head = [name, kind.name, kind.label, kind.flags].map(Text);
        self.leaf("P", &Vec::from_iter(head.into_iter().chain(values)))
    }

    /// Writes a child of the `Objects` node. `index` counts the objects of its class.
    pub fn object(
        &mut self,
        class: ObjectClass,
        index: usize,
        name: &str,
        content: impl FnOnce(&mut Self) -> WriteResult,
    ) -> WriteResult {
        let ClassNames { node_type, class: class_name, subclass } = class.names();
        let full_name = format!("{name}\0\u{1}{class_name}");
        let values = [Long(class.id(index)), Text(&full_name), Text(subclass)];
        self.node(node_type, &values, content)
    }

    /// Writes a row of the `Connections` node that attaches one object to another.
    pub fn connect(&mut self, child: i64, parent: i64) -> WriteResult {
        self.leaf("C", &[Text("OO"), Long(child), Long(parent)])
    }

    /// Writes a row of the `Connections` node that attaches an object to another's property.
    pub fn connect_to_property(&mut self, child: i64, parent: i64, property: &str) -> WriteResult {
        self.leaf("C", &[Text("OP"), Long(child), Long(parent), Text(property)])
    }
}
