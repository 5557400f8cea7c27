# A pose that would show a part of the room from close by for the first time.
PlanarPose pose
float64 cost     # of getting there, in steps
float64[] cells  # how many of each category it would show
float64 unseen   # and how many that no frame has shown yet
