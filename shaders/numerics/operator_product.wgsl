// An operator whose product with z an earlier kernel has made.

@group(0) @binding(5) var<storage, read> product: array<Real>;

fn apply(row: u32) -> Real {
    return product[row];
}
