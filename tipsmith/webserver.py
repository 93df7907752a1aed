"""Gunicorn's configuration."""

# Threads share one search index and one query encoder, which more processes would each have to load.
worker_class = "gthread"
threads = 8
graceful_timeout = 3
loglevel = "warning"
control_socket_disable = True
