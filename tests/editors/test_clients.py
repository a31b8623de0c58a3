"""Editors that can do less, and documents that are no files."""

from client import STRIDED, ServerTest, apply_edits, places


class Untitled:
    def as_uri(self):
        return "untitled:Untitled-1"


class Clients(ServerTest):
    def introduce(self, **params):
        client = self.start(initialize=False)
        return client, client.request("initialize", params)["result"]["capabilities"]

    def test_markdown_is_for_those_that_ask(self):
        for formats, kind in ((["markdown"], "markdown"), (["plaintext"], "plaintext")):
            hover = {"hover": {"contentFormat": formats}}
            client, _ = self.introduce(capabilities={"textDocument": hover})
            client.open(self.file, STRIDED.replace("in", "i_n").replace("i_nt", "int"))
            answer = client.ask("hover", self.file, position={"line": 2, "character": 12})
            self.assertEqual(answer["contents"]["kind"], kind)
            for mark in ("**", "```", "\\_"):
                self.assertEqual(mark in answer["contents"]["value"], kind == "markdown")

    def test_without_literals_an_action_is_a_command(self):
        client, offered = self.introduce(capabilities={"workspace": {"applyEdit": True}})
        self.assertIs(offered["codeActionProvider"], True)
        client.open(self.file, STRIDED)
        (command,) = client.actions(self.file, 2)
        self.assertEqual(set(command), {"title", "command", "arguments"})
        self.assertIn(command["command"], offered["executeCommandProvider"]["commands"])
        self.assertIsNone(client.request("workspace/executeCommand", command)["result"])
        asked = client.wait_for(lambda it: it.get("method") == "workspace/applyEdit")
        edits = asked["params"]["edit"]["changes"][self.file.as_uri()]
        self.assertEqual(client.change(self.file, apply_edits(STRIDED, edits)), [])
        self.assertIn("error", client.request("workspace/executeCommand", {"command": "other"}))

    def test_without_edits_there_is_no_action(self):
        client, offered = self.introduce(capabilities={})
        self.assertIs(offered["codeActionProvider"], False)
        client.open(self.file, STRIDED)
        self.assertEqual(client.actions(self.file, 2), [])

    def test_nothing_is_sent_before_initialize(self):
        client = self.start(initialize=False)
        client.notify("textDocument/didOpen", {})
        client.request("initialize", {"capabilities": {}})
        self.assertEqual(client.unread, [])

    def test_an_untitled_document_is_a_source_of_the_project(self):
        self.save(".warplint.toml", 'arch = "sm_20"')
        client, _ = self.introduce(rootUri=self.folder.as_uri(), capabilities={})
        document = Untitled()
        (warning,) = client.open(document, STRIDED)
        self.assertIn("transactions", warning["message"])
        for note in warning["relatedInformation"]:
            self.assertEqual(note["location"]["uri"], document.as_uri())
        self.assertEqual(places(client.change(document, "\n" + STRIDED)), [("uncoalesced", 3)])
        self.assertIn("global load", client.hover(document, 3, 12))
        client.close(document)
        self.assertEqual(client.diagnostics(document), [])
