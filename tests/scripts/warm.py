"""The real commands, forked from a process that has imported fairseq once. That is most of a tiny run's time.

With one argument this is the server. With more, it is a command: SOCKET NAME ARGUMENT...
"""

import json
import os
import socket
import sys


def ask(address, *argv):
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        socket.send_fds(server, [b"."], [0, 1, 2])
        server.sendall(json.dumps([argv, os.getcwd(), dict(os.environ)]).encode() + b"\n")  # noqa: PTH109
        return int(server.makefile().readline())


def serve(address):
    import gc
    import logging
    from importlib import import_module
    from importlib.metadata import entry_points
    from types import SimpleNamespace

    from tests.fairseq_layer.commands import run_module_here

    for module in "fairseq", "torch._dynamo", "gensim", "sacremoses", "rouge_score.rouge_scorer":
        import_module(module)
    import_module("headgen_plugin.lab.prepare.binarize").subprocess = SimpleNamespace(run=run_module_here)
    commands = entry_points(group="console_scripts")
    logging.getLogger().handlers.clear()
    gc.freeze()
    with socket.create_server(address, family=socket.AF_UNIX) as server:
        print("ready", flush=True)
        while True:
            with server.accept()[0] as client:
                if not os.fork():
                    client.sendall(b"%d\n" % run(client, commands))
                    os._exit(0)


def run(client, commands):
    """The exit status. An exception ends the fork with its traceback, and the command fails for want of an answer."""
    for number, stream in enumerate(socket.recv_fds(client, 1, 3)[1]):
        os.dup2(stream, number)
    sys.argv, folder, environment = json.loads(client.makefile().readline())
    os.chdir(folder)
    os.environ.update(environment)
    try:
        return commands[sys.argv[0]].load()() or 0
    except SystemExit as ending:
        return ending.code or 0
    finally:
        sys.stdout.flush()
        sys.stderr.flush()


if __name__ == "__main__":
    sys.exit(ask(*sys.argv[1:]) if len(sys.argv) > 2 else serve(sys.argv[1]))
