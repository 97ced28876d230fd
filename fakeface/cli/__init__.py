"""The `fakeface` command. Its modules import only the standard library until a command runs."""
