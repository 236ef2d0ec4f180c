"""Puts the JavaScript modules of templates/ into a page, with no bundler."""

import base64
import re
from importlib.resources import files

_IMPORT = re.compile(r'from "\./([\w.]+)";')


def import_map(*entries: str) -> dict[str, dict[str, str]]:
    """These modules and all that they import, each as a data: URL."""
    imports, wanted = {}, list(entries)
    while wanted:
        if (name := wanted.pop()) not in imports:
            code = (files("hscbench.reporting") / "templates" / name).read_text("utf-8")
            wanted += _IMPORT.findall(code)
            code = _IMPORT.sub(r'from "\1";', code)  # a data: URL has no folder to start from
            imports[name] = (
                f"data:text/javascript;base64,{base64.b64encode(code.encode()).decode()}"
            )
    return {"imports": imports}
