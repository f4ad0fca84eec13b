# Public files on GitHub that the package downloads. docs/corpora.md gives their makers and terms.

# The MRP 2019 organisers' public sample, and the Little Prince test sentences (LPPS).
- repository: cfmrp/mtool
  commit: 4cee3a2590d4ec7648408cede05adfaeccc0c698
  files:
    sample-dm:
      path: data/sample/dm/wsj.mrp
      sha256: 92942a074a3521ddc71d74c42c9f01aa3d651446bf5b86c1cfaee4f97b726f4b
    sample-psd:
      path: data/sample/psd/wsj.mrp
      sha256: 68cf3dbe5f9c8423901b6d0a2a486be2c874849dd3c5c1afdd2ccf44f4f57856
    sample-eds:
      path: data/sample/eds/wsj.mrp
      sha256: a5408aa55c07ddcd3fe40ad4312de9bbd26747ca773df7b3957c60e07bfcd811
    sample-ucca:
      path: data/sample/ucca/wsj.mrp
      sha256: e48d74f8bee847a3bf76bf98790db3525c21e159e2064de8ff2c48d81dfc715c
    sample-amr:
      path: data/sample/amr/wsj.mrp
      sha256: fc6cf60b5896fdb53aae5de51a3a25fdf42f864db64883d999c149b9cd823c8d
    lpps:
      path: data/score/lpps.mrp
      sha256: c9af6f9f488b74743b5fb05213f18f705406ab394c16a7cded1e149bc2dc4e51

# The semantic interface (SEM-I) of the English Resource Grammar, release 1214.
- repository: delph-in/erg
  commit: e8693fdb31c72a54a4f56af309d48860172f11e5
  files:
    semi-erg:
      path: etc/erg.smi
      sha256: 72274dd33b5381b4f47a39424708a75243b4843a65b58cc54f42a46008e076c4
    semi-abstract:
      path: etc/abstract.smi
      sha256: f9e6610abffbb40834f3f0afb07a20b2986967b904e668305d8126363d5b29c9
    semi-surface:
      path: etc/surface.smi
      sha256: afe58d0db7847101f5ee2cca07f30922040276e290d6f671168bfa18967ea9e8
    semi-hierarchy:
      path: etc/hierarchy.smi
      sha256: 0d95b7be8c625b6cad06a0f8d1c4dbfc5d344b57b37feddde3634392ea907954
