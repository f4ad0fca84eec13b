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

# Redwoods, as treebanked with the grammar's 2025 release.
- repository: delph-in/erg
  commit: f017ef8e9237bf7261bd12f605c4fab3d363cc9b
  files:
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
    redwoods-ecpa-item:
      path: tsdb/gold/ecpa/item.gz
      sha256: 8833b0fd245b57a4c3176f58aa7dd17a2a18f9c8f9d95836b3b9635d6cf9be97
    redwoods-ecpa-parse:
      path: tsdb/gold/ecpa/parse.gz
      sha256: b6ab9d574bc6a742829b2a3a69a3c47b8ca29da96f26613158bdcc04b0b2af29
    redwoods-ecpa-relations:
      path: tsdb/gold/ecpa/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ecpa-result:
      path: tsdb/gold/ecpa/result.gz
      sha256: 73c05f94b2ae2f05e7c32f16632d3b2f4fe975b46eebc7b189837e5e42800ea7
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
    redwoods-ws212-item:
      path: tsdb/gold/ws212/item.gz
      sha256: 0bc4a6e956de9a30b59b49c418cdbfdce7d251c1b1924d0bf86fff0b08bcb10f
    redwoods-ws212-parse:
      path: tsdb/gold/ws212/parse.gz
      sha256: c08bba03dbdac30bc19b6264e046be9c839d8ea211c0102c14fafadf8b96b737
    redwoods-ws212-relations:
      path: tsdb/gold/ws212/relations
      sha256: d165a03fd737797435e2373a73637d18c1a70c0c5b8bfd730a9beed6ae83385e
    redwoods-ws212-result:
      path: tsdb/gold/ws212/result.gz
      sha256: 5d7997ece8a8ce6f3ca91b1ff66dcec435ae45ed299e36b87faf382e4817ff31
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
