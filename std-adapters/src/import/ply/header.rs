//! The header of a PLY file: how the body is encoded, and what its rows hold.

use crate::error::{Result, at, refuse};
use crate::import::text::{Lines, Words, integer, is_any, quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

pub(super) struct Property<'a> {
    pub(super) name: &'a [u8],
    /// For a list, the type of the length that precedes its items.
    pub(super) length: Option<Scalar>,
    pub(super) scalar: Scalar,
}

/// A table of `count` rows.
pub(super) struct Element<'a> {
    pub(super) name: &'a [u8],
    pub(super) count: usize,
    pub(super) properties: Vec<Property<'a>>,
}

pub(super) struct Header<'a> {
    pub(super) encoding: Encoding,
    pub(super) elements: Vec<Element<'a>>,
}

impl<'a> Header<'a> {
    /// Leaves `lines` at the start of the body, which is long enough for every stated count.
    pub(super) fn read(lines: &mut Lines<'a>) -> Result<Self> {
        let (mut encoding, mut elements) = (None, Vec::new());
        while let Some(text) = lines.next() {
            let (mut words, line) = (Words::new(text), lines.number());
            match &words.next().unwrap_or_default().to_ascii_lowercase()[..] {
                b"format" => encoding = Some(at!(Encoding::parse(words), "line {line}")?),
                b"element" => elements.push(at!(Element::parse(words), "line {line}")?),
                b"property" => {
                    let Some(element) = elements.last_mut() else {
                        refuse!(Malformed, "line {line}: a property comes before any element");
                    };
                    element.properties.push(at!(Property::parse(words), "line {line}")?);
                }
                b"end_header" => {
                    let Some(encoding) = encoding else {
                        refuse!(Malformed, "line {line}: the header ends without a format line");
                    };
                    let header = Self { encoding, elements };
                    return header.check_counts(lines.rest().len()).map(|()| header);
                }
                word if is_damaged_keyword(word, text) => refuse!(
                    Malformed,
                    "line {line}: {} has no-break spaces or control codes; use plain spaces",
                    quote(text)
                ),
                // Comments, which some programs write without the keyword.
                _ => {}
            }
        }
        refuse!(Malformed, "the PLY header has no \"end_header\" line");
    }

    fn check_counts(&self, body_size: usize) -> Result<()> {
        let least_size = |property: &Property<'_>| match self.encoding {
            Encoding::Text => 1,
            _ => property.length.unwrap_or(property.scalar).size(),
        };
        let mut left = body_size;
        for Element { name, count, properties } in &self.elements {
            let size = count.saturating_mul(properties.iter().map(least_size).sum());
            if size > left {
                refuse!(
                    Malformed,
                    "the header states {count} rows of {}, more than the remaining {left} bytes \
                     can hold: the file is truncated or the count is wrong",
                    quote(name)
                );
            }
            left -= size;
        }
        Ok(())
    }
}

/// Whether a line's first word is a keyword run together with something invisible. To take it for a
/// comment would shift every value after it.
fn is_damaged_keyword(word: &[u8], line: &[u8]) -> bool {
    const ESCAPE: u8 = 0x1b;
    let has = |keyword: &&str| memchr::memmem::find(word, keyword.as_bytes()).is_some();
    (!word.is_ascii() || line.contains(&ESCAPE))
        && ["format", "element", "property", "end_header"].iter().any(has)
}

impl Encoding {
    fn parse(mut words: Words<'_>) -> Result<Self> {
        match &words.next().unwrap_or_default().to_ascii_lowercase()[..] {
            b"ascii" => Ok(Self::Text),
            b"binary_little_endian" => Ok(Self::LittleEndian),
            b"binary_big_endian" => Ok(Self::BigEndian),
            other => refuse!(Unsupported, "the PLY format {} is unknown", quote(other)),
        }
    }
}

impl<'a> Element<'a> {
    fn parse(mut words: Words<'a>) -> Result<Self> {
        let name = words.next().unwrap_or_default();
        let count = words.next().and_then(integer).and_then(|count| count.try_into().ok());
        let (Some(count), None) = (count, words.next()) else {
            refuse!(Malformed, "the element {} needs one whole number as its count", quote(name));
        };
        Ok(Self { name, count, properties: Vec::new() })
    }
}

impl<'a> Property<'a> {
    fn parse(mut words: Words<'a>) -> Result<Self> {
        let mut next = || words.next().unwrap_or_default();
        let (length, scalar) = match next() {
            word if is_any(word, &["list"]) => (Some(Scalar::parse(next())?), next()),
            word => (None, word),
        };
        Ok(Self { length, scalar: Scalar::parse(scalar)?, name: next() })
    }
}

impl Scalar {
    fn parse(word: &[u8]) -> Result<Self> {
        Ok(match &word.to_ascii_lowercase()[..] {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" => Self::I64,
            b"uint64" => Self::U64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => refuse!(Malformed, "{} is not a property type", quote(word)),
        })
    }

    pub(super) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}
