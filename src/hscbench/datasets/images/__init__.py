"""How files become pixels: `reader` is the one way in."""
