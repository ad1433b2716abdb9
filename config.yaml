# What to change from the scale's own values. docs/settings.md lists every setting.
# One run can override these: `snakemake --config scale=smoke`, or `--configfile FILE`.

scale: quick      # smoke (tests), quick (a first look), standard (the scoreboard), paper (a cluster)
results: results  # output goes to results/SCALE/
gpu: false        # true: training jobs ask for a GPU, and fail if they get none

slurm:  # for `--profile profiles/slurm`
  # account: my_lab
  # partition: cpu
  # gpu_partition: gpu
  # qos: normal
  # max_minutes: 240  # the partition's time limit

modular:
  # seeds: {depth_1: 5, depth_2: 3, depth_3: 1}  # networks of each architecture; only new ones are trained
  # model: {modulus: 97, hidden_width: 512}
  # architectures:
  #   attention_1: {attention_rate: 0.5, learning_rate: 1e-3}
  # zhong_folder: ../pizza/code/save  # Zhong et al.'s checkpoints then join Figures 2, 3 and 8
  # outside_models: [{name: mine, file: activations.pt}]  # see docs/own-models.md
  # own_architectures: [{name: product, source: "product.py:Product"}]

painting:
  # recipe: paper  # paper (as published, hours a painter), pooled (minutes), best (augments the digits)
  # seeds: {joint: 3, phased: 3}
  # phased_depth: 2
  # training:
  #   phase2: {steps: 8000}
  # data: {mnist_folder: /data/mnist}  # any folder of the four IDX files, gzipped or not

sweeps:  # your own studies, as in `snakemake sweep_decay`: see docs/sweeps.md
  # decay:
  #   task: a*b mod 31
  #   recipe: nanda
  #   set: {hidden_width: 128, steps: 5000}
  #   vary: {weight_decay: [0.3, 1], optimiser: [adamw, muon]}  # docs/training.md has every setting
# own_analyses: [spectrum.py]

experiments:  # `snakemake experiments`, outside the default run: see docs/experiments.md
  # seeds: 5
