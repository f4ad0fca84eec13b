# Public files on GitHub that the package downloads. docs/corpora.md gives their authors and terms.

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

# UCCA: Twenty Thousand Leagues Under the Sea in three languages, and the makers' dependencies for the English.
- repository: UniversalConceptualCognitiveAnnotation/UCCA_English-20K
  commit: 52fc9f486ad5edfa41a31eed5f584c98b6f70a29
  files:
    ucca-english-20k:
      members: "*.xml"
      sha256: cb14fea02d900d7cfa081d5c001897a4c0f019c0b662ea481717bc35041b3b8e

- repository: UniversalConceptualCognitiveAnnotation/UCCA_English-20K
  commit: 247063879b097571a5ec389ef6adfe1fb7fb30c9
  files:
    ucca-english-20k-conllu:
      members: "*.conllu"
      sha256: 8464279e8074252b8b2581044ce6d2abe4f22e6fba4b4d72e0910723e8866295

- repository: UniversalConceptualCognitiveAnnotation/UCCA_French-20K
  commit: 7e4cf6273db6b81aae4730acd78decbf10f6b64b
  files:
    ucca-french-20k:
      members: "*.xml"
      sha256: 51d3f4e1b50e83c1e664b9f2ea71be741189646d1bbbb043dd813d3c8007c9ed

- repository: UniversalConceptualCognitiveAnnotation/UCCA_German-20K
  commit: e5be7d7589ba98a32deda99cb8e78e69f02ff77f
  files:
    ucca-german-20k:
      members: "*.xml"
      sha256: 0de2bb06895d9beba7e2f43ffcea62e033e01208d76d7d606811e0c286f5acb3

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

# Silver AMR: a parser's graphs of news and captions, from the BAMBOO benchmark.
- repository: flipz357/bamboo-amr-benchmark
  commit: df6943cb2aececd4784611fd9bf34b277646bafe
  files:
    amr-silver:
      members: "*/main/*.amr"
      sha256: 5011fc20b3fa1b017e9a1673f1a8c10416f54b50072ff89655620fdbd7a0c1fa

# Redwoods, as treebanked with the grammar's 2025 release.
- repository: delph-in/erg
  commit: f017ef8e9237bf7261bd12f605c4fab3d363cc9b
  files:
    redwoods-bcs-item:
      path: tsdb/gold/bcs/item.gz
      sha256: 002f0494c01f465ecefbd5d72ab8bf38911eb04843cd2332d39ef17ec15f57cf
    redwoods-bcs-parse:
      path: tsdb/gold/bcs/parse.gz
      sha256: 3ac8d2f47903832feaf4bb79c0851c7fbf5108bdee9fe21258c368d137412c32
    redwoods-bcs-relations:
      path: tsdb/gold/bcs/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-bcs-result:
      path: tsdb/gold/bcs/result.gz
      sha256: 6573e2d054c656a0c034c75ce26607a95415069f274db72c0f6bd6064ed57d68
    redwoods-csli-item:
      path: tsdb/gold/csli/item.gz
      sha256: f6d03361856ff3738c41d3b0ed50ef239b4fe28ca7fec136fe439a5a44ca06a9
    redwoods-csli-parse:
      path: tsdb/gold/csli/parse.gz
      sha256: e2d619819ddc774dc271cb2eff21f940e1c3bffef074a8a8f6781bbb70e02d7d
    redwoods-csli-relations:
      path: tsdb/gold/csli/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-csli-result:
      path: tsdb/gold/csli/result.gz
      sha256: 05d800db9b8bf2cc17d151026b3c6e93040d762c0a04999c0f90fa9f61d98874
    redwoods-ecoc-item:
      path: tsdb/gold/ecoc/item.gz
      sha256: 633038ef0ae0a4c632087e0eccab9e68179143f28a03ae08740592d7199134d8
    redwoods-ecoc-parse:
      path: tsdb/gold/ecoc/parse.gz
      sha256: 02eeba73df8cf1426d6686fd06124a92446501fbc980f7e6e580bd685e79f5e5
    redwoods-ecoc-relations:
      path: tsdb/gold/ecoc/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ecoc-result:
      path: tsdb/gold/ecoc/result.gz
      sha256: 845a587d60329791b847f751ae4f9afb76bbe42beee3576f4877f9c317b3a122
    redwoods-ecos-item:
      path: tsdb/gold/ecos/item.gz
      sha256: c2991a2651654d006b63eb5efc4ff01c42bdd213a0aaecd45a84e7a84bb8a7d1
    redwoods-ecos-parse:
      path: tsdb/gold/ecos/parse.gz
      sha256: fb966ee1ad0cba5999d18fd901ca93cebc4942a86e9dbdd55bb9f6009ad55cfe
    redwoods-ecos-relations:
      path: tsdb/gold/ecos/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ecos-result:
      path: tsdb/gold/ecos/result.gz
      sha256: f8c6800198e3df1fb9f224b132e9c947eb19f8364f1f925266fa2f34eb050a07
    redwoods-ecpr-item:
      path: tsdb/gold/ecpr/item.gz
      sha256: b3bd0c8289e7b6acf3a2b2d914858770bc0559a66a0b2735e68afabeb471f4e4
    redwoods-ecpr-parse:
      path: tsdb/gold/ecpr/parse.gz
      sha256: beb00e1e2c705df2a2768e3eece061e1ed11d9184ddc6fbe7ee54aa5bc8e7148
    redwoods-ecpr-relations:
      path: tsdb/gold/ecpr/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ecpr-result:
      path: tsdb/gold/ecpr/result.gz
      sha256: cd14ff1474761f7e5e7d7c0fe48a58caf40e353fc0f218b5a3ef4410f83522a6
    redwoods-fracas-item:
      path: tsdb/gold/fracas/item.gz
      sha256: ddfc6c860a84700140539488ee7917390b2087c1967c8c1993b0b25680c7156a
    redwoods-fracas-parse:
      path: tsdb/gold/fracas/parse.gz
      sha256: 6a8d8ba83e32e31439b015805142dfa66ba63d5795373804bbd05d0e6be60098
    redwoods-fracas-relations:
      path: tsdb/gold/fracas/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-fracas-result:
      path: tsdb/gold/fracas/result.gz
      sha256: e36bb805e855f74d181dacec4f09ba59d943a8c01b7675cc625a6534b2dc3102
    redwoods-hike-item:
      path: tsdb/gold/hike/item.gz
      sha256: 91ceef11c41ced5bc96ecacafb7e2273c8f76c4f741eb5443cc637410c432f82
    redwoods-hike-parse:
      path: tsdb/gold/hike/parse.gz
      sha256: f67b3f6c2ba6cd084a961f31c39f32447331189b3a3929d42d2e8d1994dd0503
    redwoods-hike-relations:
      path: tsdb/gold/hike/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-hike-result:
      path: tsdb/gold/hike/result.gz
      sha256: 14b16fdb781e015e4755cb23a4882ed0e0e326f599fb919c9a21768c818de0ac
    redwoods-ps-item:
      path: tsdb/gold/ps/item.gz
      sha256: 38d7010bd7c5193f9199ad056cf419f7f9a9b4ada497758c4fe2b7322c53fe28
    redwoods-ps-parse:
      path: tsdb/gold/ps/parse.gz
      sha256: 117c0b87f87f70cc65155d1f483d52c00df5b04bd7de8aa1f359f53e8868711e
    redwoods-ps-relations:
      path: tsdb/gold/ps/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ps-result:
      path: tsdb/gold/ps/result.gz
      sha256: 6c55d2cb46084329e883102d3a22df32d116f06c9ca27f683e0c620fd665d6a5
    redwoods-rondane-item:
      path: tsdb/gold/rondane/item.gz
      sha256: ce64ce757dd372340a262fa5f29a56366996d2b7a7ed77854df886c0073836bd
    redwoods-rondane-parse:
      path: tsdb/gold/rondane/parse.gz
      sha256: a0a03e41aeebca3efddad2bd9e0eda356a4814d718e6e7b3668d230ce95e42ce
    redwoods-rondane-relations:
      path: tsdb/gold/rondane/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-rondane-result:
      path: tsdb/gold/rondane/result.gz
      sha256: 641c74ce0b0841aac984814c6b62442755a08fd660ad8a5222d08316e1d7ee11
    redwoods-rtc000-item:
      path: tsdb/gold/rtc000/item.gz
      sha256: dec8934289ef4800c1708ff77dff27103215cdff4254a745e99c9bd29f8d3df4
    redwoods-rtc000-parse:
      path: tsdb/gold/rtc000/parse.gz
      sha256: d00d62e52a4aefa8e703f1481b131886419114bd7c60c48b38c87cbb66da00b7
    redwoods-rtc000-relations:
      path: tsdb/gold/rtc000/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-rtc000-result:
      path: tsdb/gold/rtc000/result.gz
      sha256: de7f9bee5d8d167964928ed15dc3be7f6a0ec1fb9834d224bb2d902e9299944a
    redwoods-rtc001-item:
      path: tsdb/gold/rtc001/item.gz
      sha256: d6a2f40fdc0cd33657914ee1d1a60d70b2348bef234155152f4d5c10a0b14618
    redwoods-rtc001-parse:
      path: tsdb/gold/rtc001/parse.gz
      sha256: 2995e2439f135f91af0956e51b6699251a6da5159aec23ced59f049d3cdc959f
    redwoods-rtc001-relations:
      path: tsdb/gold/rtc001/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-rtc001-result:
      path: tsdb/gold/rtc001/result.gz
      sha256: 9d6c92a7a761d95b0b05b64074fb2f900bb1ea71fa6f2d30cf7ce03e1b09d0d4
    redwoods-sh-spec-item:
      path: tsdb/gold/sh-spec/item.gz
      sha256: ce1cfd5ee06dd9d0712c7659e2678e7a7ccbe18f19f3c4b2bf3159e6e4b4766f
    redwoods-sh-spec-parse:
      path: tsdb/gold/sh-spec/parse.gz
      sha256: 922b8244f68dba9d7b5b3f2306ddb22f9c4baa65ed468f150275757734380d05
    redwoods-sh-spec-relations:
      path: tsdb/gold/sh-spec/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-sh-spec-result:
      path: tsdb/gold/sh-spec/result.gz
      sha256: fc3e802ecb728952421cfbe59804a9c0a7e433cfa01c707a8e5c55859603a221
    redwoods-tg-item:
      path: tsdb/gold/tg/item.gz
      sha256: 7bee0ec4585c746b780c1f1ae72ba26b0d5597bd129b39986a7ac751aee7b4c1
    redwoods-tg-parse:
      path: tsdb/gold/tg/parse.gz
      sha256: 7d94e0482bac336dcf2491c63d27d1fda616ac5cf031928f4b358465a41248d8
    redwoods-tg-relations:
      path: tsdb/gold/tg/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-tg-result:
      path: tsdb/gold/tg/result.gz
      sha256: 809d009273af0e5e08552a490ddf3b24c132568c6eb96d4c6e3c568ccefb4eee
    redwoods-trec-item:
      path: tsdb/gold/trec/item.gz
      sha256: 4a6aa620279b1e6a1dd8df8140eafacb5da99e914fbc6091e12a2310ee47a3ab
    redwoods-trec-parse:
      path: tsdb/gold/trec/parse.gz
      sha256: 28fb5115f1b61eee8746621d74144ad992a013d071aabd5ad92e7c8490ebd9ec
    redwoods-trec-relations:
      path: tsdb/gold/trec/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-trec-result:
      path: tsdb/gold/trec/result.gz
      sha256: 2a976643e4b62a745d6ae69369522f574815ddf3cd12cb9657fe9ae32e7c73ee
    redwoods-vm13-item:
      path: tsdb/gold/vm13/item.gz
      sha256: 99d8d6c75dbf2cfd827658e98376449f7212e48662466bd59f05bb82087f8f21
    redwoods-vm13-parse:
      path: tsdb/gold/vm13/parse.gz
      sha256: ac92c4c6d8d29c11708c8bbf9d04c5f4008e7203f10ee2e2191c11ed75fa3232
    redwoods-vm13-relations:
      path: tsdb/gold/vm13/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-vm13-result:
      path: tsdb/gold/vm13/result.gz
      sha256: 7d18472c2b371501723158cf3b683305affbeb9c9652176050c2472ab456614a
    redwoods-vm31-item:
      path: tsdb/gold/vm31/item.gz
      sha256: 8531c3112755621bc8c16f02909249a7362514ea4932a5b0c38218c6f4bd6b7b
    redwoods-vm31-parse:
      path: tsdb/gold/vm31/parse.gz
      sha256: 54233652f45b40bb468b2e553b78999a0111eb3ae568149255ee9fc820a8ee9a
    redwoods-vm31-relations:
      path: tsdb/gold/vm31/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-vm31-result:
      path: tsdb/gold/vm31/result.gz
      sha256: 776dbe38a9db6ea5ecb40ff1e15581018f2590ab5d7292462c83873cdc649a9e
    redwoods-vm32-item:
      path: tsdb/gold/vm32/item.gz
      sha256: 2d5701f2874a88b8e0ec0e153601fe56c320c3f8312fad12ded8e416990da6b8
    redwoods-vm32-parse:
      path: tsdb/gold/vm32/parse.gz
      sha256: 61be33a92f0526e74a20c1df0bcb8bc9dd58eb76a391ed6df7dc690048cf98b9
    redwoods-vm32-relations:
      path: tsdb/gold/vm32/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-vm32-result:
      path: tsdb/gold/vm32/result.gz
      sha256: 2539a789f8867b6c9e1d792688d1e4e0ec110285245f47ea6b01c89857a3f9b9
    redwoods-vm6-item:
      path: tsdb/gold/vm6/item.gz
      sha256: 9b1e9f94296e7c3c659dee94c7035fd9339290a3aaf606821485216f6650a216
    redwoods-vm6-parse:
      path: tsdb/gold/vm6/parse.gz
      sha256: bc578c7f625d8d4c2ebc27ad15ea54d0c07824917d0fd3d26d3e67ac0e742c0a
    redwoods-vm6-relations:
      path: tsdb/gold/vm6/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-vm6-result:
      path: tsdb/gold/vm6/result.gz
      sha256: a958838de97cca0ecfefc872c2f37611a8b8d7c816e5cd8f06307fbe4dfd1409
    redwoods-wlb03-item:
      path: tsdb/gold/wlb03/item.gz
      sha256: 470858bf38819eddb1713976ecc932671f80fbc481e121e770d9ca8caa5b80df
    redwoods-wlb03-parse:
      path: tsdb/gold/wlb03/parse.gz
      sha256: 2106aee6dacc5c9260954c99eaa1873e675dc73193b9356921022a2f60556f02
    redwoods-wlb03-relations:
      path: tsdb/gold/wlb03/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wlb03-result:
      path: tsdb/gold/wlb03/result.gz
      sha256: f5a11a930b4253af8b43be698189d2114e4608f4490d1a6835d4d232f913db61
    redwoods-wnb03-item:
      path: tsdb/gold/wnb03/item.gz
      sha256: 4d30e706d929b3e0254507c645f61f94f9760f53d38ace197b28711c7d848a39
    redwoods-wnb03-parse:
      path: tsdb/gold/wnb03/parse.gz
      sha256: a5d3258252ce25fdb53745c98644fcdfa4d4b5dc91666e1953a6e81c03dab7c9
    redwoods-wnb03-relations:
      path: tsdb/gold/wnb03/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wnb03-result:
      path: tsdb/gold/wnb03/result.gz
      sha256: 325119c0ae3ef927734de03e76844ebdc1644d5b871ee1871368cd62a4075316
    redwoods-ws201-item:
      path: tsdb/gold/ws201/item.gz
      sha256: dd207e0bd3b19f6c8fa875428298cc100a5004b6c7c2766c99fd346627fdbc16
    redwoods-ws201-parse:
      path: tsdb/gold/ws201/parse.gz
      sha256: 61d86ff2118b3576eee01f9f007e029927ee8e8808794729c53ac638880f927e
    redwoods-ws201-relations:
      path: tsdb/gold/ws201/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws201-result:
      path: tsdb/gold/ws201/result.gz
      sha256: 93ba08ec287c73bf79619acffbd83ff24b2dd892137c9fb851e64c883564a838
    redwoods-ws202-item:
      path: tsdb/gold/ws202/item.gz
      sha256: 633fa1308467691c994917b0743767cf36f59aa385cef561c539156527eeafec
    redwoods-ws202-parse:
      path: tsdb/gold/ws202/parse.gz
      sha256: 1a3cd71974f912b34bf750d746000fda2f78f65e1043247e96fc5a342844a59f
    redwoods-ws202-relations:
      path: tsdb/gold/ws202/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws202-result:
      path: tsdb/gold/ws202/result.gz
      sha256: 0ab73cf48d25c39f0a937dba85ddf219b3bd2f6dbf54768a384c3f217ae6263f
    redwoods-ws203-item:
      path: tsdb/gold/ws203/item.gz
      sha256: 8ed64016a21578f3d58d43314bdf4e86713438fc23158d8f1ea1559720853498
    redwoods-ws203-parse:
      path: tsdb/gold/ws203/parse.gz
      sha256: 5ea2c5dd4e00a3b5f798c6102b195fa8a3a8cfd569750ae49e5c792cfa2fd1e6
    redwoods-ws203-relations:
      path: tsdb/gold/ws203/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws203-result:
      path: tsdb/gold/ws203/result.gz
      sha256: e76d48c40b8575226ab4c7afe960828a0f6c2a1f4494f0fab49049c4c76ab217
    redwoods-ws204-item:
      path: tsdb/gold/ws204/item.gz
      sha256: 6fb9a7024367a63d53e2124f2e34b236a34709c61d6ae25c6648bbecee691607
    redwoods-ws204-parse:
      path: tsdb/gold/ws204/parse.gz
      sha256: 468e95af454e2c3361c7da689c49bdabb89e15f3d068854e4723bac34c9ceb80
    redwoods-ws204-relations:
      path: tsdb/gold/ws204/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws204-result:
      path: tsdb/gold/ws204/result.gz
      sha256: 58d2c9ed14bb04743add4242c58d2f7216acbb42967590423fee8ddf8a98b37c
    redwoods-ws205-item:
      path: tsdb/gold/ws205/item.gz
      sha256: 1f5719e689c531330cf0bee94f9a74c0d1f7ed26188984c4d17a19cf0f234454
    redwoods-ws205-parse:
      path: tsdb/gold/ws205/parse.gz
      sha256: 8ce4a313bdaa90e71d130c62de2c1fdfb759e5996cce4182dc6d580a4adce62b
    redwoods-ws205-relations:
      path: tsdb/gold/ws205/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws205-result:
      path: tsdb/gold/ws205/result.gz
      sha256: b2d9a40b1088397888b69d38093f90d9fc20ebb92f047f8432743876d906001b
    redwoods-ws206-item:
      path: tsdb/gold/ws206/item.gz
      sha256: be2e8e529c0e0995ae7fbe8171294899f537b5652d051cbe651d00e26df28e08
    redwoods-ws206-parse:
      path: tsdb/gold/ws206/parse.gz
      sha256: 778ca0e18e7ffb1fa18a23e7b5f1a1a8e830a0970f2913aff3c58d35a7c4e1eb
    redwoods-ws206-relations:
      path: tsdb/gold/ws206/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws206-result:
      path: tsdb/gold/ws206/result.gz
      sha256: deaf3195215cc3b4c1025d16368e38f02819c2f5b1c849f83a1d65fcef8450de
    redwoods-ws207-item:
      path: tsdb/gold/ws207/item.gz
      sha256: 55923abc53b33c90e3bd75e519466eae71821313bb2817434a720bbcd7c09151
    redwoods-ws207-parse:
      path: tsdb/gold/ws207/parse.gz
      sha256: 713e3f91418b8ac26331afc89ba23e65ae14b8238bb65c9c5c59cc008b876936
    redwoods-ws207-relations:
      path: tsdb/gold/ws207/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws207-result:
      path: tsdb/gold/ws207/result.gz
      sha256: 55cd876e410c2588b4248dc92963c103ea4e7440a43815ba3cf3ae194bd2fd9b
    redwoods-ws208-item:
      path: tsdb/gold/ws208/item.gz
      sha256: 3cbc0d502ee1e5f5789990c363a659c0de37221427a424c127d10dcba1af3eb0
    redwoods-ws208-parse:
      path: tsdb/gold/ws208/parse.gz
      sha256: 8f2dd4b2cf49b229d6dcc59bc2153064f0885cff32a358c6d6da748077b253a9
    redwoods-ws208-relations:
      path: tsdb/gold/ws208/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws208-result:
      path: tsdb/gold/ws208/result.gz
      sha256: 93dfceba2ad65ecfc55b048300be8d5c9a1d3ae22dccd44c988a549ff572e54a
    redwoods-ws209-item:
      path: tsdb/gold/ws209/item.gz
      sha256: 9738400a9a31a948821e5c6b39baf4b5b09decea360c5fa1c07519d45021fd53
    redwoods-ws209-parse:
      path: tsdb/gold/ws209/parse.gz
      sha256: a6da3009387253b8f7cc7b3160e9c5cdb2451fca286431d7992843f3fad77128
    redwoods-ws209-relations:
      path: tsdb/gold/ws209/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws209-result:
      path: tsdb/gold/ws209/result.gz
      sha256: 4175c69ef39cafd35e55a9a8344eec48b759c77ca99133367ee0f917deac91b7
    redwoods-ws210-item:
      path: tsdb/gold/ws210/item.gz
      sha256: b5f8125da195e6a00a792dccb9afaa5033dad4678f54218a5ada12db6a616dcb
    redwoods-ws210-parse:
      path: tsdb/gold/ws210/parse.gz
      sha256: 56bc6c7a8d0563fb59307b0ca4a81c1c69d3791c6d7a111bc3577d288502621a
    redwoods-ws210-relations:
      path: tsdb/gold/ws210/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws210-result:
      path: tsdb/gold/ws210/result.gz
      sha256: d4f90ccd4da2cd29cf063b76a22eed53d1bc92fe21de16cb7439571d080040e2
    redwoods-ws211-item:
      path: tsdb/gold/ws211/item.gz
      sha256: 2c8d227a9c9da214566d05ea8c14920eaf765c61ea1e873313757066510c3c1b
    redwoods-ws211-parse:
      path: tsdb/gold/ws211/parse.gz
      sha256: 2e378f650a4fbe661342aed9b24b564627668ac397ec2efc9d125471ba7c5d9e
    redwoods-ws211-relations:
      path: tsdb/gold/ws211/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws211-result:
      path: tsdb/gold/ws211/result.gz
      sha256: 519b29d9d13b750233c09357fddea9390711819c5e40b8628fdd4479cc934e3b
    redwoods-ws213-item:
      path: tsdb/gold/ws213/item.gz
      sha256: 1c426e45d3200d85782b82a5b04c52d356c956b4e1c23055f2b299de0ca860bf
    redwoods-ws213-parse:
      path: tsdb/gold/ws213/parse.gz
      sha256: d699822007ab76e629b1b1e4c17b271b1edc91af72ba63039f24168b0d810db5
    redwoods-ws213-relations:
      path: tsdb/gold/ws213/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws213-result:
      path: tsdb/gold/ws213/result.gz
      sha256: 42d209c95c55f95c82951d1d26e9c1a860d0cd23d10ad661580275b749f7c315
    redwoods-ws214-item:
      path: tsdb/gold/ws214/item.gz
      sha256: 5d3a3e85cf0788db52da8417a57373d1f4f1c87158b05c8ed4a611c38041d05c
    redwoods-ws214-parse:
      path: tsdb/gold/ws214/parse.gz
      sha256: 584a01402d4a0ab14c2e95ca611c5f12f8bef6c62e58ab65e25b08e1bdf8bfe8
    redwoods-ws214-relations:
      path: tsdb/gold/ws214/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws214-result:
      path: tsdb/gold/ws214/result.gz
      sha256: a42aac752d5f9de1d0bd1bccaec67ae93d7da1a52a84ae63b293b279aaf23fca
    redwoods-wsj00-item:
      path: tsdb/gold/wsj00/item.gz
      sha256: 7f6ad1b0b8e8c3d2e771180a211d444a04736a92b370efe9361043b0f4821b28
    redwoods-wsj00-parse:
      path: tsdb/gold/wsj00/parse.gz
      sha256: c34881fad5c8ba21b44fb3e91babfe684163069cc0cb955fa90274cf72fca280
    redwoods-wsj00-relations:
      path: tsdb/gold/wsj00/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj00-result:
      path: tsdb/gold/wsj00/result.gz
      sha256: 21e6f064e5a555a6fdbfc7632f164d66e71caee05ec106bbbece4ff784959b8e
    redwoods-wsj01-item:
      path: tsdb/gold/wsj01/item.gz
      sha256: f2a4885cf053afc4341fa8cd50c8d4df145edfb7f5cf2f3bac51b311015fa87c
    redwoods-wsj01-parse:
      path: tsdb/gold/wsj01/parse.gz
      sha256: e0a09532dc83be4ac2a7f0367d4659daf40d5b5e5969fd985afd791b2adac063
    redwoods-wsj01-relations:
      path: tsdb/gold/wsj01/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj01-result:
      path: tsdb/gold/wsj01/result.gz
      sha256: f13e7876172adf31fac064cd9406a26862b3acf1be9a9a68f52c048732af4808
    redwoods-wsj02-item:
      path: tsdb/gold/wsj02/item.gz
      sha256: c21bd725ba223cd71ad5ba7c3a84dfc7728cff0221a8876ca4bdee00f07b573e
    redwoods-wsj02-parse:
      path: tsdb/gold/wsj02/parse.gz
      sha256: 5787fff85681bc18e37738b391f96b323ad9d0711c84812db2357ca5c771b154
    redwoods-wsj02-relations:
      path: tsdb/gold/wsj02/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj02-result:
      path: tsdb/gold/wsj02/result.gz
      sha256: cf865d832c47e4574139f1eb533a898bde7df35b81ec2a106d784bad9e71cf20
    redwoods-wsj03-item:
      path: tsdb/gold/wsj03/item.gz
      sha256: 1b63996a9e346757e45cb9a8f153b4fb0a7de66be62bba226d9e5ee3267f1957
    redwoods-wsj03-parse:
      path: tsdb/gold/wsj03/parse.gz
      sha256: 06afbcee39e96b3cd99db43817042d00e9ef62d38c63b7dab8758b94b7065902
    redwoods-wsj03-relations:
      path: tsdb/gold/wsj03/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj03-result:
      path: tsdb/gold/wsj03/result.gz
      sha256: 98c97a4427608cce68feb67dbc921768a46bd9f1ad590ab476cf0b05053f56f4
    redwoods-wsj04-item:
      path: tsdb/gold/wsj04/item.gz
      sha256: 90da3e61e694ab76af98421dca76173958a52dd4d0f0267c21a0d1d9f2ceef51
    redwoods-wsj04-parse:
      path: tsdb/gold/wsj04/parse.gz
      sha256: 9aa9d5d8c66afd7e200766470f71b65ff8d9ec20e2a11a769ce5f0a8de700946
    redwoods-wsj04-relations:
      path: tsdb/gold/wsj04/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj04-result:
      path: tsdb/gold/wsj04/result.gz
      sha256: 57640b4cddd0475e17297a9157e71d378ae3384d085a31d95f402c9a8d14f266
    redwoods-wsj05-item:
      path: tsdb/gold/wsj05/item.gz
      sha256: c05f0d86056643b52ca91142743333183de581ffe0c848d6a95eb17ed11d9a56
    redwoods-wsj05-parse:
      path: tsdb/gold/wsj05/parse.gz
      sha256: 047347975f83b34e4098255fb81e79967dabe31c7479386f95d2660f2374701a
    redwoods-wsj05-relations:
      path: tsdb/gold/wsj05/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj05-result:
      path: tsdb/gold/wsj05/result.gz
      sha256: 00f07672dfafebe18b396399de5a4e52e3507464fb6514a36ec5ea02705a1add
    redwoods-wsj06-item:
      path: tsdb/gold/wsj06/item.gz
      sha256: e457c3d56c876a1bd0b9f60ae41de8472d8705d74295f5dcaed2566d78e4a43b
    redwoods-wsj06-parse:
      path: tsdb/gold/wsj06/parse.gz
      sha256: 07afbca45c0780f3ced462b6c3cf391b31cfbf4f35e071fd11ae6135136273b9
    redwoods-wsj06-relations:
      path: tsdb/gold/wsj06/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj06-result:
      path: tsdb/gold/wsj06/result.gz
      sha256: 528c467fc55b0dbaeaa1b5665062bff1445d02aab3a526cecdd6b1dac89dcd9c
    redwoods-wsj07-item:
      path: tsdb/gold/wsj07/item.gz
      sha256: 8b325fa8ab9e6326fc6f218e34f819f57e80b15cfb3e7853a7ce533eb576434a
    redwoods-wsj07-parse:
      path: tsdb/gold/wsj07/parse.gz
      sha256: 7acde61912d2b30c0c6b0e9a4a60a27092895abdbe2383816b8335a5932eb674
    redwoods-wsj07-relations:
      path: tsdb/gold/wsj07/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj07-result:
      path: tsdb/gold/wsj07/result.gz
      sha256: 1c5442f776521a554fd030d5473d3bdcf3b4d904e611f124d9d541d0652ed9fe
    redwoods-wsj08-item:
      path: tsdb/gold/wsj08/item.gz
      sha256: e286b081a8663ea035eff0694f65427bd682fa0fe853f9e897474a500d4e9608
    redwoods-wsj08-parse:
      path: tsdb/gold/wsj08/parse.gz
      sha256: 729d52782f1ebb588cf4dd748634b59569c6709e9aa2a7e0a44339c020849889
    redwoods-wsj08-relations:
      path: tsdb/gold/wsj08/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj08-result:
      path: tsdb/gold/wsj08/result.gz
      sha256: dc75f51821225eb80576a68defbda4c0af26cc174f5bbfc605fa71e935865a3b
    redwoods-wsj09-item:
      path: tsdb/gold/wsj09/item.gz
      sha256: a37c79a68a5c39fff03ec2c9bc02b9ea67818d9f46851d58ff0eacf7d27b4014
    redwoods-wsj09-parse:
      path: tsdb/gold/wsj09/parse.gz
      sha256: 7e8ea2ffe4adf8b5e4a639f0e2ba7d1749cd441cd6e0330309da8364350f9409
    redwoods-wsj09-relations:
      path: tsdb/gold/wsj09/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj09-result:
      path: tsdb/gold/wsj09/result.gz
      sha256: 9790a4ece7e41193c758e5be5358ca66e437c0c03563a36033d1bae28c35f2e6
    redwoods-wsj10-item:
      path: tsdb/gold/wsj10/item.gz
      sha256: e0805f4730d909c4b5b07953c285a30f541472e14e095093d2152bdf271bbee0
    redwoods-wsj10-parse:
      path: tsdb/gold/wsj10/parse.gz
      sha256: 845cd2e42c9d20c0d0fa72a2c738212a73eed6a244d5860eb62ced1a2e8bec3e
    redwoods-wsj10-relations:
      path: tsdb/gold/wsj10/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj10-result:
      path: tsdb/gold/wsj10/result.gz
      sha256: 420b6dc6d18eecf20cc7bf3cea5b2eb0c2fb75eed943da0ea589e36941e31d14
    redwoods-wsj11-item:
      path: tsdb/gold/wsj11/item.gz
      sha256: f5479ae10a1bf76f783b5a554360d6e8c45ff6ac095a04194ee21dbd9546a26c
    redwoods-wsj11-parse:
      path: tsdb/gold/wsj11/parse.gz
      sha256: 2d1b3f566a9f2797c51975c1e1105a7851c237d80d7ea1d60ce6fd25f1c1caf2
    redwoods-wsj11-relations:
      path: tsdb/gold/wsj11/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj11-result:
      path: tsdb/gold/wsj11/result.gz
      sha256: ce93eb3ccf878b2a64b16fe547457baaec4e57d744d601a9217f5057f15f8209
    redwoods-wsj12-item:
      path: tsdb/gold/wsj12/item.gz
      sha256: 55cb6902efe8636eef8f14f326c33f548db9495e68a05d4a4659f7d0560c4ab6
    redwoods-wsj12-parse:
      path: tsdb/gold/wsj12/parse.gz
      sha256: f179d95de53473f36177a402aacdf994449311a533b655b1b6b1d561e8b4158d
    redwoods-wsj12-relations:
      path: tsdb/gold/wsj12/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj12-result:
      path: tsdb/gold/wsj12/result.gz
      sha256: b467e218a1b0acc71eebae29ebef715e63b5dafc17f330f6edd9d6b6acfb4fd6
    redwoods-wsj14-item:
      path: tsdb/gold/wsj14/item.gz
      sha256: 6b07d7484889b3e7fa9109ea03dd97dc878cddbf2bdd1a3b3b19b7a8104feedb
    redwoods-wsj14-parse:
      path: tsdb/gold/wsj14/parse.gz
      sha256: 5232d3a77b12a7c0190c0e570461d1d5a38323b1840988f28ba3a3549224ffa9
    redwoods-wsj14-relations:
      path: tsdb/gold/wsj14/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj14-result:
      path: tsdb/gold/wsj14/result.gz
      sha256: 126dcb43d2aa0a5b508ae91f9e2d2ca70ec00f8a18fdf15c1b1a1c3314ddbefe
    redwoods-wsj15-item:
      path: tsdb/gold/wsj15/item.gz
      sha256: 7b9d2260c589580d09c3d91a2e1947521585a0afcbe6a2b2b972a3c54493c3cd
    redwoods-wsj15-parse:
      path: tsdb/gold/wsj15/parse.gz
      sha256: 8c733ce447c1b98b3f43cfd46880fe71a1927db0732890d47f44d963b84937a8
    redwoods-wsj15-relations:
      path: tsdb/gold/wsj15/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj15-result:
      path: tsdb/gold/wsj15/result.gz
      sha256: 27bb507b15956f166626bef6c44d757069ea83d0b8a0e88e3800f1aff0ae861a
    redwoods-wsj17-item:
      path: tsdb/gold/wsj17/item.gz
      sha256: 60a93deb8cca0aa57f8f9b993ae7153465d5f4db4dc8054bfc8d9df8cacdfe64
    redwoods-wsj17-parse:
      path: tsdb/gold/wsj17/parse.gz
      sha256: b20c5df933e69cafaec6f2ee67eedd848f9d73226f960237dc7cf3c0c91752aa
    redwoods-wsj17-relations:
      path: tsdb/gold/wsj17/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj17-result:
      path: tsdb/gold/wsj17/result.gz
      sha256: aaf507628361664fe81ac06452d05dd7039277d2d093a5d1bd4d78d2211f8547
    redwoods-wsj18-item:
      path: tsdb/gold/wsj18/item.gz
      sha256: 7dbfb986aa534de741097b827badf3f64bbe68fc6ba2a285134cd21fa8bce164
    redwoods-wsj18-parse:
      path: tsdb/gold/wsj18/parse.gz
      sha256: fba1cf5049dcca39c844a77b2de199da7e8c44a458000269f0043196090a01b2
    redwoods-wsj18-relations:
      path: tsdb/gold/wsj18/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj18-result:
      path: tsdb/gold/wsj18/result.gz
      sha256: 3cc22218f1dd8e75348813cf6b20cdf04a7182804d68c8a7f2daa3a68bedc13c
    redwoods-wsj19-item:
      path: tsdb/gold/wsj19/item.gz
      sha256: 216d1b7e3d165bcc1c00382e4dd40bbb09985b84c46b5f780ea8d413a42cef1b
    redwoods-wsj19-parse:
      path: tsdb/gold/wsj19/parse.gz
      sha256: f1c62cf1bce6f4a69dff2061f5c1cbccff742586544cad445ed6459b4b5eb003
    redwoods-wsj19-relations:
      path: tsdb/gold/wsj19/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj19-result:
      path: tsdb/gold/wsj19/result.gz
      sha256: 4fc4971b44ee2e4db976d2f766772a920f6b55f86319e308a087fc9013b2d5bd
    redwoods-wsj20-item:
      path: tsdb/gold/wsj20/item.gz
      sha256: c53778f1cd706f8cbc45156177167e2d37b45bea9684f1fd257ac48da92b395b
    redwoods-wsj20-parse:
      path: tsdb/gold/wsj20/parse.gz
      sha256: 3068387649e8468f399d6a14e5f99b076a434b624335777767fc7326a2dee5b2
    redwoods-wsj20-relations:
      path: tsdb/gold/wsj20/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj20-result:
      path: tsdb/gold/wsj20/result.gz
      sha256: 3924459d3f7c3c2ea26cba840873cc1c560cab902a1a29c41a15ecbd8c132b3f
    redwoods-wsj21-item:
      path: tsdb/gold/wsj21/item.gz
      sha256: 392d7519f7af43ca1d2c594b46055d2fa6e1e22331925d3ed79caea7dd817198
    redwoods-wsj21-parse:
      path: tsdb/gold/wsj21/parse.gz
      sha256: 072daedfdc9803d3c8fdf9f1f0927aa5120318ad432d73e5198780fe7f4b6bc3
    redwoods-wsj21-relations:
      path: tsdb/gold/wsj21/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-wsj21-result:
      path: tsdb/gold/wsj21/result.gz
      sha256: 5f9d4b315e3f862dbf4c80020e2b6f7de66a885b37af377b3ff130836ed677e8
