# For tests: every rule runs, on networks too small and too briefly trained to show anything.
modular:
  seeds: {depth_1: 1, depth_2: 1, depth_3: 0, one_hot: 0, full_length: 0}
  model: {modulus: 11, embedding_width: 16, hidden_width: 48, heads: 2}
  training: {batch_size: 16, schedule: constant, max_epochs: 100}
  deep_max_epochs: 100
  architectures:
    mlp_add: {learning_rate: 1.0e-2, l2_penalty: 1.0e-3}
    mlp_concat: {learning_rate: 1.0e-2, l2_penalty: 1.0e-3}
    attention_0: {learning_rate: 1.0e-2, l2_penalty: 1.0e-3}
    attention_1: {learning_rate: 1.0e-2, l2_penalty: 1.0e-3}
  analysis:
    homology: {neighbours: 30}
    planted: {draws: 1}
    bottleneck: {pairs: 2}
    mmd: {points: 100, permutations: 20, resamples: 20}
painting:
  recipe: pooled
  seeds: {joint: 1, phased: 1, ablations: 1, single_factor: 0}
  data: {max_digits: 300, validation_digits: 100, glyphs_per_operator: 60}
  model: {encoder_channels: 4, embedding: 8, operator_embedding: 4, trunk_width: 32, decoder_channels: 2}
  training:
    joint: &brief {steps: 60, triples: 64, painted: 4, checks: 4, validation_triples: 32}
    phase1: *brief
    phase2: *brief
    phase3: *brief
  analysis:
    performance: {samples: 300}
    grid: {count: 2}
    tag: {digits: 15}
    knockout: {samples: 200, null_samples: 100, subsets: 19, later_subsets: 19}
    steering: {steps: 2, multiples: 2}
    shuffle: {tests: 19, bias: 3}
    formula: {units: 1, evaluations: 2000}
    proposition: {units: 100}
experiments:
  seeds: 1
  paper_recipe_steps: 2
  pooled_recipe_seeds: {joint: 1, phased: 0, ablations: 0, single_factor: 0}
  pooled_recipe_steps: 2
  two_digit_effort: 1
  attention_rates: []
  composite_modulus: 12
  max_epochs: 100
  check_every: 50
  true_clock: {seeds: 1, rates: [], widths: [], steps: 2, zhong_seeds: 0, initialisations: [lecun]}
  beyond_addition: {seeds: 1, tasks: [dihedral], steps: 2}
  early_warning: {seeds: 1, steps: 1600}
  analysis:
    circuit: {samples: 200, null_samples: 100, subsets: 19}
    recall: {samples: 100}
    cause: {subsets: 19, angles: 3}
