"""The parts that npm's tools build: the VS Code extension and the playground."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from archives import write_zip
from workshop import Workshop, run

VSCODE_TARGETS = {
    "linux-x86_64": "linux-x64",
    "linux-arm64": "linux-arm64",
    "windows-x86_64": "win32-x64",
}


def bundled_licences(project: Path, names: Iterable[str]) -> list[Path]:
    """The licence files of these packages, and of all that they depend on."""
    folders = [project / "node_modules" / name for name in names]
    for folder in folders:
        for name in json.loads((folder / "package.json").read_text()).get("dependencies", {}):
            places = (parent / "node_modules" / name for parent in (folder, *folder.parents))
            if (found := next(filter(Path.exists, places))) not in folders:
                folders.append(found)
    files = (file for folder in folders for file in folder.iterdir())
    return sorted(file for file in files if file.name.lower().startswith("licen"))


def write_licence(path: Path, shop: Workshop, others: list[Path]) -> None:
    """Ours, then those of what is bundled."""
    texts = [(shop.tree / "LICENSE.txt").read_text()]
    for file in others:
        name = file.parent.name if file.name.lower().startswith("licen") else file.stem
        texts.append(f"---- {name} ----\n\n{file.read_text()}")
    path.write_text("\n".join(texts))


def extension(platform: str, shop: Workshop, output: Path) -> None:
    project, prefix = shop.tree / "editors/vscode", shop.prefix(platform)
    if not (project / "node_modules/.package-lock.json").exists():
        run("npm", "ci", "--no-audit", "--no-fund", "--ignore-scripts", cwd=project)
    (server,) = prefix.glob("bin/hlspv-lsp*")
    shutil.copy(server, shop.empty(project / "out"))
    notices = sorted(prefix.glob("share/doc/hlspv/notices/*"))
    notices += bundled_licences(project, ["vscode-languageclient"])
    write_licence(project / "out/LICENSE.txt", shop, notices)
    target = VSCODE_TARGETS[platform]
    run("npm", "run", "package", "--", "--target", target, cwd=project)
    shutil.move(project / "hlspv.vsix", output / f"{shop.name}-{target}.vsix")


def playground(shop: Workshop, output: Path) -> None:
    project, site = shop.tree / "playground", shop.tree / "build-playground/site"
    run(project / "run", "build")
    tools = json.loads((project / "package.json").read_text())["devDependencies"]
    editor = [name for name in tools if "codemirror" in name]
    notices = sorted(shop.tree.glob("notices/*")) + bundled_licences(project, editor)
    write_licence(site / "LICENSE.txt", shop, notices)
    name = f"{shop.name}-playground"
    write_zip(output / f"{name}.zip", site, name, shop.time)
