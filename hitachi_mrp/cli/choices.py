"""The values of options that can be repeated."""

from enum import StrEnum


class Framework(StrEnum):
    """The five of MRP 2019. `train` and `parse` take any name in the registry instead."""

    DM = "dm"
    PSD = "psd"
    EDS = "eds"
    UCCA = "ucca"
    AMR = "amr"


class Variant(StrEnum):
    SFL = "sfl"
    SFL_ENSEMBLE = "sfl-ensemble"
    BERT_SFL = "bert-sfl"
    BERT_MTL = "bert-mtl"
    BERT_MTL_FT = "bert-mtl-ft"
    IMPROVED = "improved"


class FileFormat(StrEnum):
    MRP = "mrp"
    SDP = "sdp"
    PENMAN = "penman"
    EDS = "eds"
    EDS_JSON = "eds-json"
    UCCA_XML = "ucca-xml"
    CONLLU = "conllu"
