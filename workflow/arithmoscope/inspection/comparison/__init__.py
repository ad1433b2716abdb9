"""Models, runs or groups of seeds side by side: do they use the same algorithm?"""
