"""Frame collection, labels, losses and training loops."""
