"""Nodes, clients and message conversions: the only importer of rclpy."""
