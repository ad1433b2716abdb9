"""Settings of the painting study's instruments."""

from dataclasses import dataclass

from arithmoscope.schema import Section


@dataclass(frozen=True)
class AnalysisSettings(Section):
    """One section for each group of settings. A function asks for `NAME` by a parameter `NAME_settings`."""
