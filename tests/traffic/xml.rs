//! Reads an XML file back into a tree, with a parser that shares nothing with the writer.

use std::collections::BTreeMap;

use quick_xml::events::{BytesStart, Event};

#[derive(Debug, Default)]
pub struct Node {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
    pub children: Vec<Node>,
    pub text: String,
}

impl Node {
    pub fn parse(bytes: &[u8]) -> Self {
        let mut reader = quick_xml::Reader::from_str(std::str::from_utf8(bytes).unwrap());
        let mut open = vec![Self::default()];
        loop {
            let closed = match reader.read_event().unwrap() {
                Event::Start(tag) => {
                    open.push(Self::of(&tag));
                    continue;
                }
                Event::CData(text) => {
                    open.last_mut().unwrap().text += &text.into_inner();
                    continue;
                }
                Event::Empty(tag) => Self::of(&tag),
                Event::End(_) => open.pop().unwrap(),
                Event::Eof => return open.remove(0).children.remove(0),
                _ => continue,
            };
            open.last_mut().unwrap().children.push(closed);
        }
    }

    fn of(tag: &BytesStart) -> Self {
        let attributes = tag.attributes().map(Result::unwrap).map(|attribute| {
            let value = attribute.normalized_value(quick_xml::XmlVersion::Implicit1_0).unwrap();
            (attribute.key.into_inner().to_string(), value.into_owned())
        });
        Self {
            name: tag.name().into_inner().to_string(),
            attributes: attributes.collect(),
            ..Self::default()
        }
    }

    /// Every element of that name below this one.
    pub fn all(&self, name: &str) -> Vec<&Self> {
        let below = self
            .children
            .iter()
            .flat_map(|child| (child.name == name).then_some(child).into_iter().chain(child.all(name)));
        below.collect()
    }

    pub fn first(&self, name: &str) -> &Self {
        self.all(name).first().unwrap_or_else(|| panic!("no {name} in {self:?}"))
    }

    pub fn get(&self, key: &str) -> &str {
        self.attributes.get(key).unwrap_or_else(|| panic!("no {key} in {} {:?}", self.name, self.attributes))
    }

    pub fn number(&self, key: &str) -> f64 {
        self.get(key).parse().unwrap()
    }

    /// The elements of that name, by id. No id may come twice.
    pub fn by_id(&self, name: &str) -> BTreeMap<&str, &Self> {
        let all = self.all(name);
        let by_id: BTreeMap<_, _> = all.iter().map(|node| (node.get("id"), *node)).collect();
        assert_eq!(by_id.len(), all.len(), "two {name}s share an id");
        by_id
    }
}
