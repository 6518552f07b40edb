"""Parquet files and their manifests."""
