from hitachi_mrp.corpora.lexicons import load_semi, read_semi

HEADER = """\
variables:
  u.
  i < u.
  p < u.
  e < i.
  h < p.
  x < i & p : NUM number.
properties:
  number.
  sg < number.
roles:
  ARG0 : i.
  ARG1 : u.
  ARG2 : u.
predicates:
"""


def frames(tmp_path, *lines):
    path = tmp_path / "toy.smi"
    path.write_text(HEADER + "".join(f"  {line}\n" for line in lines))
    return read_semi(path)


def test_a_numbered_sense_is_not_part_of_the_type_but_a_named_one_is(tmp_path):
    found = frames(tmp_path, "_zorp_v_2 : ARG0 e, ARG1 i, ARG2 p.", "_zorp_n_of : ARG0 x, ARG1 i.")
    assert found == {"_zorp_v_2": ["v:e-i-p"], "_zorp_n_of": ["n_of:x-i"]}


def test_an_optional_argument_can_be_left_off_the_end_only(tmp_path):
    found = frames(
        tmp_path, "_a_v_1 : ARG0 e, [ ARG1 i ], [ ARG2 p ].", "_b_v_1 : ARG0 e, [ ARG1 i ], ARG2 h."
    )
    assert found == {"_a_v_1": ["v:e-i-p", "v:e-i", "v:e"], "_b_v_1": ["v:e-i-h"]}


def test_lines_that_differ_only_in_properties_are_one_frame(tmp_path):
    assert frames(tmp_path, "thing : ARG0 x { NUM sg }.", "thing : ARG0 x.") == {"thing": ["thing:x"]}


def test_parse_has_the_two_frames_that_the_paper_names(shared):
    semi = load_semi()
    found = [frame for predicate in semi if predicate.startswith("_parse_") for frame in semi[predicate]]
    assert found == ["n:x", "v:e-i-p"]
