// The conductance matrix of a steady problem, for numerics/cg. It takes differences first, so that
// f32 keeps a weak sink beside strong links. Twin: src/solvers/heat/network.rs.

// Each unknown's conductance to its sink, and then to the unknown that lies each of STRIDES ahead.
@group(0) @binding(5) var<storage, read> conductances: array<Real>;

const STRIDES = vec4u(STRIDE_0, STRIDE_1, STRIDE_2, STRIDE_3);

fn apply(row: u32) -> Real {
    let count = arrayLength(&z);
    var sum = conductances[row] * z[row];
    for (var link = 0u; link < LINKS; link++) {
        let first = (link + 1u) * count;
        let behind = select(row, row - STRIDES[link], row >= STRIDES[link]);
        sum += conductances[first + row] * (z[row] - z[min(row + STRIDES[link], count - 1u)]);
        sum += conductances[first + behind] * (z[row] - z[behind]);
    }
    return sum;
}
