"""What σ does to spectral clustering."""
