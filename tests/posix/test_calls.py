import pytest


def test_threads_and_time_behave_as_on_linux(boot, on_linux):
    assert on_linux("threads/app.c") == ["passed"]
    assert "[app] passed" in boot("threads")


def test_the_script_limits_threads_priorities_and_locks(boot):
    lines = boot("limits", status=139)
    assert "[app] passed" in lines
    assert "[app] posix: no lock is left; raise limits.locks in the script" in lines


@pytest.mark.thorough
def test_seeded_sequences_of_calls_give_what_they_give_on_linux(boot, on_linux, is_full):
    seeds = 300 if is_full else 12
    lines = boot("sequences", "--set", f"system.defines.SEEDS={seeds}")
    for area in ("files", "streams", "sockets"):
        expected = on_linux(f"sequences/{area}.c", "-DFIRST_SEED=1", f"-DSEEDS={seeds}")
        ours = [line.removeprefix(f"[on-{area}] ") for line in lines if line.startswith(f"[on-{area}] ")]
        assert len(ours) == len(expected) >= 300 * seeds
        assert [pair for pair in zip(ours, expected, strict=True) if pair[0] != pair[1]][:3] == []


def test_each_client_keeps_its_own_part(boot):
    assert "[judge] passed" in boot("clients")


def test_a_power_cut_leaves_files_old_or_new_and_damage_is_left_alone(boot, is_full):
    for seed, steps in [(1, 300), (2, 300)] if is_full else [(1, 20)]:
        lines = boot("power-cuts", "--set", f"system.defines={{SEED = {seed}, STEPS = {steps}}}")
        assert "[app] passed" in lines
        (complaint,) = (line for line in lines if line.startswith("[files]"))
        assert "error: the file system is damaged" in complaint


def test_a_killed_thread_sees_the_flash_s_pauses_through(boot):
    assert "[app] passed" in boot("pause")
