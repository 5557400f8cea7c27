# The mock robot of `scout up --world mock-robot`. Its names are relative to SCOUT's namespace.
camera:
  topic: robot/camera/image_raw/compressed
  compressed: true
  info_topic: robot/camera/camera_info
pose:
  tf_topic: robot/tf
  tf_static_topic: robot/tf_static
base:
  topic: robot/cmd_vel
  rate_hz: 10
  max_speed_m_s: 0.4
  max_accel_m_s2: 0.8
  max_turn_rad_s: 1.5
  max_turn_accel_rad_s2: 3.0
head:
  joint: head_tilt
  topic: robot/head/joint_trajectory
arm:
  action: robot/arm/interact
safety:
  clear_radius_m: 0.2  # it may start next to furniture, and its head can see its feet
  camera_timeout_s: 1.0
  patience_s: 10.0
  max_attempts: 1000  # as in ALFRED
