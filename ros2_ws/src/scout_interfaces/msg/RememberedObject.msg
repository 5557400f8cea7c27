# Sightings of one category at one place.
int64 id
string category
geometry_msgs/Point position
float64 radius_m
float64 score  # the belief, from 0 to 1, that it is real
