"""Each shell completes commands, options and their values, from the files beside the program."""

import subprocess
from pathlib import Path

import pytest

BASH = """source "$0/metaballs.bash"; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_metaballs metaballs "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
FISH = "source $argv[1]/metaballs.fish; complete -C $argv[2] | cut -f1"
# Zsh completes only at a terminal. After the tab, the line is made to print itself.
ZSH = r"""cp $0/metaballs.zsh _metaballs; zmodload zsh/zpty; zpty shell zsh -fi
zpty -w shell 'fpath+=($PWD); autoload compinit; compinit -uD; bindkey -e'
zpty -w shell "$1"$'\t\C-aprint -l >line \C-e; exit'
while zpty -r shell >/dev/null; do done; tail -n 1 line"""


@pytest.mark.parametrize(("shell", "script"), [("bash", BASH), ("fish", FISH), ("zsh", ZSH)])
@pytest.mark.parametrize(
    ("line", "word"),
    [("ren", "render"), ("render a.csv --sty", "--style"), ("mesh --kernel wy", "wyvill")],
)
def test_completion(metaballs, tmp_path, shell, script, line, word):
    command = [shell, "-c", script, Path(metaballs.path).parent, f"metaballs {line}"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True, timeout=60)
    assert printed.strip().rstrip("=") == word
