"""Code and SQL to start from, written from a class or an ER diagram by templates."""
