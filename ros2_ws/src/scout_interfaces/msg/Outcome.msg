# How the robot judges an attempt, and where its camera is afterwards.
uint8 DONE=0
uint8 FAILED=1
uint8 EPISODE_OVER=2  # the world takes no more actions
uint8 NOT_READY=3     # there is no room yet, or the simulator has crashed; the other fields are unset
uint8 INVALID_GOAL=4  # nothing was attempted; the other fields are unset
uint8 status
string message        # why, for NOT_READY and INVALID_GOAL

builtin_interfaces/Time stamp  # of the frame taken after the attempt
PlanarPose pose
float64 tilt_rad               # positive looks down
float64 camera_height_m
