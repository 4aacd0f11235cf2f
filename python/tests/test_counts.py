import math

import pytest

import exactpath as ep

SMALL = ["S..", "...", "..D"]


def test_a_lower_bound_is_no_count():
    capped, whole = ep.count(SMALL, at_most=2), ep.count(SMALL, at_most=13)
    assert (capped.count, capped.at_least, capped.verdict) == (None, 2, "yes")
    assert (whole.count, whole.at_least) == (12, None)
    assert "at_least=2" in repr(capped)


def test_counts_by_length_are_numbers():
    assert ep.count(SMALL, by_length=True).by_length == {4: 6, 6: 4, 8: 2}
    assert ep.solve_many([SMALL], question="count", by_length=True)[0]["by_length"] == {4: 6, 6: 4, 8: 2}


def test_an_estimate_is_no_count():
    answer = ep.count(["." * 12] * 12, start=(0, 0), target=(-1, -1), estimate=True, node_limit="3M", seed=1)
    assert (answer.count, answer.reason) == (None, "estimate")
    assert abs(answer.estimate_log10 - math.log10(182413291514248049241470885236)) < 2 * answer.relative_error
    assert ep.count(SMALL, estimate=True).count == 12


@pytest.mark.parametrize("keywords", [{"at_most": 2, "by_length": True}, {"seed": 1}, {"at_most": 0}])
def test_modes_that_make_no_sense_are_refused(keywords):
    with pytest.raises(ValueError):
        ep.count(SMALL, **keywords)
