# For a cluster: the papers' own recipes and counts, which are the settings' defaults.
painting:
  data: {glyphs_per_operator: 15000}
experiments: {seeds: 10}
