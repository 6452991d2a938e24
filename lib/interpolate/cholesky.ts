// A lower triangle is packed by rows. On a factor's diagonal are the reciprocals, so that solving never divides.
// A frame needs some 100,000 small factorisations, so nothing here allocates.

/** The numbers in a triangle's first rows, which is also where the next row starts. */
export function triangle(rows: number): number {
  return (rows * (rows + 1)) >> 1;
}

/**
 * Replaces a positive definite matrix of `size` rows by its Cholesky factor L. The two rows after it, of `size`
 * numbers each and packed as if the triangle went on, are right-hand sides b, and become L⁻¹b.
 */
export function factorise(matrix: Float64Array, size: number): void {
  // Column by column, two rows at a time: their sums do not wait for each other, and they share the pivot row's loads.
  for (let column = 0, pivot = 0; column < size; pivot += ++column) {
    let square = matrix[pivot + column];
    for (let i = pivot; i < pivot + column; i++) square -= matrix[i] * matrix[i];
    const reciprocal = (matrix[pivot + column] = 1 / Math.sqrt(square));
    for (let row = column + 1, upper = pivot + row; row < size + 2; upper += 2 * row + 3, row += 2) {
      const lower = row === size + 1 ? upper : upper + row + 1;
      let a = matrix[upper + column];
      let b = matrix[lower + column];
      for (let i = 0; i < column; i++) {
        const shared = matrix[pivot + i];
        a -= shared * matrix[upper + i];
        b -= shared * matrix[lower + i];
      }
      matrix[upper + column] = a * reciprocal;
      matrix[lower + column] = b * reciprocal;
    }
  }
}

/** Replaces b by L⁻¹b. */
export function solve(factor: Float64Array, size: number, vector: Float64Array): void {
  let row = 0;
  let upper = 0;
  for (; row + 1 < size; upper += 2 * row + 3, row += 2) {
    const lower = upper + row + 1;
    let a = vector[row];
    let b = vector[row + 1];
    for (let i = 0; i < row; i++) {
      const shared = vector[i];
      a -= shared * factor[upper + i];
      b -= shared * factor[lower + i];
    }
    vector[row] = a *= factor[upper + row];
    vector[row + 1] = (b - a * factor[lower + row]) * factor[lower + row + 1];
  }
  if (row === size) return;
  let last = vector[row];
  for (let i = 0; i < row; i++) last -= vector[i] * factor[upper + i];
  vector[row] = last * factor[upper + row];
}
