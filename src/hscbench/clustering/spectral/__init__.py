"""The spectral methods of the source texts, and scikit-learn's."""
