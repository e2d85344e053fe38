"""Random, well-defined compute shaders that know their own results."""
