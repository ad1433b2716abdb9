# The run behind the pages in this folder. docs/replication.md says how to repeat it.
scale: paper
modular:
  zhong_folder: ../pizza/code/save
  seeds: {depth_1: 10, depth_2: 0, depth_3: 0, one_hot: 3, full_length: 0}
  analysis:
    planted: {draws: 3}
painting:
  # These are the painters in painters/.
  seeds: {joint: 1, phased: 6, ablations: 1, single_factor: 2}
  exclude:
    - ablation_v1/seed_0
    - ablation_v2/seed_0
    - ablation_v3_mse/seed_0
    - ablation_v3_mse_slots/seed_0
    - ablation_v3_mse_slots/seed_1
    - ablation_v3_no_slots/seed_1
  analysis:
    knockout: {subsets: 99, later_subsets: 99}
experiments:
  seeds: 10
