# One frame's features, pooled for the short-term planner: a row for each category.
std_msgs/Header header
uint32 categories
uint32 channels
float32[] data
