import re

import pytest

# Each module may include itself and these.
USES = {
    "core": set(),
    "gait": {"core"},
    "kinematic": {"core", "gait"},
    "search": {"core", "gait"},
    "terrain": {"core"},
    "hybrid": {"core"},
    "biped": {"core", "terrain", "hybrid"},
    "body": {"core", "gait"},
    "physics": {"core", "gait", "search", "body", "terrain"},
    "reflex": {"core", "gait", "terrain", "hybrid", "body", "physics"},
    "import": {"core", "gait", "search", "body", "physics", "formats"},
    "formats": {"core", "gait", "search", "terrain", "hybrid", "biped"},
    "recovery": {"core", "gait", "body", "physics"},
    "servo": {"core", "gait"},
    "hardware": {"core", "gait", "servo"},
    "emit": {"core", "gait", "servo", "formats", "hybrid"},
    "report": {"core", "gait", "terrain", "biped", "formats"},
    "tasks": {"core", "gait", "kinematic", "search", "terrain", "hybrid", "biped", "formats"}
    | {"body", "physics", "import", "report", "servo", "hardware", "emit", "recovery", "reflex"},
}


def library_files(root):
    for folder in (root / "src", root / "include" / "regait"):
        yield from folder.glob("*/*.?pp")


def test_dependencies_run_one_way(root):
    for path in library_files(root):
        module = path.parent.name
        included = set(re.findall(r'#include "(?:regait/)?(\w+)/', path.read_text()))
        assert included <= USES[module] | {module}, path


# Any call or stream that writes to a standard stream, or ends the process.
PRINTS_OR_EXITS = re.compile(
    r"\b(v?[fd]?w?print(f|ln)?|f?put(s|c|char)|perror|v?(warn|err)x|syslog"
    r"|_?[eE]xit|quick_exit|abort|terminate) *[(<]"
    r"|\b(w?(cout|cerr|clog)|stdout|stderr)\b"
    r"|\bwrite\( *(STD(OUT|ERR)_FILENO|[12]\b)"
)


def find_printing(source):
    """Looks only at code, and not in comments or string literals."""
    code = re.sub(
        r"""R"(\w*)\(.*?\)\1"|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'|//[^\n]*|/\*.*?\*/""",
        " ",
        source,
        flags=re.DOTALL,
    )
    return PRINTS_OR_EXITS.search(code)


@pytest.mark.parametrize(
    "statement",
    [
        'fmt::print("x");',
        'std::println("x");',
        'printf("x");',
        'std::fprintf(file, "x");',
        'puts("x");',
        'std::fputs("x", file);',
        "putchar('x');",
        'perror("x");',
        "std::clog << 1;",
        "auto& stream = std::cerr;",
        "fwrite(text, 1, size, stdout);",
        "write(STDERR_FILENO, text, size);",
        'f(\'"\', "//"); _exit(1);',
        "std::quick_exit(1);",
        "std::terminate();",
    ],
)
def test_each_way_to_print_or_exit_is_detected(statement):
    assert find_printing(statement)


def test_the_library_never_prints_or_exits(root):
    for path in library_files(root):
        assert not find_printing(path.read_text()), path
