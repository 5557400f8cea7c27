# A plain base with odometry, a USB camera on a mast, and no arm. Copy this file and measure yours.
camera:
  device: /dev/video0
  calibration: calibrations/usb_camera.yaml
  mount:
    z_m: 1.2
    x_m: 0.0
    tilt_rad: 0.7
pose:
  odometry_topic: /odom
base:
  topic: /cmd_vel  # the base must stop by itself when commands stop coming
  stamped: false
safety:
  clear_radius_m: 0.75  # this camera sees the floor from 0.52 m on
