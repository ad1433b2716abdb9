# What each scale changes in AnalysisSettings.
smoke: {}
quick: {}
standard: {}
paper: {}
