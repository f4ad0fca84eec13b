# `--profile slurm`. To name an account or a partition, copy this folder: see docs/hardware.md.
executor: slurm
jobs: 50
# A training that ran out of time, or whose node failed, goes on from its last epoch.
retries: 2
# Seconds to wait for another node's files to show.
latency-wait: 60
# Otherwise the command passes through one more shell, which expands a `$` in a path.
slurm-pass-command-as-script: true
slurm-init-seconds-before-status-checks: 10
