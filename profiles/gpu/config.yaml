# snakemake --profile profiles/gpu, on a workstation with one GPU.
# Declaring the resource turns on `gpu: true`. Training jobs then take the GPU in turn, and the rest share the cores.
cores: all
keep-going: true
resources:
  gpu: 1
