# Enough seeds for a reading of every modular claim. Its painters are trained by our faster recipe.
modular:
  seeds: {depth_1: 12, depth_2: 6, depth_3: 6, one_hot: 6, full_length: 0, one_optimiser: 10}
  training: {early_stop: false}
  deep_max_epochs: 1000
  analysis:
    planted: {draws: 20}
painting:
  recipe: pooled
  seeds: {joint: 3, phased: 5, ablations: 3, single_factor: 3}
  analysis:
    knockout: {null_samples: 800, later_subsets: 99}
    formula: {evaluations: 300000}
