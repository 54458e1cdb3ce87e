"""The GIL, signals, forks and the command. A named pipe holds the work while a test needs it."""

import os
import signal
import subprocess
import sys

import pytest
import rdfq
from samples import COUNTRIES, INSTALLED, ONE_CODE

PATIENCE = 60
each_way = pytest.mark.parametrize("program", [[INSTALLED], [sys.executable, "-m", "rdfq"]])


@pytest.fixture
def pipe(tmp_path):
    os.mkfifo(path := tmp_path / "rules.dc")
    return path


def python(code, *arguments):
    words = [sys.executable, "-c", f"import rdfq, sys\n{code}", *arguments]
    return subprocess.Popen(words, stdout=subprocess.PIPE, text=True)


def output_of(process):
    try:
        return process.communicate(timeout=PATIENCE)[0]
    finally:
        process.kill()


def test_other_threads_run_during_an_audit(pipe):
    code = """
import threading
def feed():
    with open(sys.argv[2], "w") as rules:  # This returns once the audit has opened it.
        rules.write("DENY a.region = b.region AND a.continent != b.continent")
threading.Thread(target=feed).start()
print("rule" in [it.kind for it in rdfq.audit(sys.argv[1], rules=sys.argv[2]).findings])
"""
    assert output_of(python(code, COUNTRIES, pipe)) == "True\n"


def test_ctrl_c_raises_and_the_package_still_works(pipe):
    code = """
try:
    rdfq.audit(sys.argv[1], rules=sys.argv[2])
except KeyboardInterrupt:
    print(rdfq.shapes(sys.argv[1]).complete)
"""
    process = python(
        f"import signal; signal.signal(2, signal.default_int_handler){code}", COUNTRIES, pipe
    )
    with pipe.open("w"):
        process.send_signal(signal.SIGINT)
        assert output_of(process) == "True\n"


def test_it_works_after_a_fork_and_imports_no_library():
    code = """
import os
rdfq.shapes(sys.argv[1])
if os.fork() == 0:
    os._exit(len(rdfq.rules(sys.argv[1], top=1).rules))
print(os.waitstatus_to_exitcode(os.wait()[1]), {"numpy", "pandas", "rdflib"} & set(sys.modules))
"""
    assert output_of(python(code, COUNTRIES)) == "1 set()\n"


@each_way
def test_the_commands_exit_statuses(program, tmp_path):
    def run(*words):
        return subprocess.run([*program, *words], capture_output=True, text=True, check=False)

    (shapes := tmp_path / "shapes.ttl").write_text(ONE_CODE)
    assert run("--version").stdout == f"rdfq {rdfq.__version__}\n"
    assert run("stats", COUNTRIES).returncode == 0
    assert run("validate", COUNTRIES, "--shapes", shapes).returncode == 1
    assert run("stats", tmp_path / "missing.ttl").returncode == 2
    misused = run("stats")
    assert misused.returncode == 2 and "Usage: rdfq stats" in misused.stderr


@each_way
def test_ctrl_c_ends_the_command(program, pipe):
    words = [*program, "check", COUNTRIES, "--rules", pipe]
    process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    with pipe.open("w"):
        process.send_signal(signal.SIGINT)
        assert (output_of(process), process.returncode) == ("interrupted\n", 130)


def test_a_broken_pipe_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([INSTALLED, "stats", COUNTRIES], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
