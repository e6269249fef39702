import functools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.model.signature import Signature
from judge.model.types.compare import first_difference
from judge.model.types.tree import list_of, parse_type
from judge.specs import textform
from judge.specs.checkers import exact, floats, tokens


def type_of(value):
    return list_of(type_of(value[0])) if isinstance(value, list) else parse_type(type(value).__name__)


def difference(checker, expected, actual):
    return first_difference(type_of(expected), expected, actual, functools.partial(checker, {}))


@pytest.mark.parametrize(
    ("checker", "expected", "actual"),
    [
        (exact, "a b\nc", "\r\n\na b \r\nc\r\n\r\n"),
        (tokens, "a b\nc", " a\tb c\n"),
        (floats, "x 1.0", "x 1.0000001"),
        (floats, [[1e12, 0.0]], [[1e12 + 1, 1e-7]]),
        (floats, "inf", "Infinity"),
    ],
)
def test_accepted(checker, expected, actual):
    assert difference(checker, expected, actual) is None


@pytest.mark.parametrize(
    ("checker", "expected", "actual", "message"),
    [
        (floats, 0.5, math.nan, "expected 0.5, got nan"),
        (floats, "0.5", "nan", "expected '0.5', got 'nan'"),
        (floats, math.inf, 0.0, "expected inf, got 0.0"),
        (floats, "inf", "0", "expected 'inf', got '0'"),
        (floats, "0", "inf", "expected '0', got 'inf'"),
        (floats, "10", "1_0", "expected '10', got '1_0'"),
        (floats, [[0.0, 0.25]], [[0.0, 0.250002]], "at [0][1]: expected 0.25, got 0.250002"),
        (tokens, "5 1 0", "5", "token 2: expected '1', but the output ends"),
        (tokens, "5", "5 1 0", "token 2: expected the output to end, got '1'"),
        (tokens, "a b", "ab", "token 1: expected 'a', got 'ab'"),
        (tokens, "a b", "a\xa0b", "token 1: expected 'a', got 'a\\xa0b'"),
        (exact, "a b", "a  b", "expected 'a b', got 'a  b'"),
        (exact, "a\nb", "a\n\nb", "line 2: expected 'b', got ''"),
        (exact, [5, 1, 0], [5], "expected 3 items, got 1"),
        (exact, ["ab", "cd"], ["ab", "c\u200bd"], "at [1]: expected 'cd', got 'c\\u200bd'"),
    ],
)
def test_rejected(checker, expected, actual, message):
    assert difference(checker, expected, actual) == message


def test_a_difference_far_from_the_start_is_the_part_shown():
    message = exact({}, "x" * 9000 + "a" + "x" * 9000, "x" * 9000 + "b" + "x" * 9000)
    assert "xax" in message and "xbx" in message and "character 9,001" in message
    assert len(message) < 200


VALUES = {
    "int": st.integers(),
    "bool": st.booleans(),
    "float | None": st.none() | st.floats(allow_nan=False),
    "list[str]": st.lists(st.text() | st.sampled_from(["none", '"', '"a"'])),
    "list[list[int]]": st.lists(st.lists(st.integers())),
    "list[int | None]": st.lists(st.none() | st.integers()),
}


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=3), st.data())
def test_the_text_form_loses_nothing(kinds, data):
    signature = Signature("f", {f"a{i}": kind for i, kind in enumerate(kinds)}, "int")
    arguments = {name: data.draw(VALUES[kind]) for name, kind in signature.arguments.items()}
    assert textform.read_input(signature, textform.write_input(signature, arguments)) == arguments
    for name, kind in signature.arguments.items():
        assert (
            textform.read_answer(parse_type(kind), textform.write_answer(parse_type(kind), arguments[name]))
            == arguments[name]
        )
