# Reproduces models/perception.safetensors: see docs/perception.md.
seed: 0
network:
  backbone: resnet18.tv_in1k
  image_size: 288
collect:
  held_out_rooms: [5, 20, 207, 220, 305, 320, 407, 420]
  visits: 10
  kitchen_visits: 22
  generated_shards: 10
  stills_a_visit: 24
  walk_length: 12
image:
  steps: 19000
  batch: 16
  learning_rate: 0.002
  crop_size: 160
  whole_frame_share: 0.25
map:
  walks: 1000
  steps: 1500
  batch: 4
  learning_rate: 0.003
