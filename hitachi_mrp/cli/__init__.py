"""The `hitachi-mrp` command. Heavy imports stay inside the commands, so that `--help` is quick."""
