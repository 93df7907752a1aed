"""BERT models as small folders of trained weights: fetching the base, training, compiling and running."""
