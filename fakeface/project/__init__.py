"""Makes a user's own pipeline from the installed package, and finds it again."""
