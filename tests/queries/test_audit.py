"""Rows that are wrong although every hash matches, as a faulty kernel would write them."""

import re

import numpy as np
import pytest

import heapbase
from heapbase_builder.solvers.ordered import OrderedPass
from heapbase_queries import audit


def one_ply_longer(rows, place):
    rows.min_plies[place] += 1
    return rows


def other_nimber(rows, place):
    rows.grundy[place] += 5
    return rows


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (one_ply_longer, "position s=1 is stored as outcome"),
        (other_nimber, "position s=1 is stored as .*grundy 5"),
        (lambda rows, place: rows[np.arange(len(rows)) != place], "position s=1 has no row"),
        (lambda rows, place: rows[np.array([place, *range(len(rows))])], "position s=1 has a row too many"),
    ],
)
@pytest.mark.parametrize("screened_from", [0, 10**9])
def test_verify_names_the_first_bad_position(monkeypatch, cli, spoil, problem, screened_from):
    monkeypatch.setattr(audit, "_SCREENED_FROM_ROWS", screened_from)
    monkeypatch.setattr(audit, "_COMPARED_AT_ONCE", 2)
    rows = OrderedPass.rows
    monkeypatch.setattr(OrderedPass, "rows", lambda *arguments: spoil(rows(*arguments), 0))
    heapbase.build(name="game", moves="+1 *2", end="s>=10", range="s=1..9", grundy=True)
    run = cli("verify")
    assert run.returncode == 1
    assert re.search(problem, run.stdout), run.stdout


def test_a_winner_by_parity_when_no_move_is_left():
    heapbase.build(name="game", moves="-3 -5", winner="last if (a-b)%2==0 else other", range=["a=0..20", "b=0..20"])
    assert heapbase.verify()[0].ok
