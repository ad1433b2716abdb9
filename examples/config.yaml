# Seed 6 of this sweep is clock.safetensors.
sweeps:
  clock:
    task: a+b mod 23
    recipe: zhong
    seeds: 7
    set:
      embedding_width: 48
      hidden_width: 128
      equals_token: true
      initialisation: pytorch_linear
      learning_rate: 3e-3
      train_fraction: 0.75
      steps: 2400
      check_every: 400
      keep_weights: false
