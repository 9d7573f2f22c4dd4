"""The child process: llama.cpp's server on loopback, until its standard input closes.

It is run by its path and imports nothing of ours. The first line in is its settings; the first out is its address.
However the app ends, even by kill -9, the pipe closes, and so does this.
"""

import json
import os
import signal
import sys
import threading


def end_with_the_app() -> None:
    sys.stdin.read()
    os._exit(0)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the app, which stores its answers first
    settings = json.loads(sys.stdin.readline())
    watcher = threading.Thread(target=end_with_the_app, daemon=True)
    watcher.start()

    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = settings["file"]
    params.hostnames, params.port = ["127.0.0.1"], 0
    params.api_keys = [settings["key"]]
    params.ui = params.endpoint_slots = False
    params.n_parallel = settings["slots"]
    params.n_ctx = settings["slots"] * settings["context"]
    params.kv_unified = True  # or one idle slot splits a batch, and the weights are read once for each part
    params.n_batch = params.n_ubatch = 128  # larger is no faster on a CPU, and is slower to interrupt
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings["threads"]
    params.cache_ram_mib = 64  # room for each direct question's opening; by default it would keep 8 GB of old prompts
    params.chat_template = settings["chat_template"]
    params.warmup = False
    params.verbosity = 1
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    watcher.join()


if __name__ == "__main__":
    serve()
