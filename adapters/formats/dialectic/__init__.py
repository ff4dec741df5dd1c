"""Dialectic's debate folders, in and out."""
