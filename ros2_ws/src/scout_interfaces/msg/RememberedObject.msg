# One object, in the map frame. It keeps its id when it is moved.
int64 id
string category
geometry_msgs/Point position  # the middle of what has shown
float64 radius_m              # of what shows in a frame
float64 score                 # the belief, from 0 to 1, that it is real and of this category
geometry_msgs/Point box_low   # the corners of the whole object's box
geometry_msgs/Point box_high
string[] alternatives         # what else it may be
float64[] alternative_scores
float64[] parts               # x, y and z of a few places on a piece of furniture
