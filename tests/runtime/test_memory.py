"""The memory guard reads the limits of a container as the kernel writes them."""

import pytest

import basketry as bk
from basketry.runtime import memory

MB = 1 << 20


@pytest.fixture
def container(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "membership")

    def lay_out(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")

    return lay_out


def group(folder, limit, used, cache=0):
    return {
        f"{folder}/memory.max": limit,
        f"{folder}/memory.current": used,
        f"{folder}/memory.stat": f"anon 1\ninactive_file {cache}",
    }


def test_the_limit_of_a_parent_group_binds_and_file_cache_counts_as_free(container):
    container({"membership": "0::/pod/job"})
    container(group("pod", 100 * MB, 90 * MB, cache=30 * MB) | group("pod/job", "max", 5 * MB))
    assert memory.available() == 40 * MB


def test_version_1_groups(container):
    container(
        {
            "membership": "5:cpu,cpuacct:/other\n4:memory:/docker/not-mounted-here",
            "memory/memory.limit_in_bytes": 64 * MB,
            "memory/memory.usage_in_bytes": 16 * MB,
            "memory/memory.stat": "total_inactive_file 0",
        }
    )
    assert memory.available() == 48 * MB


def test_a_result_that_fits_the_machine_but_not_the_container_is_refused(container):
    baskets = [range(12)] * 2
    assert len(bk.mine(baskets, min_count=2)) == 3**12 - 2**13 + 1
    container({"membership": "0::/"} | group(".", 20 * MB, 10 * MB))
    with pytest.raises(bk.TooManyResults):
        bk.mine(baskets, min_count=2)
