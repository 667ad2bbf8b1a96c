//! One value of a scene, and the typed ways to read it.

use std::fmt::Display;
use std::path::PathBuf;

use glam::DVec3;
use serde_json::Value;

use super::tree::{Content, Node};
use super::units::{self, Dimension};
use super::{Document, unknown};
use crate::error::{Error, Result};
use crate::formats::number::tidy;

/// File, line and key of a value, kept for errors that show only after parsing.
#[derive(Clone, Debug)]
pub(crate) struct Place(String);

impl Place {
    pub fn error(&self, cause: impl Display) -> Error {
        Error::input(format!("{}: {cause}", self.0))
    }
}

#[derive(Clone)]
pub(crate) struct Field<'a> {
    document: &'a Document,
    node: &'a Node,
    /// Dotted, as `--set` takes it.
    path: String,
    /// The same path as a JSON pointer into the scene as understood.
    pointer: String,
}

impl<'a> Field<'a> {
    pub(super) fn root(document: &'a Document) -> Self {
        Self { document, node: &document.root, path: String::new(), pointer: String::new() }
    }

    fn child(&self, node: &'a Node, key: &str, shown: &str) -> Self {
        Self {
            document: self.document,
            node,
            path: if self.path.is_empty() { shown.into() } else { format!("{}.{shown}", self.path) },
            pointer: format!("{}/{}", self.pointer, key.replace('~', "~0").replace('/', "~1")),
        }
    }

    pub fn place(&self) -> Place {
        let label = &self.document.label;
        let file = match self.node.line {
            Some(line) => format!("{label}:{line}"),
            None => format!("{label}, as changed by --set"),
        };
        Place(if self.path.is_empty() { file } else { format!("{file}: {}", self.path) })
    }

    pub fn error(&self, cause: impl Display) -> Error {
        self.place().error(cause)
    }

    fn expected(&self, what: &str) -> Error {
        self.error(format!("expected {what}, found {}", self.node.describe()))
    }

    fn understand(&self, edit: impl FnOnce(&mut Value)) {
        if let Some(value) = self.document.understood.borrow_mut().pointer_mut(&self.pointer) {
            edit(value);
        }
    }

    /// Notes the default that stands in for a key left out of this object.
    pub fn assume(&self, key: &str, default: impl Into<Value>) {
        self.understand(|value| {
            if let Value::Object(entries) = value {
                entries.entry(key).or_insert(default.into());
            }
        });
    }

    // Objects and lists.

    pub fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        let Content::Object(entries) = &self.node.content else { return Err(self.expected("an object")) };
        Ok(entries.iter().map(|(key, node)| (key.as_str(), self.child(node, key, key))).collect())
    }

    /// Checks that this is an object with no keys but `valid` ones.
    pub fn keys(&self, valid: &[&str]) -> Result<()> {
        #[cfg(test)]
        super::offers::note_keys(&self.pointer, valid);
        match self.entries()?.iter().find(|(key, _)| !valid.contains(key)) {
            Some((key, field)) => Err(field.error(unknown("key", key, valid))),
            None => Ok(()),
        }
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        let Content::Object(entries) = &self.node.content else { return None };
        entries.get(key).map(|node| self.child(node, key, key))
    }

    pub fn require(&self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.error(format!("the key {key:?} is missing")))
    }

    /// Reads `key` if it is there.
    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// Refuses an object that has more than one of `keys`, and returns the one it has.
    pub fn at_most_one(&self, keys: &[&'static str]) -> Result<Option<(&'static str, Self)>> {
        let mut present = keys.iter().filter_map(|&key| Some((key, self.get(key)?)));
        match (present.next(), present.next()) {
            (Some((first, _)), Some((second, field))) => {
                Err(field.error(format!("give either {first:?} or {second:?}, not both")))
            }
            (only, _) => Ok(only),
        }
    }

    pub fn exactly_one(&self, keys: &[&'static str]) -> Result<(&'static str, Self)> {
        self.at_most_one(keys)?.ok_or_else(|| self.error(format!("give one of {}", keys.join(", "))))
    }

    /// An object whose only key says what it is: `{"sphere": {...}}`.
    pub fn variant(&self, kinds: &[&'static str]) -> Result<(&'static str, Self)> {
        self.keys(kinds)?;
        self.exactly_one(kinds)
    }

    /// The entries of the object under `key`, if there is one, whose keys are names. It may have `most`.
    pub fn named(&self, key: &str, most: usize) -> Result<Vec<(&'a str, Self)>> {
        let entries = self.optional(key, Self::entries)?.unwrap_or_default();
        entries.get(most).map_or(Ok(()), |extra| Err(extra.1.error(format!("there can be at most {most} {key}"))))?;
        entries.iter().try_for_each(|(name, entry)| entry.check_name(name))?;
        Ok(entries)
    }

    pub fn is_object(&self) -> bool {
        matches!(self.node.content, Content::Object(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.node.content, Content::List(_))
    }

    pub fn items(&self) -> Result<Vec<Self>> {
        let Content::List(items) = &self.node.content else { return Err(self.expected("a list")) };
        let item = |(index, node): (usize, &'a Node)| {
            let index = index.to_string();
            self.child(node, &index, node.name().filter(|name| is_name(name)).unwrap_or(&index))
        };
        Ok(items.iter().enumerate().map(item).collect())
    }

    /// The items of the list under `key`, if there is one. It may have `most`.
    pub fn list(&self, key: &str, most: usize) -> Result<Vec<Self>> {
        let items = self.optional(key, Self::items)?.unwrap_or_default();
        items.get(most).map_or(Ok(()), |extra| Err(extra.error(format!("there can be at most {most} {key}"))))?;
        Ok(items)
    }

    /// The items of a list, or a lone value as a list of one.
    pub fn one_or_many(&self) -> Vec<Self> {
        self.items().unwrap_or_else(|_| vec![self.clone()])
    }

    /// A list of exactly `N` values.
    pub fn array<const N: usize>(&self, read: impl Fn(&Self) -> Result<f64>) -> Result<[f64; N]> {
        let items = self.items().ok().filter(|items| items.len() == N);
        let items = items.ok_or_else(|| self.expected(&format!("a list of {N}")))?;
        let values = items.iter().map(read).collect::<Result<Vec<_>>>()?;
        Ok(std::array::from_fn(|i| values[i]))
    }

    // Words.

    pub fn flag(&self) -> Result<bool> {
        self.node.to_json().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn as_text(&self) -> Option<&'a str> {
        if let Content::Text(text) = &self.node.content { Some(text) } else { None }
    }

    pub fn text(&self) -> Result<&'a str> {
        self.as_text().ok_or_else(|| self.expected("text in quotes"))
    }

    /// Checks a name that the user chose; it becomes part of result names.
    pub fn check_name(&self, name: &str) -> Result<()> {
        is_name(name).then_some(()).ok_or_else(|| {
            self.error(format!("{name:?} is no valid name: use 1 to 64 printable characters, and no dots"))
        })
    }

    /// This text, as such a name.
    pub fn name(&self) -> Result<&'a str> {
        self.text().and_then(|name| self.check_name(name).and(Ok(name)))
    }

    /// The position among `words` of this word, which is a `kind` of thing.
    pub fn position(&self, kind: &str, words: &[&str]) -> Result<usize> {
        #[cfg(test)]
        super::offers::note_words(&self.pointer, words);
        let word = self.text()?;
        words.iter().position(|&valid| valid == word).ok_or_else(|| self.error(unknown(kind, word, words)))
    }

    pub fn choice<T: Copy>(&self, kind: &str, choices: &[(&str, T)]) -> Result<T> {
        let words: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        Ok(choices[self.position(kind, &words)?].1)
    }

    /// The choice under `key`; the first is the default.
    pub fn choice_or_first<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<T> {
        self.assume(key, choices[0].0);
        Ok(self.optional(key, |field| field.choice(key, choices))?.unwrap_or(choices[0].1))
    }

    /// A path, relative to the scene.
    pub fn file(&self) -> Result<PathBuf> {
        let path = self.text()?;
        // JSON reads the \t of data\tube.csv as a tab.
        if path.contains(char::is_control) {
            return Err(self.error(format!("{path:?} holds a control character; in a path, write / for \\")));
        }
        self.document.files.borrow_mut().insert(path.into());
        Ok(self.document.folder.join(path))
    }

    // Numbers.

    pub fn number(&self) -> Result<f64> {
        let Content::Number(text) = &self.node.content else { return Err(self.expected("a number")) };
        let finite = text.parse().ok().filter(|number: &f64| number.is_finite());
        finite.ok_or_else(|| self.error(format!("{text} is out of range")))
    }

    pub fn non_negative(&self) -> Result<f64> {
        Some(self.number()?).filter(|&x| x >= 0.0).ok_or_else(|| self.error("must not be negative"))
    }

    /// A whole number within `range`; `1e9` is one.
    pub fn count(&self, range: std::ops::RangeInclusive<u64>) -> Result<u64> {
        let number = self.number()?;
        let exact = if let Content::Number(text) = &self.node.content { text.parse().ok() } else { None };
        let whole = number.fract() == 0.0 && (0.0..u64::MAX as f64).contains(&number);
        let count = exact.or(whole.then_some(number as u64)).filter(|count| range.contains(count));
        let count =
            count.ok_or_else(|| self.expected(&format!("a whole number from {} to {}", range.start(), range.end())))?;
        self.understand(|value| *value = count.into());
        Ok(count)
    }

    /// The count under `key`, or its `default`.
    pub fn count_or(&self, key: &str, range: std::ops::RangeInclusive<u64>, default: u64) -> Result<u64> {
        self.assume(key, default);
        Ok(self.optional(key, |field| field.count(range))?.unwrap_or(default))
    }

    /// The scene's `seed`, which fixes its random streams.
    pub fn seed(&self) -> Result<u64> {
        self.count_or("seed", 0..=u64::MAX, 1)
    }

    /// The flag under `key`, or its `default`.
    pub fn flag_or(&self, key: &str, default: bool) -> Result<bool> {
        self.assume(key, default);
        Ok(self.optional(key, Field::flag)?.unwrap_or(default))
    }

    /// `"1 %"` as 0.01, or `None` if this is no percentage.
    pub fn percentage(&self) -> Option<f64> {
        let number: f64 = self.as_text()?.trim().strip_suffix('%')?.trim().parse().ok()?;
        number.is_finite().then_some(number / 100.0)
    }

    /// A positive ratio: `"1 %"` or `0.01`.
    pub fn ratio(&self) -> Result<f64> {
        let ratio = self.percentage().or(self.number().ok()).filter(|&ratio| ratio > 0.0);
        ratio.ok_or_else(|| self.expected("a positive fraction or a percentage such as \"1 %\""))
    }

    /// A quantity, in the unit of its `dimension`.
    pub fn quantity(&self, dimension: Dimension) -> Result<f64> {
        let value = match &self.node.content {
            Content::Text(text) => units::convert(text, dimension).map_err(|cause| self.error(cause))?,
            Content::Number(text) => {
                let missing = || self.error(units::missing(text, dimension));
                self.document.units.of(dimension).ok_or_else(missing)?.stored_value(self.number()?)
            }
            _ => return Err(self.expected(&format!("a quantity such as \"2 {}\"", dimension.example))),
        };
        if !value.is_finite() {
            return Err(self.error("is out of range"));
        }
        // Rounded, so that "5 mm" and "0.5 cm" are one and the same number.
        let value = tidy(value);
        if dimension.unit != units::NONE {
            self.understand(|shown| *shown = format!("{value:?} {}", dimension.unit).into());
        }
        Ok(value)
    }

    /// The name of a unit of this `dimension`, such as `"mm"`.
    pub fn unit(&self, dimension: Dimension) -> Result<units::Choice> {
        units::Choice::read(self.text()?, dimension).map_err(|cause| self.error(cause))
    }

    /// In which people are shown results.
    pub fn shown_unit(&self, dimension: Dimension) -> units::Choice {
        self.document.units.shown(dimension.unit)
    }

    pub(super) fn is_all_si(&self) -> bool {
        self.document.units.is_all_si()
    }

    pub fn positive(&self, dimension: Dimension) -> Result<f64> {
        Some(self.quantity(dimension)?).filter(|&x| x > 0.0).ok_or_else(|| self.error("must be positive"))
    }

    /// Three numbers, scaled to unit length.
    pub fn direction(&self) -> Result<DVec3> {
        let vector = DVec3::from(self.array(Self::number)?);
        vector.try_normalize().ok_or_else(|| self.error("a direction must not be zero"))
    }
}

fn is_name(name: &str) -> bool {
    (1..=64).contains(&name.chars().count()) && !name.chars().any(|c| c == '.' || c.is_control())
}
