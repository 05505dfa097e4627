"""Running a script without importing fairseq anew for each of its commands."""

import os
import shlex
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.scripts import here, shell
from tests.scripts.shell import stand_in


def run_script(*arguments, **settings):
    """Run a script whose headgen and fairseq commands are answered by this process."""
    # A socket's path must be short.
    with TemporaryDirectory() as venv, socket.create_server(f"{venv}/socket", family=socket.AF_UNIX) as server:
        for command in "python", "python3":
            stand_in(Path(venv, "bin", command), shell.real_python())
        for command in "headgen", "fairseq-preprocess", "fairseq-train", "fairseq-generate":
            asking = shlex.join([sys.executable, "-SP", here.__file__, f"{venv}/socket", command])
            stand_in(Path(venv, "bin", command), f'exec {asking} "$@"')

        def run():
            try:
                return shell.script(*arguments, HEADGEN_VENV=venv, PATH=f"{venv}/bin:{os.environ['PATH']}", **settings)
            finally:
                with socket.socket(socket.AF_UNIX) as ending:
                    ending.connect(f"{venv}/socket")

        with ThreadPoolExecutor() as pool:
            done = pool.submit(run)
            here.answer(server)
            return done.result()
