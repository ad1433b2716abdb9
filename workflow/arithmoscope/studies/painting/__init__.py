"""The painting study: its painters, analyses, figures, tables and claims."""
