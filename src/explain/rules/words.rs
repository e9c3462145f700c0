//! Phrases that several families use.

/// `(value, "NAME")` for each constant.
macro_rules! named {
    ($($constant:ident),* $(,)?) => { &[$(($constant, stringify!($constant))),*] };
}
pub(super) use named;

/// The first twelve items, and how many follow.
pub(super) fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let others = items.len().saturating_sub(12);
    let text = items.take(12).collect::<Vec<_>>().join(", ");
    match others {
        0 => text,
        _ => format!("{text} and {others} more"),
    }
}

/// The name of `value`, or else its number.
pub(super) fn name_of(value: u32, names: &[(u32, &str)]) -> String {
    let known = names.iter().find(|(known, _)| *known == value);
    known.map_or_else(|| format!("{value:#x}"), |(_, name)| (*name).to_owned())
}

/// The names of the flags that are set.
pub(super) fn flag_names<'a>(flags: u64, names: &[(u64, &'a str)]) -> Vec<&'a str> {
    names.iter().filter(|(flag, _)| flags & flag != 0).map(|(_, name)| *name).collect()
}

/// "64×32".
pub(super) fn shape(sizes: &[impl ToString]) -> String {
    sizes.iter().map(ToString::to_string).collect::<Vec<_>>().join("×")
}
