"""`scout bench`: how long each feature takes, through the library, the command line and ROS."""
