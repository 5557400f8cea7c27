# One instance in a frame.
string category
sensor_msgs/Image mask        # mono8, 255 on the instance
geometry_msgs/Point position  # in the map frame
float64 score
float64 reach                 # the probability that it is close enough to act on
