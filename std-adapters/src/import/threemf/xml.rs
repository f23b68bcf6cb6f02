//! The elements of an XML document, streamed within limits.

use std::borrow::Cow;
use std::io::{BufReader, Read};

use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::{NamespaceResolver, QName, ResolveResult};
use quick_xml::{NsReader, XmlVersion};

use crate::error::{FileError, Result, at, error, refuse};

const MAX_DEPTH: usize = 64;
/// For one tag, comment or run of text, which is held in memory whole.
const MAX_TOKEN: u64 = 32 << 20;

pub(super) struct Element<'a> {
    /// Zero for the root.
    pub(super) depth: usize,
    /// Where its tag starts.
    pub(super) byte: u64,
    tag: &'a BytesStart<'a>,
    names: &'a NamespaceResolver,
}

/// Calls `visit` for each element in order. The document must end by `size` bytes.
pub(super) fn read(
    source: impl Read,
    size: u64,
    mut visit: impl FnMut(&Element<'_>) -> Result<()>,
) -> Result<()> {
    let mut reader = NsReader::from_reader(BufReader::with_capacity(1 << 16, source).take(0));
    let (mut buffer, mut depth) = (Vec::new(), 0);
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MAX_TOKEN);
        let byte = reader.buffer_position();
        let event = reader.read_event_into(&mut buffer);
        if reader.get_mut().limit() == 0 {
            refuse!(
                TooLarge,
                "byte {byte}: a tag or a text is over the limit of {MAX_TOKEN} bytes"
            );
        } else if reader.buffer_position() > size {
            refuse!(Malformed, "it unpacks to more than the {size} bytes that the archive states");
        }
        let event = at!(event.map_err(invalid), "byte {byte}")?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                if depth == MAX_DEPTH {
                    refuse!(TooLarge, "byte {byte}: elements nest past the limit of {MAX_DEPTH}");
                }
                at!(visit(&Element { depth, byte, tag, names: reader.resolver() }), "byte {byte}")?;
                depth += usize::from(matches!(event, Event::Start(_)));
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::DocType(_) => refuse!(Malformed, "byte {byte}: 3MF does not allow a DTD"),
            Event::Eof if depth > 0 => refuse!(Malformed, "byte {byte}: the XML is truncated"),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn invalid(fault: impl ToString) -> FileError {
    error!(
        Malformed,
        "the XML cannot be read: {:.200}",
        fault.to_string().escape_debug().to_string()
    )
}

fn uri(namespace: ResolveResult<'_>) -> &str {
    if let ResolveResult::Bound(namespace) = namespace { namespace.0 } else { "" }
}

impl<'a> Element<'a> {
    /// Its namespace, which is empty if it has none, and its name within that.
    pub(super) fn name(&self) -> (&'a str, &'a str) {
        let (namespace, name) = self.names.resolve_element(self.tag.name());
        (uri(namespace), name.into_inner())
    }

    /// The namespace that a prefix stands for here, which is empty if there is none.
    pub(super) fn namespace_of(&self, prefix: &str) -> &'a str {
        uri(self.names.resolve_element(QName(&format!("{prefix}:_"))).0)
    }

    /// The values of these attributes, which have no prefix, in one pass.
    pub(super) fn values<const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[Option<Cow<'a, str>>; N]> {
        let mut values = [const { None }; N];
        for attribute in self.tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(invalid)?;
            if let Some(nth) = names.iter().position(|name| *name == attribute.key.0)
                && values[nth].replace(value(&attribute)?).is_some()
            {
                refuse!(Malformed, "the attribute {} comes twice", names[nth]);
            }
        }
        Ok(values)
    }

    /// The value of an attribute that belongs to an extension.
    pub(super) fn value_in(&self, namespace: &str, name: &str) -> Result<Option<Cow<'a, str>>> {
        for attribute in self.tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(invalid)?;
            let (found, local) = self.names.resolve_attribute(attribute.key);
            if (uri(found), local.into_inner()) == (namespace, name) {
                return value(&attribute).map(Some);
            }
        }
        Ok(None)
    }
}

fn value<'a>(attribute: &Attribute<'a>) -> Result<Cow<'a, str>> {
    attribute.normalized_value(XmlVersion::Implicit1_0).map_err(invalid)
}
