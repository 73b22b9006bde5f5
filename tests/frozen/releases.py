"""The folder of each release that is frozen here."""

import re
from pathlib import Path

FROZEN = Path(__file__).resolve().parent
VERSION: str = re.findall(r"project\(sward VERSION (\S+)", (FROZEN.parents[1] / "CMakeLists.txt").read_text())[0]
RELEASES = {folder.name: folder for folder in sorted(FROZEN.glob("*.*.*/"))}
