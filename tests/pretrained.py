"""Small random models in the file formats of the real ones."""

import json
import string

import h5py
import numpy as np
from safetensors.numpy import save_file
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer, pre_tokenizers

CHARACTERS = string.ascii_lowercase + string.digits
PIECES = [
    *["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "cat", "dog", "root", "sleep", "##ing"],
    *string.punctuation,
    *CHARACTERS,
    *(f"##{character}" for character in CHARACTERS),
]
BYTE_PIECES = ["<s>", "<pad>", "</s>", "<unk>", *sorted(pre_tokenizers.ByteLevel.alphabet())]


def _draw(seed):
    random = np.random.default_rng(seed)
    return lambda *shape, scale=1.0: random.standard_normal(shape, np.float32) * scale


def write_tiny_glove(path, words, dimension=8, seed=0):
    words = list(words)
    vectors = _draw(seed)(len(words), dimension)
    lines = [" ".join([word, *map(str, vector)]) + "\n" for word, vector in zip(words, vectors, strict=True)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def write_tiny_bert(folder, width=16, positions=64, seed=0, kind="bert"):
    """An uncased model of two layers, whose word pieces are mostly single letters. RoBERTa's are bytes."""
    pieces = PIECES if kind == "bert" else BYTE_PIECES
    draw, inner, layers = _draw(seed), 2 * width, 2
    tables = {"word": len(pieces), "position": positions, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": draw(rows, width) for name, rows in tables.items()}
    norms = ["embeddings"]
    products = {
        **{f"attention.self.{part}": (width, width) for part in ("query", "key", "value")},
        "attention.output.dense": (width, width),
        "intermediate.dense": (inner, width),
        "output.dense": (width, inner),
    }
    for layer in (f"encoder.layer.{index}" for index in range(layers)):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        for name, (outputs, inputs) in products.items():
            weights[f"{layer}.{name}.weight"] = draw(outputs, inputs, scale=inputs**-0.5)
            weights[f"{layer}.{name}.bias"] = draw(outputs, scale=0.1)
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = 1 + draw(width, scale=0.1)
        weights[f"{name}.LayerNorm.bias"] = draw(width, scale=0.1)
    config = {
        "model_type": kind,
        "hidden_act": "gelu",
        "vocab_size": len(pieces),
        "type_vocab_size": 2,
        "max_position_embeddings": positions,
        "hidden_size": width,
        "intermediate_size": inner,
        "num_attention_heads": 2,
        "num_hidden_layers": layers,
    }
    folder.mkdir(parents=True, exist_ok=True)
    save_file(weights, folder / "model.safetensors", metadata={"format": "pt"})
    (folder / "config.json").write_text(json.dumps(config))
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    tokenizer = (
        BertWordPieceTokenizer(vocabulary) if kind == "bert" else ByteLevelBPETokenizer(vocabulary, [])
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def only_vocabulary(folder):
    """Give a tiny BERT `vocab.txt` in place of `tokenizer.json`."""
    (folder / "tokenizer.json").unlink()
    (folder / "vocab.txt").write_text("".join(f"{piece}\n" for piece in PIECES), encoding="utf-8")
    return folder


def write_tiny_elmo(
    folder,
    width=6,
    cells=10,
    layers=2,
    depth=3,
    filters=((1, 3), (2, 4), (4, 5)),
    highways=1,
    activation="relu",
    clip=3,
    seed=0,
):
    draw, size = _draw(seed), sum(number for _, number in filters)
    weights = {"char_embed": draw(261, depth)}

    def affine(weight, bias, *shape):
        weights[weight] = draw(*shape, scale=float(np.prod(shape[:-1])) ** -0.5)
        weights[bias] = draw(shape[-1], scale=0.3)

    for index, (span, number) in enumerate(filters):
        affine(f"CNN/W_cnn_{index}", f"CNN/b_cnn_{index}", 1, span, depth, number)
    for index in range(highways):
        for part in ("carry", "transform"):
            affine(f"CNN_high_{index}/W_{part}", f"CNN_high_{index}/b_{part}", size, size)
    affine("CNN_proj/W_proj", "CNN_proj/b_proj", size, width)
    for direction in range(2):
        for layer in range(layers):
            cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
            affine(f"{cell}/W_0", f"{cell}/B", 2 * width, 4 * cells)
            weights[f"{cell}/W_P_0"] = draw(cells, width, scale=2 * cells**-0.5)
    options = {
        "lstm": {
            "use_skip_connections": True,
            "n_layers": layers,
            "dim": cells,
            "projection_dim": width,
            "cell_clip": clip,
            "proj_clip": clip,
        },
        "char_cnn": {
            "activation": activation,
            "embedding": {"dim": depth},
            "filters": filters,
            "max_characters_per_token": 50,
            "n_characters": 262,
            "n_highway": highways,
        },
    }
    folder.mkdir(parents=True, exist_ok=True)
    with h5py.File(folder / "tiny_weights.hdf5", "w") as file:
        file.update(weights)
    (folder / "tiny_options.json").write_text(json.dumps(options))
    return folder
