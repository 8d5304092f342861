"""`tapetum bench`: how long each tracker and enhancer takes on this machine, and where the time goes."""
