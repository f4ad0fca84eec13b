# The best MRP F1 on LPPS in 2019, as published in Table 2 of "TUPA at MRP 2019" (Hershcovich and Arviv).
dm: 0.9496  # HIT-SCIR
psd: 0.8846  # SJTU-NICT
eds: 0.9255  # SUDA-Alibaba
ucca: 0.8261  # HIT-SCIR
amr: 0.7311  # Saarland
