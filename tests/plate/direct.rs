//! Against a sparse Cholesky solve in f64 on the same mesh, with the element written out as in
//! Batoz, Bathe and Ho (1980), and not in difference form.

use faer::prelude::*;
use faer::sparse::{SparseColMat, Triplet};

use super::*;

const POINTS: [[f64; 2]; 3] = [[1.0 / 6.0, 1.0 / 6.0], [2.0 / 3.0, 1.0 / 6.0], [1.0 / 6.0, 2.0 / 3.0]];
const ELASTICITY: [[f64; 3]; 3] = [[1.0, 0.3, 0.0], [0.3, 1.0, 0.0], [0.0, 0.0, 0.35]];

fn twice_area([a, b, c]: [[f64; 2]; 3]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
}

/// The rotations Hx and Hy of the normal, for the unknowns (w, θx = ∂w/∂y, θy = -∂w/∂x) of each corner.
fn rotations(corners: [[f64; 2]; 3], [xi, eta]: [f64; 2]) -> [[f64; 9]; 2] {
    let l = [1.0 - xi - eta, xi, eta];
    // The side opposite a corner: its shape function times the paper's a to e.
    let side = |k: usize| {
        let (i, j) = ((k + 1) % 3, (k + 2) % 3);
        let (x, y) = (corners[i][0] - corners[j][0], corners[i][1] - corners[j][1]);
        [-x, 0.75 * x * y, 0.25 * x * x - 0.5 * y * y, -y, 0.25 * y * y - 0.5 * x * x]
            .map(|term| 4.0 * l[i] * l[j] * term / (x * x + y * y))
    };
    let blocks = [0, 1, 2].map(|i| {
        let (m, n, own) = (side((i + 2) % 3), side((i + 1) % 3), l[i] * (2.0 * l[i] - 1.0));
        [[1.5 * (m[0] - n[0]), m[1] + n[1], own - m[2] - n[2]], [1.5 * (m[3] - n[3]), -own + m[4] + n[4], -m[1] - n[1]]]
    });
    [0, 1].map(|axis| std::array::from_fn(|i| blocks[i / 3][axis][i % 3]))
}

/// Central differences are exact for quadratics.
fn curvatures(corners: [[f64; 2]; 3], [xi, eta]: [f64; 2]) -> [[f64; 9]; 3] {
    let at = |dxi: f64, deta: f64| rotations(corners, [xi + dxi, eta + deta]);
    let (samples, [a, b, c]) = ([at(0.5, 0.0), at(-0.5, 0.0), at(0.0, 0.5), at(0.0, -0.5)], corners);
    let gradient = |h: usize, i: usize| {
        let (by_xi, by_eta) = (samples[0][h][i] - samples[1][h][i], samples[2][h][i] - samples[3][h][i]);
        [(c[1] - a[1]) * by_xi - (b[1] - a[1]) * by_eta, (b[0] - a[0]) * by_eta - (c[0] - a[0]) * by_xi]
            .map(|part| part / twice_area(corners))
    };
    let columns: [[f64; 3]; 9] =
        std::array::from_fn(|i| [gradient(0, i)[0], gradient(1, i)[1], gradient(0, i)[1] + gradient(1, i)[0]]);
    [0, 1, 2].map(|row| columns.map(|column| column[row]))
}

fn moments(b: &[[f64; 9]; 3], unknown: usize) -> [f64; 3] {
    ELASTICITY.map(|row| RIGIDITY * (0..3).map(|k| row[k] * b[k][unknown]).sum::<f64>())
}

/// w, Mx, My and Mxy at each node under 1 kPa. `held` says which of a node's unknowns are.
fn solve(nodes: &[[f64; 2]], triangles: &[[usize; 3]], held: impl Fn([f64; 2]) -> [bool; 3]) -> [Vec<f64>; 4] {
    let is_held: Vec<bool> = nodes.iter().flat_map(|&node| held(node)).collect();
    let unknown = |triangle: &[usize; 3], i: usize| 3 * triangle[i / 3] + i % 3;
    let mut entries: Vec<_> = (0..is_held.len()).filter(|&i| is_held[i]).map(|i| Triplet::new(i, i, 1.0)).collect();
    let mut load = Col::<f64>::zeros(is_held.len());
    for triangle in triangles {
        let corners = triangle.map(|node| nodes[node]);
        let (third, b) = (twice_area(corners) / 6.0, POINTS.map(|point| curvatures(corners, point)));
        for i in (0..9).filter(|&i| !is_held[unknown(triangle, i)]) {
            load[unknown(triangle, i)] += if i % 3 == 0 { 1000.0 * third } else { 0.0 };
            for j in (0..9).filter(|&j| !is_held[unknown(triangle, j)] && unknown(triangle, j) <= unknown(triangle, i))
            {
                let energy: f64 = b.iter().flat_map(|b| (0..3).map(move |k| b[k][i] * moments(b, j)[k])).sum();
                entries.push(Triplet::new(unknown(triangle, i), unknown(triangle, j), third * energy));
            }
        }
    }
    let matrix = SparseColMat::try_new_from_triplets(is_held.len(), is_held.len(), &entries).unwrap();
    let motion = matrix.sp_cholesky(faer::Side::Lower).unwrap().solve(&load);

    let (mut sums, mut counts) = (vec![[0.0; 3]; nodes.len()], vec![0.0; nodes.len()]);
    for triangle in triangles {
        for (&node, point) in triangle.iter().zip([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]) {
            let b = curvatures(triangle.map(|node| nodes[node]), point);
            (0..9).for_each(|i| (0..3).for_each(|k| sums[node][k] += moments(&b, i)[k] * motion[unknown(triangle, i)]));
            counts[node] += 1.0;
        }
    }
    [0, 1, 2, 3].map(|field| {
        (0..nodes.len())
            .map(|node| if field == 0 { motion[3 * node] } else { sums[node][field - 1] / counts[node] })
            .collect()
    })
}

fn compare(keys: Value, held: impl Fn([f64; 2]) -> [bool; 3], label: &str) {
    let summary = run(keys, gpu());
    let (nodes, triangles) = mesh_of(&summary);
    let fields = [("deflection", 1e-5), ("moment_x", 1e-3), ("moment_y", 1e-3), ("moment_xy", 1e-3)];
    for (direct, (name, tolerance)) in solve(nodes, &triangles, held).into_iter().zip(fields) {
        let gap = values(&summary, &format!("field.{name}"))
            .iter()
            .zip(&direct)
            .map(|(ours, direct)| (ours - direct).abs())
            .fold(0.0, f64::max);
        let error = gap / direct.iter().map(|value| value.abs()).fold(0.0, f64::max);
        println!("{label}, {} unknowns, {name}: {error:.1e}", 3 * nodes.len());
        assert!(error <= tolerance, "{label}, {name}: {error:e}");
    }
}

#[test]
fn four_holes_as_by_a_direct_solve() {
    let is_edge = |x: f64| x.min(1.0 - x) < 1e-12;
    compare(
        json!({"geometry": four_holes(1.0 / sized(100.0, 295.0) as f64)}),
        |[x, y]| [is_edge(x) || is_edge(y), is_edge(x), is_edge(y)],
        "four holes",
    );
}

#[test]
fn a_fine_cantilever_as_by_a_direct_solve() {
    compare(
        json!({"geometry": square(&[], 1.0 / sized(100.0, 282.0) as f64), "supports": {"left": "clamped"}}),
        |[x, _]| [x < 1e-12; 3],
        "cantilever",
    );
}
