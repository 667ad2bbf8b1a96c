// Jacobi-CG in two kernels an iteration, on the upper diagonals of a symmetric matrix, as wgphys does it.
// `sums` has r.z and p.q for each iteration, and starts as zeros but for the first r.z.

constexpr int DIAGONALS = 15;

__device__ void add_block(float term, float* sum) {
    __shared__ float warps[32];
    for (int lanes = 16; lanes; lanes /= 2) term += __shfl_down_sync(~0u, term, lanes);
    if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = term;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    term = threadIdx.x < blockDim.x / 32 ? warps[threadIdx.x] : 0;
    for (int lanes = 16; lanes; lanes /= 2) term += __shfl_down_sync(~0u, term, lanes);
    if (threadIdx.x == 0) atomicAdd(sum, term);
}

// p = z + beta p, and so q = A z + beta q.
extern "C" __global__ void direct(
    const float* __restrict__ matrix, const float* __restrict__ z, float* p, float* q, float2* sums,
    int rows, int width, int iteration
) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float beta = iteration ? sums[iteration].x / sums[iteration - 1].x : 0, term = 0;
    if (row < rows) {
        float product = matrix[row] * z[row];
        #pragma unroll
        for (int diagonal = 1; diagonal < DIAGONALS; diagonal++) {
            int offset = diagonal < 6 ? diagonal : width + diagonal - 10, left = max(row - offset, 0);
            product += matrix[diagonal * rows + row] * z[min(row + offset, rows - 1)];
            product += matrix[diagonal * rows + left] * z[left] * (row >= offset);
        }
        float direction = z[row] + beta * p[row], image = product + beta * q[row];
        p[row] = direction, q[row] = image, term = direction * image;
    }
    add_block(term, &sums[iteration].y);
}

extern "C" __global__ void descend(
    const float* __restrict__ matrix, const float* __restrict__ p, const float* __restrict__ q,
    float* __restrict__ x, float* __restrict__ r, float* __restrict__ z, float2* sums, int rows, int iteration
) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float alpha = sums[iteration].x / sums[iteration].y, term = 0;
    if (row < rows) {
        float residual = r[row] - alpha * q[row], preconditioned = residual / matrix[row];
        x[row] += alpha * p[row], r[row] = residual, z[row] = preconditioned;
        term = residual * preconditioned;
    }
    add_block(term, &sums[iteration + 1].x);
}
