"""Names the machine that a time was measured on."""

import platform
import re
from pathlib import Path


def processor() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.processor()} ({platform.machine()})"
