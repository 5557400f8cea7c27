# A pose on the floor, in the map frame.
float64 x
float64 y
float64 yaw_rad
