//! Names, and the declarations that they stand for.

use std::sync::Arc;

/// A thing's identity. Cheap to clone. Names inside a stamp are `stamp/name`.
pub type Name = Arc<str>;

/// The `town` call that declared something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Kind {
    World,
    Terrain,
    River,
    Lake,
    Class,
    Road,
    Junction,
    Ban,
    Force,
    Stamp,
    Port,
    District,
    Lots,
    Street,
    Lot,
    Building,
    Area,
    Scatter,
    Surface,
    Bake,
    Grade,
}

impl Kind {
    /// The name of its call, without `town.`.
    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether its `name` key identifies the declaration. That of `town.street` names a street, as others may too.
    pub fn is_identified_by_name(self) -> bool {
        self != Self::Street
    }

    /// The declaration of this kind with that name.
    pub fn named(self, name: &Name) -> DeclarationId {
        DeclarationId { kind: self, name: name.clone() }
    }

    /// The declaration of a kind that a recipe has only one of.
    pub fn only(self) -> DeclarationId {
        DeclarationId { kind: self, name: Name::default() }
    }
}

/// Identifies one declaration. It is the key to the declaration's source line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeclarationId {
    /// The call.
    pub kind: Kind,
    /// The name that it gave.
    pub name: Name,
}

/// Declares a typed index into a `Vec` of one item type.
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident, $item:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The position in the list.
            #[inline]
            pub fn get(self) -> usize {
                self.0 as usize
            }
        }

        impl From<usize> for $name {
            #[inline]
            fn from(position: usize) -> Self {
                Self(position as u32)
            }
        }

        impl std::ops::Index<$name> for Vec<$item> {
            type Output = $item;

            #[inline]
            fn index(&self, index: $name) -> &$item {
                &self[index.get()]
            }
        }

        impl std::ops::IndexMut<$name> for Vec<$item> {
            #[inline]
            fn index_mut(&mut self, index: $name) -> &mut $item {
                &mut self[index.get()]
            }
        }
    };
}
pub(crate) use index_type;
