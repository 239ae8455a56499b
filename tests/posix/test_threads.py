def test_threads_and_time_behave_as_on_linux(boot, on_linux):
    assert on_linux("threads/app.c") == ["passed"]
    assert "[app] passed" in boot("threads")


def test_the_script_limits_threads_priorities_and_locks(boot):
    lines = boot("limits", status=139)
    assert "[app] passed" in lines
    assert "[app] posix: no lock is left; raise limits.locks in the script" in lines
