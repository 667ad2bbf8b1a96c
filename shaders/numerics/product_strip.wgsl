// A strip of a matrix times z. The operator gives `apply(i)` for the entries within the strip, and
// binds from 5 on. Twin: src/numerics/cg/strips.rs.

@group(0) @binding(0) var<storage, read> z: array<Real>;
@group(0) @binding(1) var<storage, read> rim: array<Real>;
@group(0) @binding(2) var<storage, read_write> image: array<Real>;
// The number of the border's rows; each one's place in the strip; where its entries start, and the
// last ends; and each entry's place in the rim.
@group(0) @binding(3) var<storage, read> links: array<u32>;
@group(0) @binding(4) var<storage, read> couplings: array<Real>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn multiply_interior(id: Invocation) {
    let row = item_index(id);
    if row < arrayLength(&image) {
        image[row] = apply(row);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn add_couplings(id: Invocation) {
    let row = item_index(id);
    let rows = links[0];
    if row >= rows {
        return;
    }
    var sum = Real(0);
    for (var entry = links[1u + rows + row]; entry < links[2u + rows + row]; entry++) {
        sum += couplings[entry] * rim[links[2u + 2u * rows + entry]];
    }
    image[links[1u + row]] += sum;
}
