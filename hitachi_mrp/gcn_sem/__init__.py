"""GCN-Sem (Taslimipoor et al., 2019): UCCA parsing as tagging. Section numbers here are that paper's."""
