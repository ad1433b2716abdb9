# The painters in this folder, and no others. README.md says how to use it.
scale: paper
painting:
  seeds: {joint: 1, phased: 6, ablations: 1, single_factor: 2}
  exclude:
    - ablation_v1/seed_0
    - ablation_v2/seed_0
    - ablation_v3_mse/seed_0
    - ablation_v3_mse_slots/seed_0
    - ablation_v3_mse_slots/seed_1
    - ablation_v3_no_slots/seed_1
