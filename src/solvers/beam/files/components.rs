//! Which columns of a table hold a field's components.

use crate::formats::table::Table;

/// The column of a component, and that of its imaginary part.
pub(super) type Component = (usize, Option<usize>);

/// A column's name taken apart: `imag(emw.Ex)` is the imaginary part of `ex`, from the module `emw`.
struct Name {
    module: String,
    symbol: String,
    is_imaginary: bool,
}

impl Name {
    fn of(key: &str) -> Self {
        // OPERA writes RBX and IBX.
        let is_opera = key.len() == 3 && key.get(1..2).is_some_and(|letter| "ebh".contains(letter));
        let strip = |long: &str| {
            let call = |name: &str| key.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')');
            let letter = key.strip_prefix(&long[..1]).filter(|_| is_opera);
            let affix = |word: &str| key.strip_suffix(word).or(key.strip_prefix(word));
            letter.or(call(long)).or(call(&long[..2])).or(affix(long)).or(affix(&long[..2]))
        };
        let imaginary = strip("imag");
        let rest = imaginary.or(strip("real")).unwrap_or(key);
        let (module, symbol) = rest.rsplit_once('.').unwrap_or(("", rest));
        Self { module: module.into(), symbol: symbol.into(), is_imaginary: imaginary.is_some() }
    }
}

/// The columns other than `coordinates`, with their names.
fn candidates(table: &Table, coordinates: &[usize]) -> Vec<(usize, Name)> {
    let others = table.columns.iter().enumerate().filter(|(index, _)| !coordinates.contains(index));
    others.map(|(index, column)| (index, Name::of(&column.key()))).collect()
}

/// The one component among the columns whose name `fits`, if any does.
fn only(table: &Table, names: &[(usize, Name)], fits: impl Fn(&Name) -> bool) -> Result<Option<Component>, String> {
    let part = |imaginary| -> Vec<usize> {
        names.iter().filter(|(_, name)| name.is_imaginary == imaginary && fits(name)).map(|name| name.0).collect()
    };
    let name = |index: usize| &table.columns[index].name;
    match (&part(false)[..], &part(true)[..]) {
        ([], []) => Ok(None),
        (&[real], imaginary @ ([] | [_])) => Ok(Some((real, imaginary.first().copied()))),
        (&[a, b, ..], _) | (_, &[a, b, ..]) => Err(format!(
            ": {:?} and {:?} are the same component; choose with \"columns\", or export one field",
            name(a),
            name(b)
        )),
        (_, imaginary) => Err(format!(": {:?} has no real part", name(imaginary[0]))),
    }
}

/// The components along three `axes`, each of which has several names. The second is `optional` in r-z maps.
pub(super) fn recognise(
    table: &Table,
    coordinates: &[usize],
    electric: bool,
    axes: [&[&str]; 3],
    optional: bool,
) -> Result<[Option<Component>; 3], String> {
    let names = candidates(table, coordinates);
    // CST repeats x, y and z for a static field.
    let letters: &[&str] = if electric { &["e", "vector", ""] } else { &["b", "h", "vector", ""] };
    for letter in letters {
        let along = |axis: &[&str]| {
            only(table, &names, |name| name.symbol.strip_prefix(letter).is_some_and(|rest| axis.contains(&rest)))
        };
        let found = [along(axes[0])?, along(axes[1])?, along(axes[2])?];
        if found[0].is_some() && found[2].is_some() && (optional || found[1].is_some()) {
            return Ok(found);
        }
    }
    let letter = letters[0].to_uppercase();
    let wanted = axes.iter().step_by(1 + usize::from(optional)).map(|axis| format!("{letter}{}", axis[0]));
    let wanted = wanted.collect::<Vec<_>>().join(", ");
    Err(format!(": found no columns {wanted} among {}; check \"field\", or name them in \"columns\"", table.names()))
}

/// The component that a scene calls `key`: `ex` finds `emw.Ex`, or `ExRe` and `ExIm`.
pub(super) fn named(table: &Table, coordinates: &[usize], key: &str) -> Result<Option<Component>, String> {
    let wanted = Name::of(key);
    let fits = |name: &Name| name.symbol == wanted.symbol && (wanted.module.is_empty() || name.module == wanted.module);
    let names = candidates(table, coordinates);
    // An imaginary part that is asked for by name is the field: H of a cavity has no other.
    let exact = names.iter().find(|(_, name)| wanted.is_imaginary && name.is_imaginary && fits(name));
    exact.map_or_else(|| only(table, &names, fits), |name| Ok(Some((name.0, None))))
}
