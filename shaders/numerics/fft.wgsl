// Fourier transforms of FFT_LINES lines a workgroup, each of FFT_LENGTH, by Stockham's scheme in
// radix 8. A thread holds the elements slot + i FFT_SLOTS of its line, both before and after, so
// that a caller can load, weight, transform, filter and transform back without leaving registers.
// The including shader binds `roots`. Needs elementary.wgsl. Host side: src/numerics/fft.rs.

const FFT_SLOTS = FFT_LENGTH / 8u;
const FFT_LINES = WORKGROUP_SIZE / FFT_SLOTS;

alias Eight = array<vec2f, 8>;

var<workgroup> fft_exchange: array<vec2f, 8u * WORKGROUP_SIZE>;

// Neighbouring threads hold what neighbours in memory: elements if FFT_CONTIGUOUS, else lines.
fn fft_line(thread: u32) -> u32 {
    return select(thread % FFT_LINES, thread / FFT_SLOTS, FFT_CONTIGUOUS);
}

fn fft_slot(thread: u32) -> u32 {
    return select(thread / FFT_LINES, thread % FFT_SLOTS, FFT_CONTIGUOUS);
}

// exp(-2 pi i quarters / (4 FFT_LENGTH))
fn fft_root(quarters: u32) -> vec2f {
    return roots[quarters];
}

fn exchange_index(thread: u32, element: u32) -> u32 {
    if FFT_CONTIGUOUS {
        // The XOR spreads strides of eight over the banks.
        let index = fft_line(thread) * FFT_LENGTH + element;
        return index ^ ((index >> 4u) & 7u);
    }
    return element * FFT_LINES + fft_line(thread);
}

fn times_minus_i(a: vec2f) -> vec2f {
    return vec2f(a.y, -a.x);
}

fn dft4(a: vec2f, b: vec2f, c: vec2f, d: vec2f) -> array<vec2f, 4> {
    let odd = times_minus_i(b - d);
    return array((a + c) + (b + d), (a - c) + odd, (a + c) - (b + d), (a - c) - odd);
}

fn dft8(v: Eight) -> Eight {
    let even = dft4(v[0], v[2], v[4], v[6]);
    let odd = dft4(v[1], v[3], v[5], v[7]);
    let a = sqrt(0.5) * (odd[1] + times_minus_i(odd[1]));
    let b = times_minus_i(odd[2]);
    let c = sqrt(0.5) * (times_minus_i(odd[3]) - odd[3]);
    return Eight(
        even[0] + odd[0], even[1] + a, even[2] + b, even[3] + c,
        even[0] - odd[0], even[1] - a, even[2] - b, even[3] - c,
    );
}

// Joins transforms of length `span` into ones eight times as long.
fn radix_8(thread: u32, values: Eight, span: u32) -> Eight {
    let slot = fft_slot(thread);
    let k = slot & (span - 1u);
    var v = values;
    if span > 1u {
        for (var i = 1u; i < 8u; i++) {
            v[i] = complex_product(v[i], fft_root(i * k * (FFT_LENGTH / (2u * span))));
        }
    }
    v = dft8(v);
    if 8u * span < FFT_LENGTH {
        workgroupBarrier();
        for (var i = 0u; i < 8u; i++) {
            fft_exchange[exchange_index(thread, 8u * (slot - k) + k + i * span)] = v[i];
        }
        workgroupBarrier();
        for (var i = 0u; i < 8u; i++) {
            v[i] = fft_exchange[exchange_index(thread, slot + i * FFT_SLOTS)];
        }
    }
    return v;
}

// X[k] = sum of x[j] exp(-2 pi i j k / FFT_LENGTH). Every thread of the workgroup calls this.
fn fft(thread: u32, values: Eight) -> Eight {
    var v = radix_8(thread, values, 1u);
    if FFT_LENGTH >= 64u {
        v = radix_8(thread, v, 8u);
    }
    if FFT_LENGTH >= 512u {
        v = radix_8(thread, v, 64u);
    }
    const LAST_RADIX = 1u << (firstTrailingBit(FFT_LENGTH) % 3u);
    if LAST_RADIX == 2u {
        for (var i = 0u; i < 4u; i++) {
            let odd = complex_product(v[i + 4u], fft_root(4u * (fft_slot(thread) + i * FFT_SLOTS)));
            v[i + 4u] = v[i] - odd;
            v[i] += odd;
        }
    } else if LAST_RADIX == 4u {
        for (var i = 0u; i < 2u; i++) {
            let k = 4u * (fft_slot(thread) + i * FFT_SLOTS);
            let joined = dft4(
                v[i],
                complex_product(v[i + 2u], fft_root(k)),
                complex_product(v[i + 4u], fft_root(2u * k)),
                complex_product(v[i + 6u], fft_root(3u * k)),
            );
            v[i] = joined[0];
            v[i + 2u] = joined[1];
            v[i + 4u] = joined[2];
            v[i + 6u] = joined[3];
        }
    }
    return v;
}

fn swapped(v: Eight) -> Eight {
    return Eight(v[0].yx, v[1].yx, v[2].yx, v[3].yx, v[4].yx, v[5].yx, v[6].yx, v[7].yx);
}

// The inverse, times FFT_LENGTH.
fn inverse_fft(thread: u32, values: Eight) -> Eight {
    return swapped(fft(thread, swapped(values)));
}
