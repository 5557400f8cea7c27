"""Recording rosbag2 bags, and building the map from them."""
