import subprocess
import sys

TAPETUM = [sys.executable, "-m", "tapetum"]


def tapetum(*arguments, **options):
    """Run the real command. Whatever else happens, a user must never see a traceback."""
    done = subprocess.run(
        [*TAPETUM, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
