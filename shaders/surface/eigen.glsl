// The eigenvectors of a symmetric matrix, by Jacobi's rotations.

struct Eigen {
    vec3 values;
    mat3 vectors; // its columns
};

// `products` are the entries xy, yz and zx.
Eigen eigen_of(vec3 diagonal, vec3 products) {
    const int SWEEPS = 4;
    mat3 vectors = mat3(1);
    // A turn clears xy, and then renames the axes.
    for (int turn = 0; turn < 3 * SWEEPS; turn++) {
        float gap = diagonal.y - diagonal.x, twice = 2.0 * products.x;
        float t = (gap < 0.0 ? -twice : twice) / (abs(gap) + length(vec2(gap, twice)) + 1e-12);
        float c = inversesqrt(1.0 + t * t), s = t * c;
        diagonal = vec3(diagonal.y + t * products.x, diagonal.z, diagonal.x - t * products.x);
        products = vec3(s * products.z + c * products.y, c * products.z - s * products.y, 0);
        vectors = mat3(s * vectors[0] + c * vectors[1], vectors[2],
                       c * vectors[0] - s * vectors[1]);
    }
    return Eigen(diagonal, vectors);
}
