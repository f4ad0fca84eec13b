"""A miniature of the task's release, in its layout, made from the demo corpus."""

import json

from hitachi_mrp.corpora.demo import demo_examples
from hitachi_mrp.graphs.graph import FRAMEWORKS, Graph, Node
from hitachi_mrp.graphs.mrp import encode

GROUPS = [FRAMEWORKS, ("dm", "psd", "eds"), ("ucca",), ("amr",)]
HELD_OUT = {"sdp": [1, 2], "ucca": [2, 1], "amr": [1, 1]}
VALLEX = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE valency_lexicon SYSTEM "vallex.dtd">
<valency_lexicon><head/><body>
  <word lemma="sell" id="ev-w9001"><valency_frames>
    <frame id="ev-w9001f1"><frame_elements>
      <element functor="PAT" type="oblig"/><element functor="ACT"/><element functor="ADDR" type="non-oblig"/>
    </frame_elements></frame>
    <frame id="ev-w9001f2"><frame_elements>
      <element functor="ACT" type="oblig"/>
      <element_alternation><element functor="MANN"/><element functor="MEANS"/></element_alternation>
    </frame_elements></frame>
  </valency_frames></word>
</body></valency_lexicon>
"""


def dealt(examples):
    """Each sentence with the frameworks of one group, in turn."""
    return [(example, GROUPS[index % len(GROUPS)]) for index, example in enumerate(examples)]


TRAINING = dealt([example for part in ("train", "stopping", "tuning") for example in demo_examples(part)])
EVALUATION = dealt(demo_examples("test"))


def append(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)


def udpipe(sentence):
    nodes = [
        Node(index, t.form, [("lemma", t.lemma), ("upos", t.upos), ("xpos", t.xpos)], [t.span])
        for index, t in enumerate(sentence.tokens)
    ]
    return encode(Graph(sentence.id, "conllu", sentence.text, nodes=nodes))


def conllu(sentence):
    rows = [
        f"{number}\t{t.form}\t{t.lemma}\t{t.upos}\t{t.xpos}\t_\t0\tdep\t_\tTokenRange={t.start}:{t.end}\n"
        for number, t in enumerate(sentence.tokens, 1)
    ]
    return f"#{sentence.id}\n{''.join(rows)}"


def write_release(root, gold=True, as_conllu=False):
    for example, frameworks in TRAINING:
        for name in frameworks:
            append(root / "training" / name / f"{len(frameworks)}.mrp", [encode(example.graphs[name])])
    for folder, part in {"companion": TRAINING, "evaluation": EVALUATION}.items():
        for example, frameworks in part:
            if as_conllu:
                append(root / folder / frameworks[0] / "all.conllu", [conllu(example.sentence)])
            else:
                append(root / folder / "udpipe.mrp", [udpipe(example.sentence)])
    for example, targets in EVALUATION:
        request = {
            "id": example.sentence.id,
            "version": 1.0,
            "input": example.sentence.text,
            "targets": targets,
        }
        append(root / "evaluation" / "input.mrp", [json.dumps(request)])
        if gold:
            append(
                root / "evaluation" / "some" / "name.mrp", [encode(example.graphs[name]) for name in targets]
            )
    return root
