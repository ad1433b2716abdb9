// What an edit does. Each of its parts may be left out:
//   rows, slots  units that lose their whole row of weights (Eq. 5), or its operator's third (Eq. 6)
//   silenced     units of the first layer whose activity is set to 0
//   erased       orthonormal directions along which the trunk vector is set to its mean
//   shift        a vector that is added to the trunk vector

export function editedWeight(weight, { rows = [], slots = [] }) {
  const edited = weight.map((row) => row.slice());
  const third = weight[0].length / 3;
  for (const unit of rows) edited[unit].fill(0);
  for (const unit of slots) edited[unit].fill(0, third, 2 * third);
  return edited;
}

export function gains(units, { silenced = [] }) {
  const gain = new Float32Array(units).fill(1);
  for (const unit of silenced) gain[unit] = 0;
  return gain;
}

export function editedVector(t, mean, { erased = [], shift }) {
  const edited = t.map((x, i) => x + (shift?.[i] ?? 0));
  for (const direction of erased) {
    const along = direction.reduce((sum, x, i) => sum + x * (t[i] - mean[i]), 0);
    direction.forEach((x, i) => (edited[i] -= along * x));
  }
  return edited;
}
