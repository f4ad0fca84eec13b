"""The kinds that settings declare, and the reading of stored settings."""

import pytest
from pydantic import TypeAdapter, ValidationError

from hitachi_mrp.config.tasks import Settings, fixes_a_shape, is_decoding, keys_of, only_for, task_settings
from tests.networks import tiny_settings


def test_a_setting_has_the_kind_that_it_declares():
    keys = ["encoder_size", "batch_size", "ct_edges", "coverage", "beam_width", "semi_filter", "psd_repeats"]
    assert list(filter(fixes_a_shape, keys)) == ["encoder_size", "ct_edges"]
    assert list(filter(is_decoding, keys)) == ["beam_width", "semi_filter"]
    assert {key: only_for(key) for key in keys if only_for(key)} == {
        "semi_filter": "dm",
        "psd_repeats": "psd",
    }


def test_every_layer_size_is_declared_as_shaping():
    sizes = {key for task in task_settings() for key in keys_of(task) if key.endswith(("_size", "_mlp"))}
    assert {key for key in sizes if not fixes_a_shape(key)} == {"batch_size"}


@pytest.mark.parametrize("task", task_settings())
def test_stored_settings_are_read_as_the_class_of_their_task(task):
    stored = TypeAdapter(Settings)
    assert stored.validate_json(stored.dump_json(tiny_settings(task))) == tiny_settings(task)


def test_an_unknown_task_is_named():
    with pytest.raises(ValidationError, match="unknown task `drg`"):
        TypeAdapter(Settings).validate_python({"task": "drg"})
