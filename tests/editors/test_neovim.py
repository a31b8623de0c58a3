"""Headless Neovim, set up by the very lines of docs/editors.md."""

import os
import re
import subprocess
from pathlib import Path

from client import CONFLICTED, ROOT, STRIDED, WARPLINT, ServerTest


class Neovim(ServerTest):
    def test_warning_edit_hover_and_fix(self):
        manual = (ROOT / "docs/editors.md").read_text()
        setup = self.save("init.lua", re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1])
        self.save("strided.cu", STRIDED)
        conflicted = self.save("conflicted.cu", CONFLICTED)
        environment = os.environ | {
            "PATH": f"{Path(WARPLINT).parent}:{os.environ['PATH']}",
            "XDG_STATE_HOME": str(self.folder),
        }
        script = Path(__file__).with_name("neovim.lua")
        run = subprocess.run(
            ["nvim", "--headless", "--clean", "-u", setup, "-l", script],
            cwd=self.folder,
            env=environment,
            capture_output=True,
            text=True,
            timeout=500,
            check=False,
        )
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertEqual((self.folder / "strided.cu").read_text(), STRIDED)
        self.assertEqual(
            conflicted.read_text(),
            CONFLICTED.replace("[32][32];", "[32][32 + 1]; // padded against bank conflicts"),
        )
