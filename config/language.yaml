# Reproduces models/language.safetensors: scout train language --out FILE
seed: 0
min_word_count: 8 # rarer words may be taken for typos
phrased_sentences: 30000 # commands made from random goals, added to ALFRED's
held_out_every: 8 # one train room in this many is set aside to fit the decoder
text_head:
  min_count: 3 # rarer features are dropped
  epochs: 12
  learning_rate: 0.15
  dropout: 0.3
  prune_below: 0.05 # smaller weights are dropped, to keep the file small
literal_head:
  min_count: 3
  epochs: 4
  learning_rate: 0.2
  dropout: 0.2
  prune_below: 0.07
steps_head:
  min_count: 5
  epochs: 12
  learning_rate: 0.035
  dropout: 0.55
  prune_below: 0.031
source_head: # where an object lies
  min_count: 8
  epochs: 5
  learning_rate: 0.1
  dropout: 0.3
  prune_below: 0.03
encoder:
  pretrained: sentence-transformers/all-MiniLM-L6-v2
  layers: 4 # of its six
  dropout: 0.1
  steps: 2400
  batch: 32 # of goal sentences, and as many again with their steps
  learning_rate: 0.0003
