"""Background work: job rows, the Celery application, and what admins see of both."""
