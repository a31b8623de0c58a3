"""Headers, compilation databases and configuration files."""

import json
import subprocess

from client import ROOT, STRIDED, WARPLINT, ServerTest, apply_edits, places, span

KERNEL, MAIN = STRIDED.split("\n\n")
INCLUDER = '#include "kernel.cuh"\n' + MAIN
WARNING = [("uncoalesced", 2)]


class Headers(ServerTest):
    def test_get_findings_through_their_includer(self):
        header = self.save("kernel.cuh", KERNEL)
        client = self.start()
        self.assertEqual(client.open(self.file, INCLUDER), [])
        self.assertEqual(places(client.diagnostics(header)), WARNING)

        self.assertEqual(places(client.open(header, KERNEL)), WARNING)
        self.assertIn("grid 4", client.hover(header, 2, 12))
        self.assertEqual(client.change(header, KERNEL.replace("* 8", "* 1")), [])
        self.assertEqual(places(client.change(header, KERNEL.replace("* 8", "* 4"))), WARNING)
        self.assertEqual(client.change(header, KERNEL.replace("* 8", "")), [])
        client.close(header)
        self.assertEqual(places(client.diagnostics(header)), WARNING, "the edit was not saved")

        self.save("kernel.cuh", KERNEL.replace("* 8", "* 1"))
        self.assertEqual(client.diagnostics(header), [])

    def test_are_noticed_on_disk_even_at_the_same_size(self):
        header = self.save("kernel.cuh", KERNEL.replace("* 8", "* 1"))
        client = self.start()
        client.open(self.file, INCLUDER)
        self.save("kernel.cuh", KERNEL)
        self.assertEqual(places(client.diagnostics(header)), WARNING)
        client.close(self.file)
        self.assertEqual(client.diagnostics(header), [])

    def test_are_noticed_once_they_exist(self):
        client = self.start()
        client.open(self.file, INCLUDER)
        log = client.wait_for(lambda it: it.get("method") == "window/logMessage")
        self.assertIn("'kernel.cuh' file not found", log["params"]["message"])
        self.assertEqual(places(client.diagnostics(self.save("kernel.cuh", KERNEL))), WARNING)

    def test_find_an_includer_that_is_not_open(self):
        template = "template <int N> " + KERNEL.replace("* 8", "* N")
        header = self.save("include/kernel.cuh", template)
        self.save("include/all.h", '#include "kernel.cuh"\n')
        self.save("src/main.cu", '#include "../include/all.h"\n' + MAIN.replace("copy", "copy<8>"))
        self.assertEqual(places(self.start().open(header, template)), WARNING)

    def test_stand_alone_only_if_they_are_cuda(self):
        client = self.start()
        self.assertEqual(places(client.open(self.folder / "alone.cuh", KERNEL)), WARNING)
        self.assertEqual(client.open(self.folder / "alone.h", KERNEL), [])

    def test_may_have_a_bom_and_latin1(self):
        line = b"/* \xe9\xe9 */ __global__ void copy(float *p, float *) { p[threadIdx.x * 8] = 0; }"
        header = self.save("kernel.cuh", b"\xef\xbb\xbf" + line + b"\r\n")
        client = self.start()
        client.open(self.file, INCLUDER)
        (warning,) = client.diagnostics(header)
        self.assertEqual(warning["range"], span(0, line.index(b"p["), 0, line.index(b" = 0")))

    def test_may_be_opened_through_a_link(self):
        self.save("real/kernel.cuh", KERNEL)
        self.save("real/kernel.cu", INCLUDER)
        (self.folder / "link").symlink_to("real")
        header = self.folder / "link/kernel.cuh"
        client = self.start()
        self.assertEqual(places(client.open(header, KERNEL)), WARNING)
        self.assertEqual(client.change(header, KERNEL.replace("* 8", "")), [])


class Settings(ServerTest):
    def test_database_is_found_and_followed(self):
        text = "#ifndef STRIDE\n#define STRIDE 1\n#endif\n" + STRIDED.replace("* 8", "* STRIDE")
        source = self.save("src/kernel.cu", text)

        def database(stride):
            arguments = ["clang++", f"-DSTRIDE={stride}", "-c", "../src/kernel.cu"]
            entry = {"directory": str(self.folder / "build"), "file": str(source)}
            self.save("build/compile_commands.json", json.dumps([entry | {"arguments": arguments}]))

        client = self.start()
        self.assertEqual(client.open(source, text), [])
        database(8)
        self.assertEqual(places(client.diagnostics(source)), [("uncoalesced", 5)])
        database(1)
        self.assertEqual(client.diagnostics(source), [])

    def test_a_fix_edits_the_launch_in_another_source(self):
        kernel = """__global__ void fill(float *out, int n) {
  int r = blockIdx.x * blockDim.x + threadIdx.x, c = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < n && c < n) out[r * n + c] = 1;
}
"""
        launch = "void run(float *p) { fill<<<dim3(64, 512), dim3(64, 8)>>>(p, 4096); }\n"
        caller = "__global__ void fill(float *, int);\n" + launch
        other = self.save("caller.cu", caller)
        self.save("kernel.cu", kernel)
        entries = [
            {"directory": ".", "file": name, "arguments": ["clang++", "-c", name]}
            for name in ("kernel.cu", "caller.cu")
        ]
        self.save("compile_commands.json", json.dumps(entries))
        client = self.start()
        client.open(self.file, kernel)
        # The edit is for the text that is not saved yet.
        client.open(other, "\n\n" + caller)
        changes = client.actions(self.file, 2)[0]["edit"]["changes"]
        self.assertIn("r = blockIdx.y", apply_edits(kernel, changes[self.file.as_uri()]))
        self.assertIn(
            "\nvoid run(float *p) { fill<<<dim3(128, 256), dim3(32, 16)>>>(p, 4096); }",
            apply_edits("\n\n" + caller, changes[other.as_uri()]),
        )

    def test_option_file_is_followed(self):
        text = STRIDED.replace("* 8", "* STRIDE")
        source = self.save("kernel.cu", text)
        self.save("flags.rsp", "-DSTRIDE=1")
        entry = {"directory": ".", "file": "kernel.cu", "command": "clang++ @flags.rsp kernel.cu"}
        self.save("compile_commands.json", json.dumps([entry]))
        client = self.start()
        self.assertEqual(client.open(source, text), [])
        self.save("flags.rsp", "-DSTRIDE=8")
        self.assertEqual(places(client.diagnostics(source)), WARNING)

    def test_database_without_cuda_is_passed_over_and_a_damaged_one_named(self):
        entry = {"directory": "/", "file": "main.cpp", "command": "g++ -c main.cpp"}
        self.save("compile_commands.json", json.dumps([entry]))
        client = self.start()
        self.assertEqual(places(client.open(self.file, STRIDED)), WARNING)
        self.save("compile_commands.json", "[{")
        self.assertIn("compile_commands.json", client.diagnostics(self.file)[0]["message"])

    def test_configuration_is_found_and_followed(self):
        client = self.start()
        self.assertEqual(places(client.open(self.file, STRIDED)), WARNING)
        self.save(".warplint.toml", '[checks]\nuncoalesced = "off"\n')
        self.assertEqual(client.diagnostics(self.file), [])
        self.save(".warplint.toml", "\nunheard-of = 1\n")
        (complaint,) = client.diagnostics(self.file)
        self.assertRegex(complaint["message"], r"\.warplint\.toml:2.*unheard-of")
        (self.folder / ".warplint.toml").unlink()
        self.assertEqual(places(client.diagnostics(self.file)), WARNING)

    def test_options_of_the_command_apply(self):
        client = self.start("--arch", "sm_20")
        client.open(self.file, STRIDED)
        self.assertIn((2, 20, "8/1 transactions"), client.hints(self.file))


class Toolkit(ServerTest):
    def test_findings_are_those_of_the_command(self):
        client = self.start(flags=[])
        for name in ("on_chip.cu", "idioms.cu"):
            path = ROOT / "kernels" / name
            command = [WARPLINT, "check", "--no-cache", "--code=source", "--format", "json", path]
            report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
            expected = sorted((it["line"] - 1, it["message"]) for it in report["findings"])
            found = client.open(path, path.read_text())
            self.assertTrue(expected)
            self.assertEqual(
                sorted((it["range"]["start"]["line"], it["message"]) for it in found), expected
            )
