# What `hitachi-mrp train --init` changes in the schedule of own.yaml. It also has fewer epochs.
all:
  learning_rate: 0.001
  min_updates: 0
