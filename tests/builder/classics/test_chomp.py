import pytest

from heapbase_builder.classics import chomp
from heapbase_builder.classics.chomp import ChompTable, bite
from heapbase_builder.errors import LimitError
from tests.heapbase.classics import reference


@pytest.mark.parametrize("board", [(1,), (5, 5, 5, 5), (7, 4, 4, 2, 1), (2,) * 9, (260, 2)])
def test_every_board_has_the_value_of_the_definition(board, monkeypatch):
    monkeypatch.setattr(chomp, "_STRETCH_WORK", 1_000)
    table, grundy = ChompTable(board), reference.solver(reference.chomp)
    *lengths, values = (column.tolist() for column in table.columns(1, len(table.values)).values())
    boards = list(zip(*lengths, strict=True))
    assert boards == sorted(set(boards)) and boards[-1] == board
    expected = [grundy(tuple(filter(None, rows))) for rows in boards]
    assert values == expected == [table[rows] for rows in boards]


def test_published_first_moves(shared):
    table, checked = ChompTable((14,) * 10), 0
    for size, expected in reference.published(shared)["chomp"]["winning_first_moves"].items():
        rows, columns = map(int, size.split("x"))
        if rows <= 10:
            cells = [(row, column) for row in range(rows) for column in range(columns)]
            assert [[r + 1, c + 1] for r, c in cells if not table[bite((columns,) * rows, r, c)]] == expected
            checked += 1
    assert checked == 94


def test_a_board_beyond_the_limit_is_refused():
    with pytest.raises(LimitError, match="beyond the limit"):
        ChompTable((20,) * 20)
