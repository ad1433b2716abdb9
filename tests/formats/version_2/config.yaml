# The config with which release 0.2.0 made the results beside it.
scale: smoke
modular:
  seeds: {depth_1: 1, depth_2: 0}
  model: {modulus: 7, embedding_width: 4, hidden_width: 8}
  training: {early_stop: false, stop_accuracy: 0, stop_purity: 0}
  exclude: [mlp_concat_depth1/seed_0, attention_0_depth1/seed_0]
painting:
  seeds: {joint: 0, phased: 1, ablations: 0}
  data: {max_digits: 20, validation_digits: 20, glyphs_per_operator: 2}
  model: {encoder_channels: 1, embedding: 4, trunk_width: 4}
sweeps:
  table:
    task: answers.csv
    seeds: 1
    set: {embedding_width: 4, hidden_width: 8, steps: 50, batch_size: 10}
    vary: {recipe: [nanda, chughtai]}
