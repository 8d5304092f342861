"""Training SCT, from Ye et al., "Tracker Meets Night: A Transformer Enhancer for UAV Tracking" (2022)."""
