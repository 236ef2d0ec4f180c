"""Pretrained networks as features. Their libraries are imported on first use only."""
