std_msgs/Header header
RememberedObject[] objects
