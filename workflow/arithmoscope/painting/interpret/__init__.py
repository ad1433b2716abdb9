"""Instruments and interventions on a trained painter."""
