# conda env create --file envs/cpu.yaml; then, in the activated environment: pip install --no-deps --editable .
name: arithmoscope
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement requirements.lock
