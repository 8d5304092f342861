"""Follow one object through dark, blurred or shaken drone video."""
