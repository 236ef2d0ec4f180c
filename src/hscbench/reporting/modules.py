"""Puts the JavaScript modules of templates/ into a page, with no bundler."""

import base64
from importlib.resources import files


def import_map() -> dict[str, dict[str, str]]:
    """Each module as a data: URL. Such a URL has no folder, so "./x.js" becomes the name "x.js"."""
    imports = {}
    for file in sorted((files("hscbench.reporting") / "templates").iterdir(), key=str):
        if file.name.endswith(".js"):
            code = file.read_text("utf-8").replace(' "./', ' "')
            imports[file.name] = (
                f"data:text/javascript;base64,{base64.b64encode(code.encode()).decode()}"
            )
    return {"imports": imports}
