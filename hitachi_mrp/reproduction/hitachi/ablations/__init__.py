"""What each part of the parser is worth: a change to it, paired with its baseline seed by seed."""
