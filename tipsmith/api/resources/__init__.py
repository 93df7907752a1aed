"""One module for each part of the API: its JSON shapes, then its views."""
