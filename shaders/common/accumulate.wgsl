// Exact 64-bit sums, with the busiest bins gathered in workgroup memory first, where atomics are
// hundreds of times faster. Needs wide_*.wgsl.
//
// Bins below HOT_BINS have HOT_COPIES there, so that neighbouring threads do not collide; bins
// below LOCAL_BINS have one; the rest go straight to `sums`.

const HOT_SLOTS = HOT_BINS * HOT_COPIES;
const LOCAL_SLOTS = HOT_SLOTS + LOCAL_BINS - HOT_BINS;

var<workgroup> local_low: array<atomic<u32>, LOCAL_SLOTS>;
var<workgroup> local_high: array<atomic<u32>, LOCAL_SLOTS>;
var<private> hot_copy: u32;

// 0 <= amount < 2^64 as an integer. It is rounded up with the probability of its fraction, given
// `dither` uniform in [0, 1), so that small amounts do not vanish.
fn to_wide(amount: f32, dither: f32) -> vec2u {
    let high = floor(amount * 0x1p-32f);
    let low = amount - high * 0x1p32f;
    let whole = floor(low);
    return vec2u(u32(whole) + u32(dither < low - whole), u32(high));
}

// Every thread of the workgroup calls this first.
fn begin_sums(thread: u32) {
    hot_copy = thread % HOT_COPIES;
    for (var slot = thread; slot < LOCAL_SLOTS; slot += WORKGROUP_SIZE) {
        atomicStore(&local_low[slot], 0u);
        atomicStore(&local_high[slot], 0u);
    }
    workgroupBarrier();
}

fn add_to_slot(slot: u32, value: vec2u) {
    let high = value.y + carry(atomicAdd(&local_low[slot], value.x), value.x);
    if high != 0u {
        atomicAdd(&local_high[slot], high);
    }
}

fn accumulate_hot(bin: u32, value: vec2u) {
    add_to_slot(bin * HOT_COPIES + hot_copy, value);
}

fn accumulate(bin: u32, value: vec2u) {
    if bin < LOCAL_BINS {
        add_to_slot(select(HOT_SLOTS - HOT_BINS + bin, bin * HOT_COPIES + hot_copy, bin < HOT_BINS), value);
    } else {
        add_to_sum(bin, value);
    }
}

// Every thread of the workgroup calls this last.
fn end_sums(thread: u32) {
    workgroupBarrier();
    for (var bin = thread; bin < LOCAL_BINS; bin += WORKGROUP_SIZE) {
        let hot = bin < HOT_BINS;
        let first = select(HOT_SLOTS - HOT_BINS + bin, bin * HOT_COPIES, hot);
        var total = vec2u();
        for (var slot = first; slot < first + select(1u, HOT_COPIES, hot); slot++) {
            let low = atomicLoad(&local_low[slot]);
            total += vec2u(low, atomicLoad(&local_high[slot]) + carry(total.x, low));
        }
        if any(total != vec2u()) {
            add_to_sum(bin, total);
        }
    }
}
