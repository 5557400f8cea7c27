# The `compact` preset. It reproduces models/perception.safetensors: see docs/training.md.
seed: 1
network:
  backbone: resnet18.tv_in1k
  image_size: 288
  outlines: true
  floor_prior: true
collect:
  held_out_rooms: [5, 20, 207, 220, 305, 320, 407, 420]
  visits: 8
  kitchen_visits: 18
  generated_shards: 10
  stills_a_visit: 24
  walk_length: 12
  robot_share: 0.3
  expert_share: 0.17
image:
  steps: 14500
  batch: 16
  learning_rate: 0.0016
  crop_size: 160
  whole_frame_share: 0.25
map:
  walks: 800
  length: 12
  steps: 1500
  batch: 4
  learning_rate: 0.002
  overlap_weight: 1.0
