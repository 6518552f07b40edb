"""Many ways to say each part of a statement, and ways that must not be taken for them."""

import pytest

from heapbase.results import Source
from tests.heapbase.language.reading.samples import expected_task, is_sure, meaning, phrasings, read_one


@pytest.mark.parametrize(("base", "text", "meant"), [pytest.param(*case, id=name) for name, *case in phrasings()])
def test_a_phrasing_means_what_it_says(base, text, meant):
    result = read_one(text)
    if meant == "unsure":
        assert not is_sure(result), result.spec
        return
    assert isinstance(result, Source), result
    assert not result.doubts, result.warnings
    (game, questions), (expected_game, expected_questions) = meaning(result.spec), meaning(expected_task(base, meant))
    assert (game, list(questions.values())) == (expected_game, list(expected_questions.values())), result.spec
