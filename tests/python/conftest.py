import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_sessionfinish(session):
    """Where everything should be installed, a skipped test is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("TILECAST_TESTS_FORBID_SKIPS") and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, which TILECAST_TESTS_FORBID_SKIPS forbids.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
