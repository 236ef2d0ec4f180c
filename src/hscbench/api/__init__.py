"""The workflow's stages, joined up for a script or a notebook."""
