//! The front in two dimensions, by marching squares between the centres of cells.

use glam::DVec2;

use crate::numerics::grid::Grid;

/// The segments along which `conversion` is at the `mark`, among the cells that `have_fuel`.
pub(super) fn of(grid: &Grid, conversion: &[f64], mark: f64, have_fuel: impl Fn(usize) -> bool) -> Vec<[[f64; 2]; 2]> {
    let (along, mut segments) = (grid.strides[0], Vec::new());
    let centre = |cell: usize| DVec2::new(grid.lines[0].centre(cell / along), grid.lines[1].centre(cell % along));
    let crossing = |a: usize, b: usize| {
        let share = (conversion[a] - mark) / (conversion[a] - conversion[b]);
        ((conversion[a] < mark) != (conversion[b] < mark)).then(|| centre(a).lerp(centre(b), share).into())
    };
    for first in (0..grid.cells - along).filter(|first| first % along + 1 < along) {
        let corners = [first, first + along, first + along + 1, first + 1];
        let points: Vec<[f64; 2]> =
            (0..4).filter_map(|side| crossing(corners[side], corners[(side + 1) % 4])).collect();
        if corners.into_iter().all(&have_fuel) {
            segments.extend(points.as_chunks().0);
        }
    }
    segments
}
