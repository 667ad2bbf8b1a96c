//! Meshes from Gmsh, whose physical groups name the edges and points.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use glam::DVec2;

use super::{Edge, Mesh, bounds, slenderness};
use crate::error::{Error, Result};
use crate::formats::gmsh;

/// A flatter triangle has no stiffness that f32 could hold.
const DEGENERATE: f64 = 1e-4;

/// `unit` is that of the file's coordinates, in metres.
pub(crate) fn import(path: &Path, unit: f64) -> Result<Mesh> {
    convert(&gmsh::read(path)?, unit).map_err(|cause| Error::input(format!("{}: {cause}", path.display())))
}

fn convert(file: &gmsh::Mesh, unit: f64) -> Result<Mesh, String> {
    let mut mesh = Mesh {
        nodes: file.nodes.iter().map(|node| node.truncate() * unit).collect(),
        is_imported: true,
        ..Mesh::default()
    };
    // Each side, with the element on its left. Version 2.2 repeats an element for each of its groups.
    let (mut owners, mut seen) = (HashMap::new(), HashSet::new());
    for element in file.elements.iter().filter(|element| element.nodes.len() > 2 && seen.insert(&element.nodes)) {
        let triangles = triangles_of(&element.nodes, &mesh.nodes)
            .ok_or_else(|| format!("element {} is degenerate: it is flat or twisted", element.tag))?;
        for [a, b, c] in triangles {
            if let Some(other) = [[a, b], [b, c], [c, a]].into_iter().find_map(|side| owners.insert(side, element.tag))
            {
                return Err(format!("elements {other} and {} overlap", element.tag));
            }
            mesh.triangles.push([a, b, c]);
        }
    }
    let used = || mesh.triangles.as_flattened().iter().map(|&node| file.nodes[node as usize]);
    let Some(first) = used().next() else {
        return Err(
            "there are no triangles or quadrangles; Gmsh saves only those of a Physical Surface, once any group exists"
                .into(),
        );
    };
    let [low, high] = bounds(used().map(|node| node.truncate()));
    if used().any(|node| (node.z - first.z).abs() > 1e-6 * low.distance(high)) {
        return Err("the mesh must lie in one plane of constant z".into());
    }
    let sides = mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    mesh.outline = sides.filter(|&[a, b]| !owners.contains_key(&[b, a])).collect();

    // Groups go by their names and by their numbers.
    let (mut curves, mut points) = (BTreeMap::<String, BTreeSet<usize>>::new(), BTreeMap::<String, Vec<u32>>::new());
    let is_used: HashSet<u32> = mesh.triangles.as_flattened().iter().copied().collect();
    for (element, &group) in
        file.elements.iter().flat_map(|element| element.groups.iter().map(move |group| (element, group)))
    {
        let number = if element.nodes.len() == 1 { format!("point{group}") } else { group.to_string() };
        let names = || file.names.get(&(element.nodes.len() - 1, group)).into_iter().chain([&number]).cloned();
        match element.nodes.iter().map(|&node| node as u32).collect::<Vec<_>>()[..] {
            [node] if is_used.contains(&node) => names().for_each(|name| points.entry(name).or_default().push(node)),
            [a, b] if is_used.contains(&a) && is_used.contains(&b) => {
                mesh.edges.push(Edge { nodes: [a, b], curve: group as usize, bend: 0.0 });
                names().for_each(|name| curves.entry(name).or_default().extend([group as usize]));
            }
            [_, _] => {
                return Err(format!(
                    "line {} of the group {:?} is not on the mesh; embed its curve in the surface",
                    element.tag,
                    names().next().unwrap_or_default()
                ));
            }
            _ => {}
        }
    }
    (mesh.curves, mesh.points) = (
        curves.into_iter().map(|(name, groups)| (name, Vec::from_iter(groups))).collect(),
        points.into_iter().collect(),
    );
    mesh.drop_unused_nodes().ok_or("a named edge is not on the mesh")?;
    Ok(mesh)
}

/// Anticlockwise. A quadrangle is cut along its shorter diagonal, unless that runs outside it.
fn triangles_of(corners: &[usize], nodes: &[DVec2]) -> Option<Vec<[u32; 3]>> {
    let cuts = match *corners {
        [a, b, c, d] if nodes[a].distance(nodes[c]) <= nodes[b].distance(nodes[d]) => {
            vec![vec![[a, b, c], [a, c, d]], vec![[a, b, d], [b, c, d]]]
        }
        [a, b, c, d] => vec![vec![[a, b, d], [b, c, d]], vec![[a, b, c], [a, c, d]]],
        _ => vec![vec![corners.try_into().ok()?]],
    };
    let is_sound =
        |cut: &Vec<[usize; 3]>| cut.iter().all(|triangle| slenderness(triangle.map(|node| nodes[node])) > DEGENERATE);
    let both_ways = cuts.into_iter().flat_map(|cut| [cut.iter().map(|&[a, b, c]| [a, c, b]).collect(), cut]);
    Some(both_ways.into_iter().find(is_sound)?.into_iter().map(|triangle| triangle.map(|node| node as u32)).collect())
}
