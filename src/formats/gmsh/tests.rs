use proptest::prelude::*;

use super::*;

enum Item {
    Text(&'static str),
    Ints(&'static [i32]),
    Sizes(&'static [u64]),
    Reals(&'static [f64]),
}
use Item::{Ints, Reals, Sizes, Text};

/// One triangle and one named edge, with gapped and shuffled tags. `order` is that of a binary file's bytes.
fn file(version: &str, order: Option<fn(&mut [u8])>) -> Vec<u8> {
    let (first, second, third) = (Reals(&[0.0, 0.0, 0.0]), Reals(&[1.5, 0.0, 0.0]), Reals(&[0.0, 2.0, 0.0]));
    let mut items = vec![Text(
        "\n$EndMeshFormat\n$Comments\n$Nodes\n$EndComments\n$PhysicalNames\n1\n1 7 \"край плиты\"\n$EndPhysicalNames\n",
    )];
    if version == "2.2" {
        items.extend([
            Text("$Nodes\n3\n"),
            Ints(&[90]),
            first,
            Ints(&[4]),
            second,
            Ints(&[17]),
            third,
            Text("\n$EndNodes\n$Elements\n2\n"),
        ]);
        items.push(if order.is_some() {
            Ints(&[1, 1, 2, 8, 7, 1, 90, 4, 2, 1, 2, 3, 0, 1, 90, 4, 17])
        } else {
            Ints(&[8, 1, 2, 7, 1, 90, 4, 3, 2, 2, 0, 1, 90, 4, 17])
        });
    } else {
        items.extend([
            Text("$Entities\n"),
            Sizes(&[0, 1, 0, 0]),
            Ints(&[5]),
            Reals(&[0.0; 6]),
            Sizes(&[1]),
            Ints(&[-7]),
            Sizes(&[0]),
        ]);
        items.extend([
            Text("\n$EndEntities\n$Nodes\n"),
            Sizes(&[2, 3, 4, 90]),
            Ints(&[1, 5, 1]),
            Sizes(&[1, 90]),
            first,
            Reals(&[0.5]),
        ]);
        items.extend([
            Ints(&[2, 1, 0]),
            Sizes(&[2, 4, 17]),
            second,
            third,
            Text("\n$EndNodes\n$Elements\n"),
            Sizes(&[2, 2, 3, 8]),
        ]);
        items.extend([Ints(&[1, 5, 1]), Sizes(&[1, 8, 90, 4]), Ints(&[2, 1, 2]), Sizes(&[1, 3, 90, 4, 17])]);
    }
    let mut bytes = format!("$MeshFormat\n{version} {} 8\n", u8::from(order.is_some())).into_bytes();
    for item in order.map(|_| Ints(&[1])).into_iter().chain(items).chain([Text("\n$EndElements\n")]) {
        let fields: Vec<(String, Vec<u8>)> = match item {
            Text(text) => {
                bytes.extend(text.bytes());
                continue;
            }
            Ints(values) => values.iter().map(|value| (value.to_string(), value.to_le_bytes().into())).collect(),
            Sizes(values) => values.iter().map(|value| (value.to_string(), value.to_le_bytes().into())).collect(),
            Reals(values) => values.iter().map(|value| (value.to_string(), value.to_le_bytes().into())).collect(),
        };
        for (word, mut field) in fields {
            order.inspect(|order| order(&mut field));
            bytes.extend(if order.is_some() { field } else { (word + " ").into() });
        }
    }
    bytes
}

fn files() -> Vec<Vec<u8>> {
    let orders = [None, Some((|_| {}) as fn(&mut [u8])), Some(<[u8]>::reverse)];
    ["2.2", "4.1"].iter().flat_map(|version| orders.map(|order| file(version, order))).collect()
}

#[test]
fn every_form_gives_the_same_mesh() {
    let expected = Mesh {
        nodes: vec![DVec3::ZERO, 1.5 * DVec3::X, 2.0 * DVec3::Y],
        elements: vec![
            Element { tag: 8, nodes: vec![0, 1], groups: vec![7] },
            Element { tag: 3, nodes: vec![0, 1, 2], groups: vec![] },
        ],
        names: [((1, 7), "край плиты".into())].into(),
    };
    files().iter().for_each(|bytes| assert_eq!(parse(bytes).as_ref(), Ok(&expected)));
}

#[test]
fn faults_are_named_with_their_line() {
    let text = String::from_utf8(file("2.2", None)).unwrap();
    for (old, new, message) in [
        ("2.2 0", "4 0", ":2: the format is \"4 0 8\""),
        ("90 4 17", "90 4 18", ":18: element 3 has the node 18"),
        ("3 2 2", "3 9 2", "only first-order"),
        ("$EndElements", "", "truncated"),
        ("$Nodes\n3", "$Nodes\n99999999999", "expected a whole number"),
    ] {
        let found = parse(text.replace(old, new).as_bytes()).unwrap_err();
        assert!(found.contains(message), "{found}");
    }
}

#[test]
fn an_entity_is_in_a_limited_number_of_groups() {
    let text = String::from_utf8(file("4.1", None)).unwrap();
    let within = |count: usize| parse(text.replace("1 -7 ", &format!("{count} {}", "7 ".repeat(count))).as_bytes());
    assert_eq!(within(MAX_GROUPS).unwrap().elements[0].groups.len(), MAX_GROUPS);
    assert!(within(MAX_GROUPS + 1).unwrap_err().contains("physical groups at most"));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_coordinate_reads_back_exactly(version in "2\\.2|4\\.1", x in prop::num::f64::NORMAL) {
        let text = String::from_utf8(file(&version, None)).unwrap().replace("1.5", &format!("{x:e}"));
        prop_assert_eq!(parse(text.as_bytes()).unwrap().nodes[1].x, x);
    }

    #[test]
    fn a_damaged_file_is_refused_or_has_valid_nodes(form in 0..6_usize, at in any::<prop::sample::Index>(), byte: u8, cut: bool) {
        let mut bytes = files().swap_remove(form);
        let at = at.index(bytes.len());
        if cut { bytes.truncate(at) } else { bytes[at] = byte }
        if let Ok(mesh) = parse(&bytes) {
            prop_assert!(mesh.elements.iter().flat_map(|element| &element.nodes).all(|&node| node < mesh.nodes.len()));
        }
    }
}
