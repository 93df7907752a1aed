"""The HTTP API under /api/v1/. `urls` lists every endpoint; `resources` holds their views and JSON shapes."""
