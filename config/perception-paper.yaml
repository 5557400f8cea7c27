# The `paper` preset: SCOUT's own sizes, trained end to end. Its batch is for eight GPUs.
seed: 0
network:
  backbone: resnet50.a1_in1k
  image_size: 288
  pyramid_channels: [256, 256, 256, 256]
  dense_grid: true
  cell_m: 0.25
  window_rows: 100
  window_columns: 100
  pillar_heights_m: [0.0, 0.5, 1.0, 1.5]
  scene_channels: 256
  layers: 3
  heads: 8
  spatial_points: 2
  temporal_points: 4
  planner_backbone: resnet50.a1_in1k
  spatial_attention: true
  temporal_attention: true
  scene_queries: true
collect:
  held_out_rooms: [5, 20, 207, 220, 305, 320, 407, 420]
  visits: 1
  kitchen_visits: 3
  generated_shards: 0
  stills_a_visit: 1
  walk_length: 8
  expert_share: 40
image:
  steps: 0
  batch: 8
  learning_rate: 0.0002
  crop_size: 288
  whole_frame_share: 1
  frozen: []
map:
  joint: true
  walks: 100000
  length: 8
  steps: 130000
  batch: 1
  learning_rate: 0.0002
  backbone_rate: 1
  mask_loss: binary
