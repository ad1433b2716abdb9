# `arithmoscope run` uses this unless it is given a profile or an executor.
cores: all
keep-going: true  # one job's failure does not stop the others
