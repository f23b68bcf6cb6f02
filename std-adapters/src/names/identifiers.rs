//! From names, which can be any text, to identifiers. Only characters that are known to be harmless
//! get through, so no name can become code.

use std::collections::{HashMap, HashSet};

/// A longer name is cut short.
const MAX_LEN: usize = 64;

/// What stands for one name in a source file.
pub(super) struct Constant {
    /// Capitals, digits and single underscores between them.
    pub(super) identifier: String,
    /// For the end of its line, in Rust or C. Empty if the identifier says it all.
    pub(super) comment: String,
}

/// One for each name. No two have the same identifier, and none has `COUNT`.
pub(super) fn constants<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Constant> {
    let wish = |(id, name)| match identifier(name) {
        plain if plain.is_empty() => (name, format!("UNNAMED_{id}")),
        plain => (name, plain),
    };
    let wishes: Vec<_> = names.enumerate().map(wish).collect();
    // A second `arm` must not take `ARM_2` from an `arm 2` that comes later.
    let wished: HashSet<_> = wishes.iter().map(|(_, plain)| plain).collect();
    let mut last_suffix = HashMap::from([("COUNT", 1)]);

    let mut constants = Vec::new();
    for (name, plain) in &wishes {
        let suffix = last_suffix.entry(plain).or_insert(0_u64);
        let identifier = loop {
            *suffix += 1;
            if *suffix == 1 {
                break plain.clone();
            }
            let numbered = format!("{plain}_{suffix}");
            if !wished.contains(&numbered) {
                break numbered;
            }
        };
        let says_all = name.is_empty() || name.eq_ignore_ascii_case(&identifier);
        let comment = if says_all { String::new() } else { comment(name) };
        constants.push(Constant { identifier, comment });
    }
    constants
}

/// It may be empty, or start with a digit.
pub(super) fn identifier(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut joined = Vec::from_iter(words.take(MAX_LEN)).join("_");
    joined.truncate(MAX_LEN);
    joined.trim_end_matches('_').to_ascii_uppercase()
}

/// Letters of any script stay, so that a name with no ASCII in it can be found.
fn comment(name: &str) -> String {
    let harmless = |c: char| if c.is_alphanumeric() || " .-:()".contains(c) { c } else { '_' };
    format!(" // \"{}\"", String::from_iter(name.chars().take(MAX_LEN).map(harmless)))
}

#[cfg(test)]
mod tests {
    use raypick_testkit::Random;

    use super::*;

    #[test]
    fn identifiers_are_unique_however_the_names_clash() {
        let (words, mut random) = (["a", "A", "_", "2", "3", "count", "unnamed", "é"], Random(1));
        let name =
            |_| Vec::from_iter((0..random.below(4)).map(|_| words[random.below(8)])).join(" ");
        let names: Vec<_> = (0..3000).map(name).collect();
        let constants = constants(names.iter().map(String::as_str));
        let unique: HashSet<_> = constants.iter().map(|it| it.identifier.as_str()).collect();
        assert_eq!(unique.len(), names.len());
        assert!(!unique.contains("COUNT") && !unique.contains(""));
    }
}
