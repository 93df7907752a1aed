"""GenTMS as numeric code, free of Django."""
