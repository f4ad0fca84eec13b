# What `hitachi-mrp train --init` changes in the schedule of own.yaml.
all:
  learning_rate: 0.001
  min_updates: 0
