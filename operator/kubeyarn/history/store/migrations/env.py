"""Alembic runs this, with the connection that database.py has opened."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
