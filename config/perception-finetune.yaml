# The `finetune` preset, for pictures with no pose or depth. It trains only the layers that make
# masks, so that the map and the planner get the features that they were trained on.
seed: 0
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
image:
  steps: 600
  batch: 12
  learning_rate: 0.004
  crop_size: 160
  whole_frame_share: 0.25
  frozen: [backbone, ray_embeddings, geometry, floor_prior, depth_detail, outlines,
           laterals.1, laterals.2, laterals.3, blocks.1, blocks.2, blocks.3, context, regions,
           objects.initial, objects.layers, objects.norm, objects.geometry]
