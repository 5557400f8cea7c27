# How the robot judges an attempt, and where its camera is afterwards.
uint8 DONE=0
uint8 FAILED=1
uint8 EPISODE_OVER=2  # the world takes no more actions
# With each of the following, only the message is set.
uint8 NOT_READY=3     # there is no room yet, or the simulator has crashed
uint8 INVALID_GOAL=4  # nothing was attempted
uint8 CANCELLED=5
uint8 PREEMPTED=6     # by a newer goal
uint8 SHUT_DOWN=7     # the node was stopped or deactivated
uint8 DISARMED=8
uint8 STALE_CAMERA=9
uint8 STALE_POSE=10
uint8 STALE_MAP=11
uint8 NODE_LOST=12
uint8 ARM_FAILED=13   # the arm's driver is absent, or didn't answer in time
uint8 status
string message

builtin_interfaces/Time stamp  # of the frame taken after the attempt
PlanarPose pose
float64 tilt_rad               # positive looks down
float64 camera_height_m
bool fixed_camera              # it can't tilt
