//! What the text formats share: encodings, lines, words and numbers.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Result, refuse};

/// Drops a byte-order mark and turns UTF-16 into UTF-8. All other bytes pass unchanged.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    // Without a mark, UTF-16 shows as ASCII characters that alternate with zeros.
    let is_ascii_as = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0;
        units.len() >= 8 && units.iter().take(48).all(|&pair| (1..0x100).contains(&unit(pair)))
    };
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| match () {
        () if is_ascii_as(u16::from_le_bytes) => (UTF_16LE, 0),
        () if is_ascii_as(u16::from_be_bytes) => (UTF_16BE, 0),
        () => (UTF_8, 0),
    });
    if encoding == UTF_8 {
        return bytes[mark..].into();
    }
    let whole_units = &bytes[mark..bytes.len() & !1];
    encoding.decode_without_bom_handling(whole_units).0.into_owned().into_bytes().into()
}

/// Reads bytes as UTF-8 or, failing that, as Latin-1.
pub(super) fn string(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::mem::decode_latin1(bytes), Cow::from)
}

/// Text from a file, made safe for a message: quoted, escaped and short.
pub(super) fn quote(text: impl AsRef<[u8]>) -> String {
    let text = string(text.as_ref());
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// A name that is copied for many parts, cut so that a huge one cannot fill the memory.
pub(super) fn label(name: &str) -> String {
    name.chars().take(255).collect()
}

/// The lines of a text, ended by LF, CR or both.
pub(super) struct Lines<'a> {
    rest: &'a [u8],
    number: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { rest: text, number: 0 }
    }

    /// Of the line last returned, counted from one.
    pub(super) fn number(&self) -> usize {
        self.number
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        self.rest
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len());
        let (line, ending) = self.rest.split_at(end);
        self.rest = match ending {
            [b'\r', b'\n', rest @ ..] | [_, rest @ ..] | rest @ [] => rest,
        };
        self.number += 1;
        Some(line)
    }
}

/// The words of a line, up to one that starts a comment with `#`.
///
/// Control characters count as space, which takes care of zero padding and of a final Ctrl-Z.
#[derive(Clone, Default)]
pub(super) struct Words<'a>(&'a [u8]);

impl<'a> Words<'a> {
    pub(super) fn new(line: &'a [u8]) -> Self {
        Self(line)
    }

    /// Removes and returns all that precedes the first two adjacent words that `is_pair` accepts.
    pub(super) fn split_before_pair(&mut self, is_pair: impl Fn(&[u8], &[u8]) -> bool) -> Self {
        let whole = self.0;
        let mut ahead = self.clone();
        let mut first = ahead.next();
        while let Some(word) = first {
            let after_word = ahead.clone();
            first = ahead.next();
            if first.is_some_and(|second| is_pair(word, second)) {
                return Self(&whole[..whole.len() - self.0.len()]);
            }
            *self = after_word;
        }
        self.0 = &[];
        Self(whole)
    }

    /// The rest of the line as a name. Only a lone `#` ends it, as "Material #25" is a usual one.
    pub(super) fn name(self) -> String {
        let words = self.0.split(|&byte| byte <= b' ').filter(|word| !word.is_empty());
        let words: Vec<_> = words.take_while(|&word| word != b"#").collect();
        string(&words.join(&b' ')).into_owned()
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let rest = &self.0[self.0.iter().position(|&byte| byte > b' ')?..];
        let end = rest.iter().position(|&byte| byte <= b' ').unwrap_or(rest.len());
        let word;
        (word, self.0) = rest.split_at(end);
        if word.starts_with(b"#") {
            self.0 = &[];
            return None;
        }
        Some(word)
    }
}

/// Whether `word` is one of `keywords`, in any letter case.
#[inline]
pub(super) fn is_any(word: &[u8], keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| word.eq_ignore_ascii_case(keyword.as_bytes()))
}

#[inline]
pub(super) fn integer(word: &[u8]) -> Option<i64> {
    let (sign, digits) = match word {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let append = |value: i64, digit: &u8| {
        digit.is_ascii_digit().then_some(())?;
        value.checked_mul(10)?.checked_add(i64::from(digit - b'0'))
    };
    digits.first()?;
    Some(sign * digits.iter().try_fold(0, append)?)
}

/// A number with a decimal point. What C libraries print for one that is not finite, such as
/// `1.#QNAN`, `-1.#IND00` or `-nan(ind)`, gives NaN.
#[inline]
pub(super) fn number(word: &[u8]) -> Option<f64> {
    fast_float2::parse(word).ok().or_else(|| {
        let word = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word);
        let starts = ["1.#", "1,#", "nan("];
        let matches = |start: &&str| word.get(..start.len()).is_some_and(|it| is_any(it, &[start]));
        starts.iter().any(matches).then_some(f64::NAN)
    })
}

/// Reads one file's numbers, with a decimal point or a decimal comma.
///
/// A file may not mix the two: beside "1.5", the number "1,234" could be a thousand or one.
#[derive(Default)]
pub(super) struct Decimals {
    seen_point: bool,
    seen_comma: bool,
}

impl Decimals {
    #[inline]
    pub(super) fn parse(&mut self, word: &[u8]) -> Result<f64> {
        let value = match number(word) {
            Some(value) => value,
            None => self.parse_with_comma(word)?,
        };
        self.seen_point = self.seen_point || word.contains(&b'.');
        if self.seen_point && self.seen_comma {
            refuse!(Malformed, "{} makes the file mix decimal points and commas", quote(word));
        }
        Ok(value)
    }

    fn parse_with_comma(&mut self, word: &[u8]) -> Result<f64> {
        let with_point: Vec<u8> = word.iter().map(|&b| if b == b',' { b'.' } else { b }).collect();
        let Ok(value) = fast_float2::parse(with_point) else {
            refuse!(Malformed, "{} is not a number", quote(word));
        };
        self.seen_comma = true;
        Ok(value)
    }

    /// Takes the next three words as a position.
    pub(super) fn position(&mut self, words: &mut Words<'_>) -> Result<[f64; 3]> {
        let mut position = [0.0; 3];
        for (found, coordinate) in position.iter_mut().enumerate() {
            let Some(word) = words.next() else {
                refuse!(Malformed, "a vertex needs three coordinates, but this has {found}");
            };
            *coordinate = self.parse(word)?;
        }
        Ok(position)
    }
}
