# What each scale changes in AnalysisSettings.
smoke:
  planted: {draws: 1}
  bottleneck: {pairs: 2}
  mmd: {points: 100, permutations: 20, resamples: 20}
quick:
  planted: {draws: 3}
  mmd: {permutations: 1000}
standard:
  planted: {draws: 20}
paper: {}
