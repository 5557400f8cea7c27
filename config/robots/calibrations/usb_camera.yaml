# An ideal 640x480 camera of 69°, to show the format. Replace it with what this writes for yours:
#   ros2 run camera_calibration cameracalibrator
image_width: 640
image_height: 480
camera_matrix:
  rows: 3
  cols: 3
  data: [465.6, 0, 319.5, 0, 465.6, 239.5, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [0, 0, 0, 0, 0]
