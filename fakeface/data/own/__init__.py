"""A folder of the user's own photos or videos, made into a source."""
