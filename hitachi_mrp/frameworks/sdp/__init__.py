"""Section 4: DM and PSD."""
