//! What the Cap'n Proto runtime asks of a type before it will list it. Generated code has the same
//! for every struct; here one type stands for all.

use capnp::{
    introspect::{Introspect, Type, TypeVariant},
    private::layout::{PointerBuilder, StructBuilder, StructReader, StructSize},
    traits::{HasStructSize, IntoInternalStructReader, OwnedStruct, SetterInput},
};

use super::message::Record;

pub(super) struct AnyStruct;

/// Only the tests write.
#[cfg_attr(not(test), expect(dead_code))]
pub(super) struct Blank<'a>(pub StructBuilder<'a>);

impl OwnedStruct for AnyStruct {
    type Reader<'a> = Record<'a>;
    type Builder<'a> = Blank<'a>;
}

impl Introspect for AnyStruct {
    fn introspect() -> Type {
        TypeVariant::AnyPointer.into()
    }
}

impl<'a> From<StructReader<'a>> for Record<'a> {
    fn from(reader: StructReader<'a>) -> Self {
        Self(reader)
    }
}

impl<'a> IntoInternalStructReader<'a> for Record<'a> {
    fn into_internal_struct_reader(self) -> StructReader<'a> {
        self.0
    }
}

impl SetterInput<AnyStruct> for Record<'_> {
    fn set_pointer_builder(
        mut builder: PointerBuilder<'_>,
        input: Self,
        canonicalize: bool,
    ) -> capnp::Result<()> {
        builder.set_struct(&input.0, canonicalize)
    }
}

impl<'a> From<StructBuilder<'a>> for Blank<'a> {
    fn from(builder: StructBuilder<'a>) -> Self {
        Self(builder)
    }
}

impl HasStructSize for Blank<'_> {
    /// Room for any struct that an asset has in a list.
    const STRUCT_SIZE: StructSize = StructSize { data: 3, pointers: 2 };
}
