# The `compact` preset. It trains models/perception.safetensors anew: see docs/training.md.
seed: 2
network:
  backbone: resnet18.tv_in1k
  image_size: 288
  outlines: true
  floor_prior: true
  context: true
  object_queries: 32
  tallies: true
  recall: true
  parallax: true
collect:
  held_out_rooms: [5, 20, 207, 220, 305, 320, 407, 420]
  visits: 8
  kitchen_visits: 16
  generated_shards: 10
  stills_a_visit: 40
  walk_length: 32
  walk_stride: 6
  robot_share: 0.2
  expert_share: 0.35
  agent_share: 0.15
  agent_steps: 100
image:
  steps: 27000
  batch: 32
  optimizer: muon
  learning_rate: 0.0015
  backbone_rate: 0.25
  crop_size: 160
  whole_frame_share: 0.3
  whole_frames_after: 0.9
map:
  walks: 640
  length: 32
  steps: 2000
  batch: 4
  optimizer: muon
  learning_rate: 0.003
  overlap_weight: 2.0
