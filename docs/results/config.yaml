# The run behind the pages in this folder. docs/verdicts.md says how to repeat it.
scale: paper
modular:
  zhong_folder: ../pizza/code/save
  seeds: {depth_1: 20, depth_2: 3, depth_3: 1, one_hot: 3, full_length: 3}
  full_length_epochs: 3500
  training: {max_epochs: 1000}
  deep_max_epochs: 400
  analysis:
    planted: {draws: 3}
painting:
  # Of the ablations, only the joint painter and its twin without the slot heads have the paper's recipe.
  seeds: {joint: 1, phased: 6, ablations: 1, single_factor: 1}
  exclude:
    - ablation_v1/seed_0
    - ablation_v2/seed_0
    - ablation_v3_mse/seed_0
    - ablation_v3_mse_slots/seed_0
    - ablation_v3_one_layer/seed_0
  analysis:
    knockout: {subsets: 99, later_subsets: 99}
experiments:
  # The three on small networks were trained with `modular.block: 10`, except the arm by Zhong's recipe.
  seeds: 6
  pooled_recipe_seeds: {joint: 3, phased: 3, ablations: 3, single_factor: 3}
