//! Gmsh's MSH files, versions 2.2 and 4.1, as text or binary: the first-order elements of a surface.

mod cursor;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use glam::DVec3;

use super::{file, text};
use crate::error::{Error, Result};
use cursor::{Cursor, Outcome};

const MAX_BYTES: u64 = 4 << 30;
/// Of one entity, each of whose elements gets a copy.
const MAX_GROUPS: usize = 256;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Mesh {
    pub nodes: Vec<DVec3>,
    pub elements: Vec<Element>,
    /// Of physical groups, by dimension and tag.
    pub names: BTreeMap<(usize, i64), String>,
}

/// A point, a line, a triangle or a quadrangle, by its number of nodes.
#[derive(Debug, PartialEq)]
pub(crate) struct Element {
    pub tag: u64,
    /// Indices into the mesh's nodes.
    pub nodes: Vec<usize>,
    /// The tags of its physical groups.
    pub groups: Vec<i64>,
}

pub(crate) fn read(path: &Path) -> Result<Mesh> {
    let mut bytes = file::read(path, MAX_BYTES)?;
    // UTF-16 has zeros too, but among its first bytes.
    let is_binary = matches!(bytes[..], [b'$', 1..=255, ..]) && bytes.contains(&0);
    if !is_binary {
        bytes = text::decoded(path, bytes)?.into();
    }
    parse(&bytes).map_err(|cause| Error::within(path, cause))
}

/// The error is what follows the file's name in a message.
fn parse(bytes: &[u8]) -> Outcome<Mesh> {
    let mut reader = Reader {
        input: Cursor::new(bytes),
        is_old: None,
        mesh: Mesh::default(),
        indices: HashMap::new(),
        entities: HashMap::new(),
    };
    reader.sections().map_err(|cause| format!("{}: {cause}", reader.input.place()))?;
    Ok(reader.mesh)
}

struct Reader<'a> {
    input: Cursor<'a>,
    /// Whether the version is 2.2, once that is known.
    is_old: Option<bool>,
    mesh: Mesh,
    /// Of nodes, by tag.
    indices: HashMap<u64, usize>,
    /// The physical groups of each entity, by dimension and tag.
    entities: HashMap<(i64, i64), Vec<i64>>,
}

impl Reader<'_> {
    fn sections(&mut self) -> Outcome<()> {
        while let Some(line) = self.input.line() {
            let Some(name) = line.strip_prefix('$') else { continue };
            let end = format!("$End{name}");
            match (name, self.is_old) {
                ("MeshFormat", _) => self.format()?,
                ("PhysicalNames", _) => self.names()?,
                ("Entities", Some(false)) => self.entities()?,
                ("PartitionedEntities", _) => return Err("partitioned meshes are not read; save it whole".into()),
                ("Nodes", Some(true)) => self.old_nodes()?,
                ("Nodes", Some(false)) => self.nodes()?,
                ("Elements", Some(true)) => self.old_elements()?,
                ("Elements", Some(false)) => self.elements()?,
                _ => {
                    while self.input.line().is_some_and(|line| line != end) {}
                    continue;
                }
            }
            match self.input.line() {
                Some(line) if line == end => {}
                Some(_) => return Err(format!("expected {end}: the section holds more than it declares")),
                None => return Err(format!("the file is truncated: it has no {end}")),
            }
        }
        self.is_old.map(drop).ok_or("this is no Gmsh mesh: it has no $MeshFormat".into())
    }

    fn format(&mut self) -> Outcome<()> {
        let line = self.input.line().unwrap_or_default();
        match line.split_whitespace().take(4).collect::<Vec<_>>()[..] {
            [version @ ("2" | "2.0" | "2.1" | "2.2" | "4.1"), kind @ ("0" | "1"), size]
                if kind == "0" || size == "8" =>
            {
                self.is_old = Some(version != "4.1");
                if kind == "1" { self.input.turn_binary() } else { Ok(()) }
            }
            _ => Err(format!("the format is {}; save the mesh as MSH 4.1 or 2.2", text::quoted(&line))),
        }
    }

    fn names(&mut self) -> Outcome<()> {
        for _ in 0..self.input.count_line()? {
            let line = self.input.line().unwrap_or_default();
            let entry = line.split_once('"').and_then(|(numbers, name)| {
                let mut numbers = numbers.split_whitespace();
                Some((
                    (numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?),
                    name.strip_suffix('"')?.to_owned(),
                ))
            });
            let (key, name) = entry.ok_or("expected a dimension, a tag and a name in quotes")?;
            self.mesh.names.insert(key, name);
        }
        Ok(())
    }

    fn entities(&mut self) -> Outcome<()> {
        let input = &mut self.input;
        let counts = [input.size()?, input.size()?, input.size()?, input.size()?];
        for (dimension, count) in (0..).zip(counts) {
            for _ in 0..count {
                let tag = input.int()?;
                (0..if dimension == 0 { 3 } else { 6 }).try_for_each(|_| input.skip_real())?;
                let groups = input.list()?;
                if groups.len() > MAX_GROUPS {
                    return Err(format!("an entity may be in {MAX_GROUPS} physical groups at most"));
                }
                self.entities.insert((dimension, tag), groups.into_iter().map(i64::abs).collect());
                if dimension > 0 {
                    input.list()?;
                }
            }
        }
        Ok(())
    }

    fn add_node(&mut self, tag: u64) -> Outcome<()> {
        let position = DVec3::new(self.input.real()?, self.input.real()?, self.input.real()?);
        if self.indices.insert(tag, self.mesh.nodes.len()).is_some() {
            return Err(format!("there are two nodes with the tag {tag}"));
        }
        self.mesh.nodes.push(position);
        Ok(())
    }

    fn old_nodes(&mut self) -> Outcome<()> {
        (0..self.input.count_line()?).try_for_each(|_| self.input.int().and_then(|tag| self.add_node(tag as u64)))
    }

    fn nodes(&mut self) -> Outcome<()> {
        for _ in 0..self.input.block_count()? {
            let (dimension, _, is_parametric, count) =
                (self.input.int()?, self.input.int()?, self.input.int()?, self.input.size()?);
            for tag in (0..count).map(|_| self.input.size()).collect::<Outcome<Vec<_>>>()? {
                self.add_node(tag)?;
                (0..if is_parametric == 0 { 0 } else { dimension }).try_for_each(|_| self.input.skip_real())?;
            }
        }
        Ok(())
    }

    fn add_element(&mut self, tag: u64, kind: i64, groups: Vec<i64>) -> Outcome<()> {
        let count = match kind {
            15 => 1,
            1..=3 => kind + 1,
            4..=7 => return Err(format!("element {tag} is a solid; a plate is a mesh of its middle surface")),
            _ => {
                return Err(format!(
                    "element {tag} is of type {kind}; only first-order points, lines, triangles and quadrangles are read"
                ));
            }
        };
        let node = |_| {
            let node = if self.is_old == Some(true) { self.input.int()? as u64 } else { self.input.size()? };
            self.indices
                .get(&node)
                .copied()
                .ok_or_else(|| format!("element {tag} has the node {node}, which the file lacks"))
        };
        self.mesh.elements.push(Element { tag, nodes: (0..count).map(node).collect::<Outcome<_>>()?, groups });
        Ok(())
    }

    fn old_elements(&mut self) -> Outcome<()> {
        // In binary, a run of elements shares its kind and its number of tags.
        let (mut kind, mut left, mut tags) = (0, 0, 0);
        for _ in 0..self.input.count_line()? {
            if self.input.is_binary() && left <= 0 {
                (kind, left, tags) = (self.input.int()?, self.input.int()?, self.input.int()?);
            }
            let tag = self.input.int()?;
            if !self.input.is_binary() {
                (kind, tags) = (self.input.int()?, self.input.int()?);
            }
            let tags = (0..tags).map(|_| self.input.int()).collect::<Outcome<Vec<_>>>()?;
            self.add_element(tag as u64, kind, tags.into_iter().take(1).filter(|&group| group != 0).collect())?;
            left -= 1;
        }
        Ok(())
    }

    fn elements(&mut self) -> Outcome<()> {
        for _ in 0..self.input.block_count()? {
            let (entity, kind, count) = ((self.input.int()?, self.input.int()?), self.input.int()?, self.input.size()?);
            for _ in 0..count {
                let tag = self.input.size()?;
                self.add_element(tag, kind, self.entities.get(&entity).cloned().unwrap_or_default())?;
            }
        }
        Ok(())
    }
}
