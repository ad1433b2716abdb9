import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from arithmoscope import Task, UserError
from arithmoscope.tasks import table_files

TABLE = Task.parse("a^2+3*b mod 5").table  # it is not symmetric, so a transpose would show
FRAME = pd.DataFrame(TABLE)
MIXED = FRAME.iloc[[3, 0, 4, 2, 1], [1, 4, 0, 3, 2]]


def plain(separator, end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in TABLE)


SAVED = {
    "commas": plain(","),
    "commas and spaces": plain(", ", "\r\n") + "\r\n",
    "tabs": plain("\t"),
    "aligned": "  " + plain("   ", "\n  "),
    "a trailing separator": plain(";", ";\n"),
    "Excel": "sep=;\n" + plain(";") + ";;;;\n",
    "savetxt": "# answers\n" + "\n".join(" ".join(f"{x:.18e}" for x in row) for row in TABLE),
    "from 1": (FRAME + 1).to_csv(header=False, index=False),
    "both headers": FRAME.to_csv(),
    "old Macintosh": plain(",", "\r"),
    "floats": FRAME.astype(float).to_csv(),
    "a margin": ",,,,,,\n" + "".join(f",{line}\n" for line in MIXED.to_csv().splitlines()),
    "any order": MIXED.to_csv(),
    "a named corner": MIXED.to_csv(index_label="a*b"),
    "no corner": MIXED.to_csv(index_label=False, sep=" "),
    "R": (FRAME + 1).set_axis([f"V{n}" for n in "12345"], axis=1).set_axis([*"12345"]).to_csv(quoting=2),
    "R, without row names": FRAME.set_axis([f"V{n}" for n in "12345"], axis=1).to_csv(index=False),
    "from 1, under pandas' own headers": (FRAME + 1).to_csv(),
    "a comment, and an empty column": "# My table\n\n"
    + "".join(f"{row[0]},,{','.join(map(str, row[1:]))}\n" for row in TABLE),
    "exponents": "\n".join(",".join(f"{x:.0E}" for x in row) for row in TABLE),
    "R's data.frame": FRAME.set_axis([f"X{n}" for n in "12345"], axis=1).to_csv(index=False),
    "quoted": MIXED.to_csv(quoting=1, sep=";"),
    "Markdown": "| + | 0 | 1 | 2 | 3 | 4 |\n|---|---|\n"
    + "".join(f"| {a} | {' | '.join(map(str, row))} |\n" for a, row in enumerate(TABLE)),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("how", SAVED)
def test_a_table_is_the_same_however_it_was_saved(how, encoding, tmp_path):
    (tmp_path / "t.csv").write_bytes(SAVED[how].encode(encoding))
    np.testing.assert_array_equal(Task.parse(str(tmp_path / "t.csv")).table, TABLE)


@pytest.mark.parametrize(
    "names", [["e", "r", "r2", "s", "rs", "r2s"], ["()", "(1 2)", "(1,2,3)", "α", "-1", "012"]]
)
@pytest.mark.parametrize("separator", table_files.SEPARATORS)
def test_elements_may_have_names(names, separator, tmp_path):
    table = Task.parse("D3").table
    pd.DataFrame(np.array(names)[table], names, names).to_csv(tmp_path / "d3.csv", sep=separator)
    task = Task.parse(tmp_path / "d3.csv")
    assert (task.name, [*task.elements], task.table.tolist()) == ("d3.csv", names, table.tolist())


@pytest.mark.parametrize("values", [TABLE, TABLE.astype(float), TABLE.astype(np.uint8) + 1])
def test_an_array_may_be_of_any_numeric_type(values, tmp_path):
    np.save(tmp_path / "t.npy", values)
    assert (
        Task.parse(tmp_path / "t.npy").table.tolist()
        == Task.from_table(values).table.tolist()
        == TABLE.tolist()
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1,2\n\n1,2\n2,0,1", "ragged: most lines have 3 cells, and line 3 has 2"),
        ("My table\n0,1,2\n1,2,0\n2,0,1", "line 1 has 1. .* begin it with #"),
        ("0,1,2\n1,2,0\n2,0,7", "has '7' in line 3, column 3. Write a whole number from 0 to 2"),
        ("1,2,3\n2,3,1\n3,0,2", "has '0' in line 3, column 2. Write a whole number from 1 to 3"),
        ("0,1,2\n1,-1,0\n2,0,1", "has '-1' in line 2, column 2"),
        ("0,1,2\n1,0.5,0\n2,0,1", "has '0.5' in line 2"),
        ("0,1,2\n1,,0\n2,0,1", "line 2, column 2"),
        ("nan,1,2\n2,0,1\n0,2,0", "^t.csv has 'nan' in line 1, column 1"),
        ("#DIV/0!,1,2\n1,2,0\n2,0,1", "^t.csv has '#DIV/0!' in line 1, column 1"),
        ("o,1,2\n1,2,0\n2,0,1", "^t.csv has 'o' in line 1, column 1"),
        (",1,2\n1,2,0\n2,0,1", "^t.csv has '' in line 1, column 1"),
        ("0,1,2\n1,o,0\n2,0,1", "'o' in line 2, column 2"),
        ("0,1,2,3,4\n1,2,3,4,0\n2,3,4,0,1", "3 rows of 5 cells"),
        ("0,1,2\n1,2,0\n2,0,1\n2,0,1", "4 rows of 3 cells, in lines 1 to 4"),
        (FRAME.to_csv(index=False), "Give both headers, or neither"),
        (FRAME.to_csv(header=False), "Give both headers, or neither"),
        ("0,1,2,\n0,1,2,0\n1,2,0,1\n2,0,1,2", "line 1 has 3"),
        ("e,r,s\nr,s,e\ns,e,r", "'e' in line 2, column 3. Line 1 is read as a header"),
        (",e,g\ne,e,g\ng,g,h", "'h' in line 3, column 3"),
        (",e,e\ne,e,e\ne,e,e", "'e' twice in line 1"),
        (",e,g\ne,e,g\ne,g,e", "'e' twice in its first column"),
        (",e,g\ne,e,g\nh,g,e", "'h' in line 3, column 1"),
        ("0,0,1\n0,0,1\n1,1,0", "may be headers or answers"),
        ("0,1,2\n1,1,2\n2,2,2", "may be headers or answers"),
        ("e,e,g\ne,e,g\ng,g,e", "may be headers or answers"),
        (",e,r,s\ne,e,r,\nr,r,s,\ns,s,e,", "most lines have 3 cells, and line 1 has 4"),
        ("", "holds no table"),
        ("0", "holds no table"),
        pytest.param("0\n" * 5000, "from 2 to 4,096", id="long"),
        pytest.param("0," * 2**18, "from 2 to 4,096", id="wide"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(text, message, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        Task.parse(tmp_path / "t.csv")


def test_a_table_that_is_too_large_is_refused_before_its_rows_are_read(tmp_path):
    unreadable_row = "0" * (2**17 + 1) + "\n"  # past the csv module's limit for a cell
    (tmp_path / "t.csv").write_text("0," * 4097 + "\n" + "0,0\n" * 4095 + unreadable_row)
    with pytest.raises(UserError, match="too large"):
        Task.parse(tmp_path / "t.csv")


def test_addition_is_read_under_pandas_header_row_alone(tmp_path):
    table = Task.parse("a+b mod 5").table
    pd.DataFrame(table).to_csv(tmp_path / "t.csv", index=False)
    np.testing.assert_array_equal(Task.parse(tmp_path / "t.csv").table, table)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    table=st.integers(2, 5).flatmap(lambda n: arrays(int, (n, n), elements=st.integers(0, n - 1))),
    separator=st.sampled_from(table_files.SEPARATORS),
    headers=st.booleans(),
    last_row_twice=st.booleans(),
)
def test_any_table_is_read_as_it_was_saved_or_refused(
    table, separator, headers, last_row_twice, tmp_path_factory
):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    lines = pd.DataFrame(table).to_csv(sep=separator, header=headers, index=headers).splitlines()
    if last_row_twice:
        lines.append(lines[-1])
    path.write_text("\n".join(lines))
    try:
        outcome = Task.parse(path).table.tolist()
    except UserError as error:
        outcome = str(error)
    if last_row_twice:
        # Rows that begin 0, 1, 2 twice are what pandas saves of a table, and are read as that.
        is_as_pandas_saves = not headers and table[:2].tolist() == [[*range(len(table))]] * 2
        assert isinstance(outcome, str) != is_as_pandas_saves
    else:
        assert outcome == table.tolist() or (not headers and "may be headers or answers" in outcome)


def test_an_array_that_is_no_table_is_refused(tmp_path):
    np.save(tmp_path / "t.npy", np.array([{}]), allow_pickle=True)
    with pytest.raises(UserError, match="Code is never run"):
        Task.parse(tmp_path / "t.npy")
    for values, message in (
        ([[0, 1], [1]], "ragged"),
        (np.zeros((2, 3)), "n × n"),
        ([[0, np.nan], [1, 0]], "has nan"),
    ):
        with pytest.raises(UserError, match=message):
            Task.from_table(values)
