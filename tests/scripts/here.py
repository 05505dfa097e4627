"""Workflows and scripts whose fairseq commands run in this process. Importing fairseq is most of a tiny run's time.

As a program, this stands for a command in a script, and asks the test to run it: SOCKET NAME ARGUMENT...
"""

import json
import os
import socket
import sys


def ask(address, *argv):
    with socket.socket(socket.AF_UNIX) as test:
        test.connect(address)
        test.sendall(json.dumps([os.getcwd(), argv]).encode() + b"\n")  # noqa: PTH109
        text, errors = json.loads(test.makefile().readline())
    print(text, end="")
    print(errors, end="", file=sys.stderr)


def run_module(module, arguments, logs):
    """Stands for the workflows' function of this name."""
    from tests.fairseq_layer.commands import fairseq

    data, user_dir, _, *flags = arguments
    assert user_dir == "--user-dir"
    output = fairseq(module.removeprefix("fairseq_cli."), data, *flags)
    lines = [f"0 | INFO | {record.name} | {record.getMessage()}\n" for record in output.records]
    for log in logs:
        log.writelines([*lines, output.text])
    return 0


def answer(server):
    """Run each command that a script asks for, until a connection brings none."""
    from contextlib import chdir

    from tests.bundle import stored
    from tests.fairseq_layer.commands import fairseq, headgen, run_module_here

    while True:
        with server.accept()[0] as client:
            if not (request := client.makefile().readline()):
                return
            folder, (name, *arguments) = json.loads(request)
            with chdir(folder):
                if name == "fairseq-preprocess":
                    run_module_here(["python", "-m", "fairseq_cli.preprocess", *arguments], folder)
                    printed = "", ""
                elif name != "headgen":
                    printed = fairseq(name.removeprefix("fairseq-"), *arguments).text, ""
                elif arguments[0] in ("write", "check"):  # These print bytes.
                    printed = tuple(stored.headgen(*arguments))
                else:
                    printed = headgen(*arguments).text, ""
            client.sendall(json.dumps(printed).encode() + b"\n")


if __name__ == "__main__":
    ask(*sys.argv[1:])
