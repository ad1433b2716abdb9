"""The modular study: its networks, analyses, figures, tables and claims."""
