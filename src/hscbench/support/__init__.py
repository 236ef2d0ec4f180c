"""What every stage uses: files, threads, kernels, limits and users' code."""
