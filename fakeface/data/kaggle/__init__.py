"""Image sets from Kaggle: what each holds, how it is fetched, and how it becomes a source."""
