//! Lists a crate's public items, from rustdoc's JSON: one a line, and sorted.
//!
//! A change that can break a program changes or removes a line. Moving a private module does not.

use std::collections::BTreeSet;
use std::error::Error;
use std::{env, fs};

use public_api::PublicItem;
use regex::{Captures, Regex};
use rustdoc_types::{Attribute, Crate, Id, Item, ItemEnum, StructKind, VariantKind};

/// Auto traits that programs do not come to rely on. `Send` and `Sync` stay in the list.
const NOISE: [&str; 4] = ["Freeze for", "Unpin for", "UnwindSafe for", "StructuralPartialEq for"];

fn main() -> Result<(), Box<dyn Error>> {
    let json = env::args_os().nth(1).ok_or("usage: api CRATE.json")?;
    let docs: Crate = serde_json::from_slice(&fs::read(&json)?)?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;

    let mut lines = Vec::new();
    for item in api.items().filter(|item| !is_storage_detail(&docs, item)) {
        let members = docs.index.get(&item.id()).and_then(|item| closed_members(&docs, item));
        lines.push(item.to_string());
        lines.extend(members.map(|members| format!("{item} {{ {} }}", members.join(", "))));
    }
    lines.retain(|line| !NOISE.iter().any(|noise| line.contains(noise)));

    let path = Regex::new(r"(?-u)\b(\w+)::([a-z]\w*)::(?:[a-z]\w*::)*([A-Z])")?;
    let shorten = |path: &Captures<'_>| {
        let (_, [krate, module, initial]) = path.extract();
        // The first module of a path in glam or the standard library is public.
        if krate == "raypick_core" && !lines.contains(&format!("pub mod {krate}::{module}")) {
            format!("{krate}::{initial}")
        } else {
            format!("{krate}::{module}::{initial}")
        }
    };
    let sorted: BTreeSet<_> = lines.iter().map(|line| path.replace_all(line, shorten)).collect();
    sorted.iter().for_each(|line| println!("{line}"));
    Ok(())
}

/// Whether it is a method or a constant of an `impl Storage`. Only raypick's own crates use those,
/// while the associated types appear in a scene's methods.
fn is_storage_detail(docs: &Crate, item: &PublicItem) -> bool {
    let parent = item.parent_id().and_then(|id| docs.index.get(&id));
    let Some(ItemEnum::Impl(parent)) = parent.map(|parent| &parent.inner) else { return false };
    parent.trait_.as_ref().is_some_and(|it| it.path.rsplit("::").next() == Some("Storage"))
        && !item.to_string().starts_with("pub type ")
}

/// The members that a program may list in full, so that one more would break it: an exhaustive
/// enum's variants, the fields of a literal, and what a trait requires.
fn closed_members<'a>(docs: &'a Crate, item: &Item) -> Option<Vec<&'a str>> {
    if item.attrs.contains(&Attribute::NonExhaustive) {
        return None;
    }
    let ids = match &item.inner {
        ItemEnum::Enum(it) => &it.variants,
        ItemEnum::Struct(it) => match &it.kind {
            StructKind::Plain { fields, has_stripped_fields: false } => fields,
            _ => return None,
        },
        ItemEnum::Variant(it) => match &it.kind {
            VariantKind::Struct { fields, .. } => fields,
            _ => return None,
        },
        ItemEnum::Trait(it) => &it.items,
        _ => return None,
    };
    let name = |id: &Id| {
        let member = docs.index.get(id)?;
        let is_provided = matches!(&member.inner, ItemEnum::Function(it) if it.has_body);
        member.name.as_deref().filter(|_| !is_provided)
    };
    Some(ids.iter().filter_map(name).collect())
}
