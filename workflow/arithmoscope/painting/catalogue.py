"""Everything that the painting study makes from its networks."""

from arithmoscope.pipeline.catalogue import Catalogue

CATALOGUE = Catalogue(analyses=[], summaries=[], figures=[], tables=[], claims=[])
