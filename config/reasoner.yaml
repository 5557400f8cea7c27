# Reproduces models/reasoner.safetensors: see docs/exploration.md.
seed: 0
held_out_rooms: [5, 20, 207, 220, 305, 320, 407, 420]
visits: 2
kitchen_visits: 3
steps_a_visit: 70
random_share: 0.5
pictures_a_visit: 4
training:
  steps: 2000
  batch: 48
  learning_rate: 0.002
