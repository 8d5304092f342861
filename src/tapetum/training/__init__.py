"""Networks, losses, data and export. Everything here needs the `train` extra."""
