"""Many ways to say each part of a statement, and ways that must not be taken for them."""

import pytest

from heapbase.results import Source
from tests.heapbase.language.reading.samples import expected_task, is_sure, phrasings, read_one


@pytest.mark.parametrize(("base", "text", "meaning"), [pytest.param(*case, id=name) for name, *case in phrasings()])
def test_a_phrasing_means_what_it_says(base, text, meaning):
    result = read_one(text)
    if meaning == "unsure":
        assert not is_sure(result), result.spec
        return
    assert isinstance(result, Source), result
    assert not result.doubts, result.warnings
    expected = expected_task(base, meaning)
    assert (result.spec.game, result.spec.start) == (expected.game, expected.start)
    assert list(result.spec.questions.values()) == list(expected.questions.values())
