# For a cluster: the papers' own recipes and counts.
modular:
  seeds: {full_length: 0}
  training: {early_stop: false}
painting:
  data: {glyphs_per_operator: 15000}
experiments: {seeds: 10}
