"""Patch sampling, HOG, histograms, flow and camera motion: arrays in, arrays out."""
