"""Writes a program's manual pages and shell completions from its --help, which it prints from its own tables.

    generate.py PROGRAM SECTION FOLDER
"""

import gzip
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Iterator

FLAG = re.compile(r"  (?:-(?P<letter>\w), )?--(?P<name>\S+) (?P<value>\S*) +(?P<help>.+)")
SETTING = re.compile(r"  (?P<name>[\w-]+)=(?P<value>\S*) +(?P<help>.+)")
COMMAND = re.compile(r"  (?P<name>[a-z]+(?: [a-z-]+)?)(?: (?P<value>[A-Z]+))?(?:  +| (?=[A-Z]))(?P<help>.+)")
Row = re.Match[str]


@dataclass
class Page:
    """The help of a program, or of one of its commands."""
    command: str
    summary: str
    lines: list[str] = field(default_factory=list)

    def rows(self, kind: re.Pattern[str]) -> list[Row]:
        table = re.split(r"(?im)^examples?:$", "\n".join(self.lines))[0]
        return [row for line in table.splitlines() if (row := kind.fullmatch(line))]


def read_pages(program: Path) -> list[Page]:
    """The program's own comes first. A command that is not built here has its summary alone."""
    def help_of(command: str) -> list[str]:
        done = subprocess.run([program, *command.split(), "--help"], capture_output=True, text=True)
        return done.stdout.splitlines()

    top = Page("", "", help_of(""))
    top.summary = top.lines[2].split(". ")[0]
    return [top, *(Page(row["name"], row["help"], help_of(row["name"])) for row in top.rows(COMMAND))]


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def manual_body(page: Page) -> Iterator[str]:
    """Each paragraph of the help is prose, a table, or examples."""
    heading = ""
    for paragraph in "\n".join(page.lines[1:]).strip().split("\n\n"):
        lines = paragraph.splitlines()
        title = lines.pop(0)[:-1] if lines and lines[0].endswith(":") else ""
        is_table = bool(lines) and lines[0].startswith("  ")
        title = ("EXAMPLES" if title.lower().startswith("example") else
                 "OPTIONS" if is_table and FLAG.fullmatch(lines[0]) else
                 title.upper() or ("COMMANDS" if is_table else "NOTES" if heading else "DESCRIPTION"))
        if title != heading:
            yield f'.SH "{title}"'
        heading = title
        for line in lines:
            if title == "EXAMPLES":
                yield f".EX\n{roff(line.strip())}\n.EE"
            elif row := FLAG.fullmatch(line) or SETTING.fullmatch(line) or COMMAND.fullmatch(line):
                yield f".TP\n\\fB{roff(line[:row.start('help')].strip())}\\fR\n{roff(row['help'])}"
            else:
                yield roff(line.strip())


def write_manuals(name: str, version: str, section: str, pages: list[Page], folder: Path) -> None:
    """A command whose help is only the program's gets no page."""
    own = [pages[0], *(page for page in pages[1:] if page.lines != pages[0].lines)]
    titles = ["-".join([name, *page.command.split()]) for page in own]
    for page, title in zip(own, titles):
        usage = page.lines[0].split(": ", 1)[1] if page.lines else f"{name} {page.command}"
        related = [f"{other}({section})" for other in (titles[1:] if page is own[0] else [name])]
        text = "\n".join([
            f'.TH {title.upper()} {section} "" "{version}"', ".nh", ".ad l",
            ".SH NAME", f"{roff(title)[2:]} \\- {roff(page.summary.rstrip('.'))[2:]}",
            ".SH SYNOPSIS", roff(usage.strip()), *(manual_body(page) if page.lines else []),
            '.SH "SEE ALSO"', roff(", ".join(related)), ".PP", "The manual is in share/doc/sward.", ""])
        (folder / f"{title}.{section}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def kind_of(flag: Row) -> str:
    """A flag's choices with bars between them, if its help lists them; or else what it takes."""
    if re.fullmatch(r"[a-z0-9-]+(\|[a-z0-9-]+)+", flag["value"]):
        return flag["value"]
    if listed := re.fullmatch(r"(?:.*: )?((?:[a-z0-9-]+, )+[a-z0-9-]+ or [a-z0-9-]+)(?:;.*)?", flag["help"]):
        return re.sub(", | or ", "|", listed[1])
    return "switch" if not flag["value"] else "path" if re.match("FILE|DIR|EXPORT", flag["value"]) else "text"


def completions(pages: list[Page]) -> Iterator[tuple[str, str, str, str]]:
    """The command so far, a word that may follow, what its value is, and its help."""
    groups: dict[str, list[str]] = {}
    for page in pages[1:]:
        group, _, verb = page.command.rpartition(" ")
        yield group, verb, "command", page.summary
        if group:
            groups.setdefault(group, []).append(verb)
    for group, verbs in groups.items():
        if all(page.command != group for page in pages):
            yield "", group, "command", ", ".join(verbs)
    for page in pages:
        for row in page.rows(FLAG):
            for spelling in ["--" + row["name"], *(["-" + row["letter"]] if row["letter"] else [])]:
                yield page.command, spelling, kind_of(row), row["help"]
        for row in page.rows(SETTING):
            yield page.command, row["name"] + "=", "setting", row["help"]


def fish_quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def write_completions(name: str, pages: list[Page], folder: Path) -> None:
    """Each shell's template gets the same table, as quoted rows of four fields with tabs between them."""
    quotes: dict[str, tuple[Callable[[str], str], str]] = {
        "bash": (shlex.quote, "\n"), "zsh": (shlex.quote, "\n"), "fish": (fish_quote, " \\\n")}
    for shell, (quote, between) in quotes.items():
        table = between.join(quote("\t".join([command or "-", *rest])) for command, *rest in completions(pages))
        template = Path(__file__).with_name(f"completion.{shell}").read_text()
        (folder / f"completion.{shell}").write_text(template.replace("PROGRAM", name).replace("TABLE", table))


def main(program: Path, section: str, folder: Path) -> None:
    version = subprocess.run([program, "--version"], capture_output=True, text=True, check=True).stdout.strip()
    pages = read_pages(program)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    write_completions(program.name, pages, folder)
    write_manuals(program.name, version, section, pages, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
