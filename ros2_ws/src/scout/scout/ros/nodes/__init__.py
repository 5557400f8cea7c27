"""One module a node. Each has `run(link)`, which `scout.ros.main` calls."""
