"""The Redwoods treebank of the English Resource Grammar (ERG), in the conventions of MRP 2019.

It stands in for the task's licensed EDS, DM and PSD. `conversion` runs the chain:

    profiles     read an item's text and MRS
    eds          reduce the MRS to EDS
    erg_1214     restore the conventions of the task's release of the grammar
    dm           derive DM from the EDS, with the rules of `dm_config` and the frames of `dm_frames`
    psd          derive PSD from the DM
"""
