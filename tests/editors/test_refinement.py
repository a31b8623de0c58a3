"""What a saved file gains: machine code, and a recording's counts."""

import json
import shutil

from client import CAPABILITIES, CONFLICTED, ROOT, STRIDED, ServerTest, places

WARNING = [("uncoalesced", 2)]


class MachineCode(ServerTest):
    def setUp(self):
        super().setUp()
        self.file = self.save("kernel.cu", STRIDED)
        self.trace = self.folder / "ran"

    def name_compiler(self, script):
        nvcc = self.save("tools/nvcc", f"#!/bin/sh\necho >> '{self.trace}'\n{script}\n")
        nvcc.chmod(0o755)
        arguments = [str(nvcc), "-arch=sm_90", "-c", "kernel.cu"]
        command = {"directory": str(self.folder), "file": "kernel.cu", "arguments": arguments}
        self.save("compile_commands.json", json.dumps([command]))

    def start_with(self, arguments=("--trust-build",), **options):
        client = self.start(*arguments, flags=[], initialize=False)
        client.request(
            "initialize", {"capabilities": CAPABILITIES, "initializationOptions": options}
        )
        return client

    def await_exact(self, client):
        client.wait_until(lambda: "(exact" in client.hover(self.file, 2, 12))

    def test_refines_what_is_saved(self):
        self.name_compiler(f"exec '{shutil.which('nvcc')}' \"$@\"")
        client = self.start_with(runCompiler=True)
        self.assertEqual(places(client.open(self.file, STRIDED)), WARNING)
        self.await_exact(client)

        edited = STRIDED.replace("* 8", "* 4")
        client.change(self.file, edited)
        self.assertIn("16 sectors per request, ideal 4 (estimated", client.hover(self.file, 2, 12))
        self.save("kernel.cu", edited)
        self.await_exact(client)
        self.assertIn("16 sectors per request", client.hover(self.file, 2, 12))
        self.assertEqual(self.trace.read_text(), "\n\n", "one compile for each saved text")

    def test_prices_fixes_from_machine_code(self):
        self.name_compiler(f"exec '{shutil.which('nvcc')}' \"$@\"")
        client = self.start_with(runCompiler=True)
        client.open(self.save("kernel.cu", CONFLICTED), CONFLICTED)
        client.wait_until(lambda: "(exact" in client.hover(self.file, 2, 4))
        self.assertEqual(self.trace.read_text(), "\n", "counts do not wait for fixes")
        self.assertTrue(client.actions(self.file, 4)[0]["isPreferred"])
        self.assertIn("(exact", client.hover(self.file, 2, 4))
        self.assertGreater(self.trace.read_text().count("\n"), 1)

    def test_answers_while_the_compiler_hangs(self):
        self.name_compiler("exec sleep 600")
        client = self.start_with(runCompiler=True)
        client.open(self.save("kernel.cu", CONFLICTED), CONFLICTED)
        client.wait_until(self.trace.exists)
        self.assertIn("(estimated", client.hover(self.file, 2, 4))
        self.assertGreater(len(client.actions(self.file, 4)), 1, "a fix beside the comment")
        client.wait_until(lambda: self.trace.read_text() == "\n\n")
        self.assertEqual(client.change(self.file, STRIDED.replace("* 8", "")), [])

    def test_says_why_there_is_none(self):
        self.name_compiler("echo 'fatal: no licence' >&2; exit 1")
        client = self.start_with(runCompiler=True)
        client.open(self.file, STRIDED)
        log = client.wait_for(lambda it: it.get("method") == "window/logMessage")
        self.assertIn("no licence", log["params"]["message"])
        self.assertIn("(estimated", client.hover(self.file, 2, 12))

    def test_runs_no_program_of_the_project_without_trust(self):
        self.name_compiler("exit 1")
        client = self.start_with(arguments=(), runCompiler=True)
        client.open(self.file, STRIDED)
        log = client.wait_for(lambda it: it.get("method") == "window/logMessage")
        self.assertIn("--trust-build allows it", log["params"]["message"])
        self.assertFalse(self.trace.exists())

    def test_runs_nothing_without_permission_or_against_the_configuration(self):
        self.name_compiler("exit 1")
        refused = self.start_with()
        self.save(".warplint.toml", 'code = "machine"')
        self.assertEqual(places(refused.open(self.file, STRIDED)), WARNING)
        self.assertIn("(estimated", refused.hover(self.file, 2, 12))
        # Each further server's start takes longer than those before would need to run a compiler.
        source = self.save("source.toml", 'code = "source"')
        client = self.start("--trust-build", "--config", source, flags=[], initialize=False)
        client.request("initialize", {"initializationOptions": {"runCompiler": True}})
        client.open(self.file, STRIDED)
        self.start_with().open(self.file, STRIDED)
        self.assertFalse(self.trace.exists())


class Recording(ServerTest):
    def test_counts_until_the_first_edit(self):
        text = (ROOT / "tests/runtime/gpu/launches.cu").read_text()
        file = self.save("launches.cu", text)
        shutil.copy(ROOT / "kernels/recordings/launches.jsonl", self.folder)
        self.save(".warplint.toml", 'recording = "launches.jsonl"')
        client = self.start("--kernel", "gather", flags=[])
        [warning] = client.open(file, text)
        self.assertIn("took 64 sectors on the GPU where 8 would do", warning["message"])
        self.assertIn("~32/4 sectors", [label for _, _, label in client.hints(file)])
        self.assertEqual(places(client.change(file, text + "\n")), [("data-dependent", 22)])
