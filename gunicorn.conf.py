"""Read by `gunicorn app:server` from this folder. WEB_CONCURRENCY sets the number of workers."""

# With threads, a long upload neither blocks other users nor trips the worker's timeout.
worker_class = "gthread"
threads = 32  # Uploads may take 24 of them; see components/server/upload.py.

# It would be made in the home folder, where two servers of one account would share it.
control_socket_disable = True
