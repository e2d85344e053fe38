"""A base for tests of hlspv-lsp, each with a server and a folder of its own."""

from .command import CommandTest
from .compiler import BUILD
from .editor import Editor, offset_at

SERVER = BUILD / "hlspv-lsp"


class ServerTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve()

    def start(self, files=None, *arguments, **options):
        """Writes the files, and starts a server that must end well, and without a leak."""
        for name, text in (files or {}).items():
            self.write(name, text)
        self.editor = editor = Editor(SERVER, self.folder, *arguments)
        self.addCleanup(lambda: self.assertEqual(editor.stop(), 0))
        self.capabilities = editor.start(**options)["capabilities"]
        return editor

    def name_of(self, uri):
        return next(
            name for name in [*self.editor.texts, *self.files()] if self.editor.uri(name) == uri
        )

    def text_of(self, name):
        return self.editor.texts[name] if name in self.editor.texts else self.read(name).decode()

    def covered(self, name, range_):
        """The line of a range, from one, and the text that it covers."""
        text = self.text_of(name)
        start, end = (offset_at(text, range_[side]) for side in ("start", "end"))
        return range_["start"]["line"] + 1, text[start:end]

    def located(self, location):
        name = self.name_of(location["uri"])
        return name, *self.covered(name, location["range"])

    def marked(self, name, diagnostics=None):
        """What each diagnostic of the file covers."""
        diagnostics = self.editor.diagnostics(name) if diagnostics is None else diagnostics
        return [self.covered(name, diagnostic["range"]) for diagnostic in diagnostics]
