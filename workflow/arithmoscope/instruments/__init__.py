"""From a recording to labelled datasets. The pipeline and `inspect` both measure through these."""
