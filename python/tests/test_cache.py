"""A module comes from the cache exactly when nothing that it depends on has changed."""

import subprocess
import sys

import pytest

import cdpkit
from cdpkit import _build, _toolkit
from cdpkit._includes import hash_includes

SOURCE = '#include "outer.cuh"\ntemplate <int I> __global__ void k(int* out) { *out = VALUE + I; }'


@pytest.fixture
def build(tmp_path):
    (tmp_path / "first").mkdir()
    (tmp_path / "second" / "sub").mkdir(parents=True)
    (tmp_path / "second" / "outer.cuh").write_text('#include "sub/../inner.cuh"')
    (tmp_path / "second" / "inner.cuh").write_text("#pragma once\n#define VALUE 1")
    usual = {
        "source": SOURCE,
        "include_dirs": [tmp_path / "first", tmp_path / "second"],
        "instances": ["k<1>"],
        "architecture": "sm_90",
    }
    return lambda **changes: cdpkit.Module(**{**usual, **changes})


def test_the_second_build_is_the_first_from_the_cache(build):
    first, second, uncached = build(), build(), build(cache=False)
    assert [first.from_cache, second.from_cache, uncached.from_cache] == [False, True, False]
    assert first.image == second.image


@pytest.mark.parametrize(
    "change",
    [
        {"source": SOURCE + " "},
        {"name": "other.cu"},
        {"defines": {"A": 1}},
        {"instances": ["k<2>"]},
        {"architecture": "sm_80"},
        {"options": {"use_fast_math": True}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_each_argument_is_in_the_key(build, change):
    build()
    assert not build(**change).from_cache


@pytest.mark.parametrize("file", ["second/inner.cuh", "first/outer.cuh"])
def test_a_header_that_changes_or_hides_another_is_seen(build, tmp_path, file):
    before = build()
    (tmp_path / file).write_text("#pragma once\n#define VALUE 2")
    after = build()
    assert not after.from_cache
    assert after.image != before.image


def test_another_toolkit_is_seen(build, monkeypatch):
    build()
    real = _toolkit.find_toolkit()
    other = _toolkit.Toolkit(real.cudadevrt, real.include_dirs, [*real.identity, ("new", 1, 1)])
    monkeypatch.setattr(_build, "find_toolkit", lambda: other)
    assert not build().from_cache


def test_cdpkits_own_headers_are_in_the_key():
    found = hash_includes(b"#include <cdp/team.cuh>", ".", cdpkit.include_dirs())
    assert any(path.endswith("cdp/detail/state/run_state.hpp") for path in found)


@pytest.mark.parametrize(
    "line",
    ["#include NAME", "# include NAME(x)", "#include \\\n<a.h>", "#include /* */ <a.h>", "#\0i\0"],
)
def test_an_include_that_cannot_be_followed_is_not_cached(line):
    assert hash_includes(line.encode(), ".", []) is None


def test_a_header_that_is_saved_during_the_build_is_not_cached(build, tmp_path, monkeypatch):
    link = _build._link
    inner = tmp_path / "second" / "inner.cuh"
    original = inner.read_text()

    def save_and_link(*arguments):
        inner.write_text("#define VALUE 3")
        return link(*arguments)

    monkeypatch.setattr(_build, "_link", save_and_link)
    build()
    monkeypatch.undo()
    inner.write_text(original)
    assert not build().from_cache


def test_damaged_entries_are_built_again(build, tmp_path):
    cache = tmp_path / "cache"
    image = build(cache=cache).image
    cut, flipped = cache.iterdir()
    cut.write_bytes(cut.read_bytes()[:1000])
    content = bytearray(flipped.read_bytes())
    content[5000] ^= 1
    flipped.write_bytes(content)
    again = build(cache=cache)
    assert (again.from_cache, again.image) == (False, image)
    assert build(cache=cache).from_cache


def test_a_cache_that_cannot_be_written_is_a_warning(build, tmp_path):
    (tmp_path / "file").touch()
    with pytest.warns(UserWarning, match="Set CDP_CACHE_DIR"):
        assert build(cache=tmp_path / "file" / "cache").image


def test_processes_share_one_cache(tmp_path):
    code = (
        "import cdpkit, sys, zlib\n"
        "m = cdpkit.Module('__global__ void k() {}', architecture=90, cache=sys.argv[1])\n"
        "print(zlib.crc32(m.image))"
    )
    command = [sys.executable, "-c", code, tmp_path]
    racing = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    sums = {each.communicate(timeout=120)[0] for each in racing}
    assert [each.returncode for each in racing] == [0, 0, 0]
    assert len(sums) == 1
    assert [entry.suffix for entry in tmp_path.iterdir()] == [".zip", ".zip"]
    assert cdpkit.Module("__global__ void k() {}", architecture=90, cache=tmp_path).from_cache
