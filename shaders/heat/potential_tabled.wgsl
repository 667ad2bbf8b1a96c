// Changes in a material with a table. Scattered reads of it would set the pace, so each cell keeps
// the slope of its row, and looks again only when it leaves that row.

var<private> first_levels: Block;
var<private> slopes: Block;

fn first_changes(thread: u32, before: Quads) -> Block {
    // The potential at the start of the row, which close neighbours share, and the rest.
    var bases: Block;
    var rests: Block;
    for (var n = 0u; n < BLOCK; n++) {
        first_levels[n] = quad_levels(before[n]);
        var nodes: Four;
        for (var lane = 0u; lane < 4u; lane++) {
            let row = row_of(first_levels[n][lane], law);
            let own = tables[row.index];
            bases[n][lane] = own.z;
            slopes[n][lane] = own.w;
            nodes[lane] = row.node;
        }
        rests[n] = slopes[n] * quad_excess(before[n], nodes);
    }
    return step_change(thread, rests, step_change(thread, bases, Block()));
}

// What `changes` add to the potentials, when they follow `increments`.
fn potential_rises(increments: Block, changes: Block) -> Block {
    var rises: Block;
    for (var n = 0u; n < BLOCK; n++) {
        let earlier = first_levels[n] + increments[n];
        let later = first_levels[n] + (increments[n] + changes[n]);
        let has_left = (bitcast<vec4u>(earlier) ^ bitcast<vec4u>(later)) >= vec4u(1u << u32(law.table.w));
        rises[n] = slopes[n] * changes[n];
        for (var lane = 0u; lane < 4u; lane++) {
            if has_left[lane] {
                let x = earlier[lane];
                let left = row_of(x, law);
                let entered = row_of(later[lane], law);
                let own = tables[entered.index];
                let lost = slopes[n][lane] * (x - left.node);
                rises[n][lane] = (own.z - tables[left.index].z) - lost + own.w * ((x - entered.node) + changes[n][lane]);
                slopes[n][lane] = own.w;
            }
        }
    }
    return rises;
}
