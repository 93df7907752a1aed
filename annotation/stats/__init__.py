"""Agreement measures, in numpy and free of Django."""
