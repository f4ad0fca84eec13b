"""The settings of each training run: the tasks, overlay files, recipes and the random search."""
