"""Text and CSV files as editors and spreadsheets save them."""

from pathlib import Path

import pytest

from judge import InputError
from judge.model.tables import read_table
from judge.model.text import decode
from tests.conftest import write


def table_of(text):
    write({"table.csv": text.encode()})
    return read_table(Path("table.csv"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["print('✓')\n", "-🚩-\n🚩--\n", "print('°')\n"])
def test_a_short_text_with_a_symbol_keeps_it(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_only_the_new_cells_change():
    text = 'id,note,grade\r\r\n="007", "a, ""b""\nc" ,{}\r\r\n\r\r\n"8",5" disk,"{}",\r9{}'
    table = table_of(text.format("", "1", ""))
    assert [(row.line, row.cells) for row in table.filled_rows()[1:]] == [
        (2, ["007", 'a, "b"\nc', ""]),
        (5, ["8", '5" disk', "1", ""]),
        (6, ["9"]),
    ]
    assert table.bytes_with(2, {2: "1,5", 5: "2", 6: "3"}).decode() == text.format('"1,5"', "2", ",,3")


def test_a_cell_may_hold_an_essay():
    essay = "word," * 50_000
    assert table_of(f'id,text\n1,"{essay}"\n').rows[1][1] == essay


def test_a_quote_that_is_never_closed_is_refused():
    with pytest.raises(InputError, match=r"table\.csv:2: a quote is never closed"):
        table_of('id,name\n1,"A\n2,B\n')
