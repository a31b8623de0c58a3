"""What the server shows for one document."""

from client import CONFLICTED, STRIDED, ServerTest, apply_edits, places, span

# Before the access, "é" is one UTF-16 unit in two bytes, and the emoji two in four.
PREFIX = "  /* é😀 */ "
PREFIX_UNITS = 12


class Diagnostics(ServerTest):
    def test_follow_unsaved_text(self):
        client = self.start()
        (warning,) = client.open(self.file, STRIDED)
        self.assertEqual(warning["code"], "uncoalesced")
        self.assertEqual((warning["severity"], warning["source"]), (2, "warplint"))
        self.assertEqual(warning["range"], span(2, 11, 2, 20))
        self.assertIn("32 sectors", warning["message"])
        lines = [it["location"]["range"]["start"]["line"] for it in warning["relatedInformation"]]
        self.assertIn(9, lines, "a note points at the launch")
        self.assertEqual(client.change(self.file, "", span(2, 15, 2, 19)), [])
        self.assertEqual(places(client.change(self.file, STRIDED)), [("uncoalesced", 2)])
        client.close(self.file)
        self.assertEqual(client.diagnostics(self.file), [])

    def test_count_utf16_units_in_any_line_ending(self):
        client = self.start()
        for ending in ("\n", "\r\n", "\r"):
            text = STRIDED.replace("  out[i]", PREFIX + "out[i]").replace("\n", ending)
            (warning,) = client.open(self.file, text)
            start = PREFIX_UNITS + 9
            self.assertEqual(warning["range"], span(2, start, 2, start + 9))
            self.assertIn((2, start + 9, "32/4 sectors"), client.hints(self.file))
            self.assertIn("global load", client.hover(self.file, 2, start))
            self.assertIsNone(client.hover(self.file, 2, start - 1))
            self.assertEqual(client.change(self.file, "", span(2, start + 4, 2, start + 8)), [])

    def test_leave_out_compiler_errors(self):
        client = self.start()
        text = "__global__ void broken(float *p) { p[0] = nothing; }\n" + STRIDED
        self.assertEqual(places(client.open(self.file, text)), [("uncoalesced", 3)])
        self.assertIn((0, 22, "not analysed"), client.hints(self.file))
        self.assertIn("nothing", client.hover(self.file, 0, 18))

    def test_outlast_half_typed_code(self):
        client = self.start()
        client.open(self.file, STRIDED)
        for typed in ("__global__ void next(", "__global__ void next() { if (", "/* a", "struct {"):
            found = client.change(self.file, "\n" + typed + "\n" + STRIDED)
            self.assertEqual(places(found), [("uncoalesced", 4)], typed)
        self.assertEqual(client.change(self.file, "/*\n" + STRIDED + "*/"), [])

    def test_go_when_cured_beside_an_error(self):
        client = self.start()
        client.open(self.file, STRIDED)
        cured = STRIDED.replace("blockDim.x + threadIdx.x", "blockDim.x") + "int f() { oops; }"
        self.assertEqual(client.change(self.file, cured), [])

    def test_come_only_for_the_last_of_a_burst(self):
        client = self.start()
        client.open(self.file, STRIDED)
        burst = b""
        for version in range(2, 50):
            document = {"uri": self.file.as_uri(), "version": version}
            params = {"textDocument": document, "contentChanges": [{"text": STRIDED[:version]}]}
            burst += client.frame({"method": "textDocument/didChange", "params": params})
        client.write(burst)
        client.diagnostics(self.file, 49)
        self.assertEqual(client.unread, [])


class Features(ServerTest):
    def test_hints_give_cost_and_ideal(self):
        client = self.start()
        client.open(self.file, STRIDED)
        self.assertEqual(client.hints(self.file), [(2, 8, "4/4 sectors"), (2, 20, "32/4 sectors")])
        client.type(self.file, CONFLICTED)
        self.assertIn((4, 90, "32/1 wavefronts"), client.hints(self.file))

    def test_hover_has_lanes_cause_and_assumptions(self):
        client = self.start()
        (warning,) = client.open(self.file, STRIDED)
        text = client.hover(self.file, 2, 12)
        for part in (
            "32 sectors per request, ideal 4 (estimated",
            "```text",
            "lane",
            "1,024 sectors",
        ):
            self.assertIn(part, text)
        self.assertIn(warning["relatedInformation"][0]["message"], text.replace("\\", ""))
        self.assertNotIn("Assumed", text)
        client.type(self.file, STRIDED[: STRIDED.index("int main")])
        self.assertIn("- Assumed: ", client.hover(self.file, 2, 12))

    def test_hover_keeps_names_from_becoming_markup(self):
        client = self.start()
        text = "template <class T>" + STRIDED.replace("copy<<<", "copy<int><<<")
        client.open(self.file, text.replace("copy", "_copy_"))
        self.assertIn(r"\_copy\_\<int\>", client.hover(self.file, 2, 12))

    def test_a_fix_shows_its_gain_and_cures(self):
        client = self.start()
        text = CONFLICTED.replace("  __shared__", PREFIX + "__shared__").replace("\n", "\r\n")
        self.assertEqual(places(client.open(self.file, text)), [("bank-conflict", 4)])
        fix, _ = client.actions(self.file, 4)
        self.assertRegex(fix["title"], r"^Pad each row .* times as fast\)$")
        self.assertTrue(fix["isPreferred"])
        fixed = apply_edits(text, fix["edit"]["changes"][self.file.as_uri()])
        padded = "[32][32 + 1]; // padded against bank conflicts"
        self.assertEqual(fixed, text.replace("[32][32];", padded))
        self.assertEqual(client.actions(self.file, 0), [])
        self.assertEqual(client.actions(self.file, 4, only=["source.fixAll"]), [])
        self.assertEqual(client.change(self.file, fixed), [])

    def test_a_request_of_the_editors_own_does_not_wait_for_fixes(self):
        client = self.start()
        client.open(self.file, CONFLICTED)
        (suppression,) = client.actions(self.file, 4, triggerKind=2)
        self.assertRegex(suppression["title"], "^Suppress")
        client.wait_until(lambda: len(client.actions(self.file, 4, triggerKind=2)) == 2)

    def test_an_unsafe_fix_says_so(self):
        client = self.start()
        client.open(
            self.file, CONFLICTED.replace("}\n", "#if DEBUG\n  dump(tile);\n#endif\n}\n", 1)
        )
        fix, _ = client.actions(self.file, 4)
        self.assertRegex(fix["title"], "^Unsafe: ")
        self.assertFalse(fix["isPreferred"])

    def test_a_suppression_silences(self):
        client = self.start()
        text = STRIDED.replace("\n", "\r\n")
        client.open(self.file, text)
        (action,) = client.actions(self.file, 2)
        silenced = apply_edits(text, action["edit"]["changes"][self.file.as_uri()])
        self.assertIn("\r\n  // NOLINTNEXTLINE(warplint-uncoalesced)\r\n  out[i]", silenced)
        self.assertEqual(client.change(self.file, silenced), [])

    def test_a_waiting_request_can_be_cancelled_or_outdated(self):
        client = self.start()
        client.open(self.file, STRIDED)
        document = {"uri": self.file.as_uri(), "version": 2}
        change = {"textDocument": document, "contentChanges": [{"text": CONFLICTED}]}
        hover = {"textDocument": document, "position": {"line": 0, "character": 0}}
        messages = [
            {"method": "textDocument/didChange", "params": change},
            {"id": "a", "method": "textDocument/hover", "params": hover},
            {"id": "b", "method": "textDocument/hover", "params": hover},
            {"method": "$/cancelRequest", "params": {"id": "a"}},
            {"method": "textDocument/didChange", "params": change},
        ]
        client.write(b"".join(map(client.frame, messages)))
        self.assertEqual(client.reply_to("a")["error"]["code"], -32800)
        self.assertEqual(client.reply_to("b")["error"]["code"], -32801)
