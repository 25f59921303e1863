"""The last stage writes the model file, which appears whole or not at all."""
