import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patina_rtos.units import format_duration, format_size, parse_duration, parse_size

seeded = settings(derandomize=True, database=None, deadline=None)
gaps = st.sampled_from(["", " ", "\N{NO-BREAK SPACE}"])
amounts = st.integers(0, 1 << 32)
SIZE_UNITS = {"": 1, "B": 1, "K": 1024, "kB": 1024, "KiB": 1024, "M": 1024**2, "mb": 1024**2, "GiB": 1024**3}
TIME_UNITS = {"ns": 1, "us": 10**3, "µs": 10**3, "μs": 10**3, "ms": 10**6, "s": 10**9}


@seeded
@given(amounts, gaps, st.sampled_from(list(SIZE_UNITS)))
def test_size_in_any_spelling(amount, gap, unit):
    assert parse_size(f"{amount}{gap}{unit}") == amount * SIZE_UNITS[unit]


@seeded
@given(amounts, gaps, st.sampled_from(list(TIME_UNITS)))
def test_duration_in_any_spelling(amount, gap, unit):
    assert parse_duration(f"{amount}{gap}{unit}") == amount * TIME_UNITS[unit]


@seeded
@given(amounts)
def test_every_form_of_a_number_is_exact(amount):
    assert parse_size(amount) == parse_size(hex(amount)) == parse_size(format_size(amount)) == amount
    assert parse_duration(format_duration(amount)) == amount
    assert parse_duration(f"{amount // 10**9}.{amount % 10**9:09}s") == amount


@seeded
@given(st.text("0123456789xXabf._-e kKmMsuµ\n") | st.text() | st.floats() | st.booleans())
def test_any_value_is_parsed_or_explained(value):
    for parse in (parse_size, parse_duration):
        try:
            assert parse(value) >= 0
        except ValueError as error:
            assert str(error).startswith(("is not a", "has no unit"))


@pytest.mark.parametrize("value", [True, -1, "-1K", "1,5K", "16 kilos", "", 4096.0, "0.1K"])
def test_not_a_size(value):
    with pytest.raises(ValueError, match="is not a"):
        parse_size(value)


@pytest.mark.parametrize("value", ["-1ms", "1m", "1,5ms", "0.5ns", "ms", True])
def test_not_a_duration(value):
    with pytest.raises(ValueError, match="is not a"):
        parse_duration(value)
