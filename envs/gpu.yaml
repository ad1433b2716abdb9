# As cpu.yaml, with JAX's CUDA 12 build, which brings its own CUDA libraries and needs only NVIDIA's driver.
name: arithmoscope-gpu
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement requirements.lock
      - jax[cuda12]
