"""What maps Jobs onto workers: local processes, or a Dask cluster."""
