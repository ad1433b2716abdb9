# What each scale changes in AnalysisSettings.
smoke:
  performance: {samples: 300}
  grid: {count: 2}
  tag: {digits: 15}
  knockout: {samples: 200, null_samples: 100, subsets: 19, later_subsets: 19}
  steering: {steps: 2, multiples: 2}
  shuffle: {tests: 19, bias: 3}
  formula: {units: 1, evaluations: 2000}
  proposition: {units: 100}
quick:
  grid: {count: 3}
  knockout: {null_samples: 600, subsets: 39, later_subsets: 39}
  formula: {evaluations: 100000}
standard:
  knockout: {null_samples: 800, later_subsets: 99}
  formula: {evaluations: 300000}
paper: {}
