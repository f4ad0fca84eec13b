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
    sample-dm-tokens:
      path: data/sample/dm/wsj.sdp
      sha256: 5daf88b00e096b17091bcc896b884236317e4a31696d5f452720533b3d315f53
    lpps:
      path: data/score/lpps.mrp
      sha256: c9af6f9f488b74743b5fb05213f18f705406ab394c16a7cded1e149bc2dc4e51

# The semantic interface (SEM-I) of the English Resource Grammar, release 1214, and its rules for DM.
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
    dm-config:
      path: etc/dm.cfg
      sha256: a69618d80823eb55d48a923f816b5db1b7bc76321bc8a1f757ba84a448c4dfb1

# UCCA: English Wiki 1.2, and English Web Treebank reviews with their split.
- repository: huji-nlp/ucca-corpora
  commit: e3f112f424f2d47f27b0e1e66024fbdf22a05285
  files:
    ucca-wiki:
      members: "wiki/xml/*.xml"
      sha256: ff40a82267c621566735be0e21dae4da39d3ca6a5bc9f85226485e6fa5334acb

- repository: UniversalConceptualCognitiveAnnotation/UCCA_English-EWT
  commit: 9b7211cebf5857415c52dd095bc3b04c80f85d38
  files:
    ucca-ewt:
      members: "*.xml"
      sha256: 9c80ddbe8ced0a2d2b8a76157796a958c0ead988d95dca2dede13fb745ea6658

- repository: UniversalConceptualCognitiveAnnotation/UCCA_English-EWT
  commit: 7e95a3fa390250dafc67f0068eafd9ab37396ecb
  files:
    ucca-ewt-train:
      path: train.txt
      sha256: 5d3d0776fc8cf3c0d721b2e391ce9aab0f77424f78cb25fb53cd81ed5c4e03d1
    ucca-ewt-dev:
      path: dev.txt
      sha256: d6361cd9e424e7e277080a7d4c53fe39b15274aa625f4bb727c1273a3cbaa143
    ucca-ewt-test:
      path: test.txt
      sha256: 3337632a74362ca5a561a1e7c55f887f4a47afe2f01857be686d4399cc9a54e3

# Universal Dependencies has those reviews' raw text.
- repository: UniversalDependencies/UD_English-EWT
  commit: 840796ca2a3e64adf50b4b122c4a3d4e47b68df5
  files:
    ud-ewt-reviews:
      members: "not-to-release/sources/reviews/*.conllu"
      sha256: 5112dbad6ba61fb866ae110fd7b629f1a07207c7fa63c76e2584756f199e0df3

# AMR: The Little Prince 1.6, WISeR dialogue and QALD-9.
- repository: flipz357/AMR-World
  commit: e088f76b928661a6028632dc7b0a4a0c419ba08a
  files:
    amr-little-prince:
      path: data/reference_amrs/amr-bank-struct-v1.6.txt
      sha256: 2d5d9f0f196200fac88f96bef44186409d44f3855638f2a56e930fecda3a10f3

- repository: emorynlp/wiser
  commit: bea0996b2379a7208891dd67762258a516a7cea0
  files:
    amr-wiser:
      path: wiser-dialogue/amr_dialogue_corpus.penman
      sha256: 82ad7c6c98bee0ffc584e8adfd500b20a6585923c0a231acf1c003374d4fcfa9

- repository: IBM/AMR-annotations
  commit: 5f1f224f208ce0f2ed2c5487699cde5c5e2139ea
  files:
    amr-qald-train:
      path: qald-9-amr/qald-9-amr-train.txt
      sha256: dcb39529b456e0b61d375ed2dd3e8ad3a17cee6306fc656bafb825251d9082a8
    amr-qald-test:
      path: qald-9-amr/qald-9-amr-test.txt
      sha256: 2bbb9ad6fbda5afd538240465a6bede56f4edf36b1e8e218957de604102d76c8
