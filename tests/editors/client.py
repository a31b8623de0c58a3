"""A small LSP client, for the tests and the benchmark."""

import json
import os
import queue
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WARPLINT = os.environ.get("WARPLINT", str(ROOT / "build/bin/warplint"))
# Stands in for CUDA's headers, and parses in a hundredth of the time.
TINY = ["-nocudainc", "-include", str(ROOT / "tests/lit/Inputs/tiny_cuda.cuh")]
# Only ends a test that hangs.
PATIENCE = 60
CAPABILITIES = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    }
}

STRIDED = """\
__global__ void copy(float *out, const float *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i * 8];
}

int main() {
  float *a, *b;
  cudaMalloc(&a, 1 << 20);
  cudaMalloc(&b, 1 << 20);
  copy<<<4, 256>>>(a, b);
}
"""

CONFLICTED = """\
__global__ void turn(float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

int main() {
  float *a;
  cudaMalloc(&a, 1 << 21);
  turn<<<512, dim3(32, 32)>>>(a);
}
"""


def span(line, start, end_line, end):
    return {
        "start": {"line": line, "character": start},
        "end": {"line": end_line, "character": end},
    }


def places(diagnostics):
    return sorted((it["code"], it["range"]["start"]["line"]) for it in diagnostics)


def apply_edits(text, edits):
    lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]

    def offset(position):
        return sum(map(len, lines[: position["line"]])) + 2 * position["character"]

    units = b"".join(lines)
    for edit in sorted(edits, key=lambda it: -offset(it["range"]["start"])):
        start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
        units = units[:start] + edit["newText"].encode("utf-16-le") + units[end:]
    return units.decode("utf-16-le")


class Client:
    def __init__(self, *arguments, initialize=True):
        self.process = subprocess.Popen(
            [WARPLINT, "lsp", *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.inbox = queue.Queue()
        self.unread = []
        self.versions = {}
        self.last_id = 0
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()
        if initialize:
            self.request("initialize", {"capabilities": CAPABILITIES})
            self.notify("initialized", {})

    def _read(self):
        try:
            while header := self.process.stdout.readline():
                self.process.stdout.readline()
                self.inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        finally:
            self.inbox.put(None)

    def stop(self):
        """Closes the server's input, and returns its exit status."""
        self.process.stdin.close()
        status = self.process.wait(PATIENCE)
        self.reader.join()
        self.process.stdout.close()
        return status

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    @staticmethod
    def frame(body):
        if not isinstance(body, bytes):
            body = json.dumps({"jsonrpc": "2.0", **body}).encode()
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def notify(self, method, params):
        self.write(self.frame({"method": method, "params": params}))

    def wait_for(self, matches):
        """Takes the first message that matches, and keeps the others for later."""
        for message in self.unread:
            if matches(message):
                self.unread.remove(message)
                return message
        while message := self.inbox.get(timeout=PATIENCE):
            if matches(message):
                return message
            self.unread.append(message)
        raise AssertionError("the server has ended")

    @staticmethod
    def wait_until(holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            assert time.monotonic() < deadline, "it never came to hold"
            time.sleep(0.05)

    def reply_to(self, number):
        return self.wait_for(lambda it: "method" not in it and it["id"] == number)

    def request(self, method, params=None):
        self.last_id += 1
        self.write(self.frame({"id": self.last_id, "method": method, "params": params}))
        return self.reply_to(self.last_id)

    def diagnostics(self, path, version=None):
        """The next diagnostics for a file, or those for one version of it."""
        return self.wait_for(
            lambda it: (
                it.get("method") == "textDocument/publishDiagnostics"
                and it["params"]["uri"] == path.as_uri()
                and (version is None or it["params"].get("version") == version)
            )
        )["params"]["diagnostics"]

    def open(self, path, text):
        self.versions[path] = version = self.versions.get(path, 0) + 1
        item = {"uri": path.as_uri(), "languageId": "cuda", "version": version, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return self.diagnostics(path, version)

    def type(self, path, text, where=None):
        """Replaces a range, or all the text, and does not wait."""
        self.versions[path] += 1
        document = {"uri": path.as_uri(), "version": self.versions[path]}
        change = {"text": text, "range": where} if where else {"text": text}
        self.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [change]}
        )

    def change(self, path, text, where=None):
        self.type(path, text, where)
        return self.diagnostics(path, self.versions[path])

    def close(self, path):
        self.notify("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}})

    def ask(self, feature, path, **params):
        params["textDocument"] = {"uri": path.as_uri()}
        return self.request("textDocument/" + feature, params)["result"]

    def hints(self, path):
        hints = self.ask("inlayHint", path, range=span(0, 0, 9999, 0))
        return [(it["position"]["line"], it["position"]["character"], it["label"]) for it in hints]

    def hover(self, path, line, character):
        answer = self.ask("hover", path, position={"line": line, "character": character})
        return answer and answer["contents"]["value"]

    def actions(self, path, line, **context):
        context["diagnostics"] = []
        return self.ask("codeAction", path, range=span(line, 0, line, 0), context=context)


class ServerTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="warplint é ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.file = self.folder / "kernel.cu"

    def start(self, *arguments, flags=TINY, initialize=True):
        client = Client(*arguments, "--", *flags, initialize=initialize)
        self.addCleanup(client.stop)
        return client

    def save(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path
