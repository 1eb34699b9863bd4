from pathlib import Path

from doxproof.paths import is_within
from hypothesis import given, settings
from hypothesis import strategies as st

NAMES = st.sampled_from(["a", "ab", "a b", "..", "é"])
PATHS = st.lists(NAMES, max_size=4).map(lambda names: Path("/", *names))


@given(PATHS, st.lists(PATHS, max_size=3))
@settings(derandomize=True, deadline=None)
def test_is_within_agrees_with_pathlib(path, folders):
    assert is_within(path, *folders) == any(map(path.is_relative_to, folders))
