// Euler steps fused in one dispatch, on two axes. A workgroup marches a window of cells. Each step spoils
// one more ring of it, so the tile that it owns lies FUSED_STEPS inside. Host side: src/solvers/heat/gpu/tiles.rs.

struct Tile {
    // Row and column.
    first: vec2u,
    counts: vec2u,
    // If its window has only one.
    material: u32,
    padding: u32,
}

@group(0) @binding(7) var<storage, read> tiles: array<Tile>;

fn own_tile(id: Invocation) -> Tile {
    // Every other dispatch goes backwards, and so begins with what is still in the cache.
    let last = arrayLength(&tiles) - 1u;
    let number = min(group_index(id), last);
    var tile = tiles[select(number, last - number, u32(stage[1].y) / FUSED_STEPS % 2u == 1u)];
    tile.counts *= u32(group_index(id) <= last);
    return tile;
}

// Places before the grid wrap round to large numbers.
fn is_owned(tile: Tile, place: vec2u) -> bool {
    return all(place - tile.first < tile.counts);
}
