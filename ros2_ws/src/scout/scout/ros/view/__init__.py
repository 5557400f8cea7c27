"""What RViz shows, as stock markers."""
