import pytest

from samplecomp.runtime.errors import InputError
from samplecomp.runtime.json_text import refuse_duplicate_keys


@pytest.mark.parametrize(
    "text",
    ['{"a": 1, "a": 1}', b'[{"b": {"a": 1, "c": 2, "\\u0061": 3}}]', '{"n": ' + "9" * 5000 + ', "a": 0, "a": 1}'],
    ids=["plain", "nested and escaped", "after a long number"],
)
def test_a_repeated_key_is_named(text):
    with pytest.raises(InputError, match="'a' twice"):
        refuse_duplicate_keys(text)


@pytest.mark.parametrize("text", ['[{"a": 1}, {"a": {"a": 2}}]', '{"a": ', b"\xff{}", "[" * 10**5], ids=range(4))
def test_everything_else_is_left_to_the_parser(text):
    assert refuse_duplicate_keys(text) is None
