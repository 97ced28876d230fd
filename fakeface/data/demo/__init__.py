"""Generated faces and forgeries, so that the pipeline runs with no download."""
