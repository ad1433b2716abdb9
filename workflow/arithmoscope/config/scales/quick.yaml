# A first look: the papers' widths and real data, on one seed.
modular:
  seeds: {depth_1: 1, depth_2: 1, depth_3: 0, one_hot: 0, full_length: 0}
  # The stopping rule ends most runs in the first tenth of the authors' length, so the rate starts at its peak.
  training: {schedule: constant, max_epochs: 1000}
  deep_max_epochs: 400
  analysis:
    planted: {draws: 3}
    mmd: {permutations: 1000}
painting:
  recipe: pooled
  seeds: {joint: 1, phased: 1, ablations: 1, single_factor: 0}
  ablation_steps: 400
  analysis:
    grid: {count: 3}
    knockout: {null_samples: 600, subsets: 39, later_subsets: 39}
    formula: {evaluations: 100000}
