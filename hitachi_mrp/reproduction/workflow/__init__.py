"""Jobs, Snakemake, the lease, the archive and provenance. It knows no table and no paper."""
