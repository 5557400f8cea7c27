# A Hello Robot Stretch, with the names in stretch_ros2's source. Not yet tried on one.
# Start its driver and head camera, stow the arm, and pan the head straight ahead:
#   ros2 launch stretch_core stretch_driver.launch.py mode:=navigation broadcast_odom_tf:=True
#   ros2 launch stretch_core d435i_high_resolution.launch.py
camera:
  topic: /camera/color/image_raw  # it is mounted on its side, which TF says and SCOUT undoes
  info_topic: /camera/color/camera_info
pose:
  odom_frame: odom
  base_frame: base_link
base:
  topic: /stretch/cmd_vel  # the driver stops the base after 0.5 s with no command
  radius_m: 0.25
  max_speed_m_s: 0.15
  max_accel_m_s2: 0.12
  max_turn_rad_s: 0.5
  max_turn_accel_rad_s2: 0.6
head:
  joint: joint_head_tilt
  action: /stretch_controller/follow_joint_trajectory
  positive_is_down: false
  max_tilt_rad: 1.31
arm:
  action: ""  # asks a person; name your driver's Interact action here
safety:
  clear_radius_m: 0.5
