"""The C interface and the command lines as a list of facts, and which changes to them would break a user's program."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterator, Sequence

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "cmake/manuals"))

from generate import FLAG, SETTING, read_pages  # noqa: E402

INCLUDES = ROOT / "client-lib/include", ROOT / "protocol/include"

# These have no `size`, but may grow all the same: only the library makes them, and it hands out one at a time.
LENT = {"sward_event"}

Facts = dict[str, str]


def output_of(*command: object, source: str = "") -> str:
    return subprocess.run(list(map(str, command)), input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def spelling(node: Any) -> str:
    """Of its type, as every version of clang agrees on."""
    return str(node["type"]["qualType"]).replace("_Bool", "bool").replace(" [", "[")


def declarations(unit: Any) -> Iterator[tuple[str, str, str]]:
    """Each fact's name, its text, and the expression in C whose value belongs in that text's %d."""
    for node in unit["inner"]:
        kind, name, parts = node["kind"], node.get("name", ""), node.get("inner", [])
        if kind == "EnumDecl":
            for constant in (part["name"] for part in parts if part.get("name", "").startswith("SWARD_")):
                yield f"constant {constant}", "%d", constant
        elif not name.startswith("sward_"):
            continue
        elif kind == "FunctionDecl":
            yield f"function {name}", spelling(node), ""
        elif kind == "TypedefDecl" and not spelling(node).endswith(name):
            yield f"type {name}", spelling(node), ""
        elif kind == "RecordDecl" and node.get("completeDefinition"):
            yield f"struct {name}", "%d", f"sizeof({name})"
            for field in (part for part in parts if part["kind"] == "FieldDecl"):
                yield f"member {name}.{field['name']}", f"{spelling(field)} at %d", f"offsetof({name}, {field['name']})"


def facts_of_headers(includes: Sequence[Path] = INCLUDES) -> Facts:
    headers = sorted(f"sward/{path.name}" for folder in includes for path in folder.glob("sward/*.h"))
    source = "".join(f"#include <{header}>\n" for header in ["stddef.h", *headers])
    clang = "clang", "-xc", "-", *(f"-I{folder}" for folder in includes)
    unit = json.loads(output_of(*clang, "-fsyntax-only", "-Xclang", "-ast-dump=json", source=source))
    prints = "".join(f'printf("{name}: {text}\\n", (int){value or 0});\n' for name, text, value in declarations(unit))
    with tempfile.TemporaryDirectory() as folder:
        output_of(*clang, "-w", "-o", f"{folder}/probe", source=f"{source}#include <stdio.h>\nint main() {{{prints}}}")
        facts = parse(output_of(f"{folder}/probe"))

    # A struct that is passed by value has its size compiled into the caller.
    def with_size(word: re.Match[str]) -> str:
        return f"{word[0]}{{{size}}}" if (size := facts.get(f"struct {word[0]}")) else word[0]

    facts = {name: re.sub(r"\bsward_\w+\b(?! \*)", with_size, text) for name, text in facts.items()}
    macros = re.findall(r"(?im)^#define (sward_\w+) (.+)", output_of(*clang, "-E", "-dM", source=source))
    facts |= {f"macro {name}": text for name, text in sorted(macros) if name != "SWARD_API"}
    return {f"header {header}": "" for header in headers} | facts


def facts_of_libraries(folder: Path) -> Facts:
    return {f"export {library.name} {symbol}": "" for library in sorted(folder.glob("libsward*.so"))
            for symbol in output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()}


def facts_of_programs(folder: Path) -> Facts:
    """Each command, and each of its flags and settings, as its help lists them."""
    facts = {}
    for program in "sward", "swardd":
        for page in read_pages(folder / program):
            command = f"{program} {page.command}".strip()
            facts[f"command {command}"] = ""
            for flag in page.rows(FLAG):
                if f"flag {program} --{flag['name']}" not in facts:
                    facts[f"flag {command} --{flag['name']}"] = "takes a value" if flag["value"] else ""
            facts |= {f"setting {command} {setting['name']}": setting["value"] for setting in page.rows(SETTING)}
    return facts


def parse(text: str) -> Facts:
    return {name: value for name, _, value in (line.partition(": ") for line in text.splitlines())}


def unparse(facts: Facts) -> str:
    return "".join(f"{name}: {value}\n" if value else f"{name}\n" for name, value in facts.items())


def breaks(then: Facts, now: Facts) -> Iterator[str]:
    def may_grow(struct: str) -> bool:
        return struct in LENT or then.get(f"member {struct}.size") == "uint32_t at 0"

    def has_new_successor(function: str) -> bool:
        macro = "macro " + re.sub(r"_\d+$", "", function)
        return bool(re.fullmatch(r"sward_\w+_\d+", now.get(macro, ""))) and now[macro] != then.get(macro)

    for fact, old in then.items():
        kind, name = fact.split(" ", 1)
        if kind in ("function", "macro") and has_new_successor(name):
            continue  # it lives on as an export
        if fact not in now:
            yield f"{fact} is gone"
        elif now[fact] != old and not (kind == "struct" and may_grow(name) and int(now[fact]) > int(old)):
            yield f"{fact} was {old}, and is {now[fact]}"

    # Not even padding may be taken, since `size` could not tell whether a caller had set it.
    for fact in sorted(now.keys() - then.keys()):
        member = re.fullmatch(r"member (\w+)\.\w+", fact)
        if member and (size := then.get(f"struct {member[1]}")) and int(now[fact].split()[-1]) < int(size):
            yield f"{fact} is new, and lies within the {size} bytes that the struct had"
