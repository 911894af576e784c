"""Split the text of pipes into words as a shell would, with braces for alternatives. Nothing is run."""

import re

from pathsieve.errors import UserError

MOST_ALTERNATIVES = 1000
LONGEST_TEXT = 100_000
_DEEPEST_BRACES = 20

_TOKEN = re.compile(
    r"""(?P<space>(?:[^\S\n]|\\\r?\n)+)
      | (?P<comment>(?<![^\s|])\#[^\n]*)
      | (?P<mark>[|{},\n])
      | '(?P<single>[^']*)'
      | "(?P<double>(?:[^"\\]|\\.)*)"
      | \\(?P<escaped>.)
      | (?P<plain>[^\s|{},'"\\]+)""",
    re.VERBOSE | re.DOTALL,
)

Token = tuple[str, str]  # (a mark, " " for space, or "text"; the characters)
Pipe = list[list[str]]  # the words of each command


def pipes_in(text: str) -> list[Pipe]:
    """Every pipe that the text stands for. A line break ends a pipe unless it stands beside a `|`."""
    if len(text) > LONGEST_TEXT:
        raise UserError(f"A recipe is at most {LONGEST_TEXT:,} characters long. Is this the right file?")
    pipes = [_commands(tokens) for line in _lines(_tokens(text)) for tokens in _expanded(line)]
    _limit(len(pipes))
    return [pipe for pipe in pipes if pipe]


def _tokens(text: str) -> list[Token]:
    tokens, position = [], 0
    while position < len(text):
        found = _TOKEN.match(text, position)
        if found is None:
            raise UserError(f"The recipe has an unfinished quote at {text[position : position + 30]!r}.")
        kind = str(found.lastgroup)
        if kind == "mark":
            tokens.append((found[kind], found[kind]))
        elif kind in ("space", "comment"):
            tokens.append((" ", ""))
        else:
            tokens.append(
                ("text", re.sub(r'\\(["\\$`])', r"\1", found[kind]) if kind == "double" else found[kind])
            )
        position = found.end()
    return tokens


def _lines(tokens: list[Token]) -> list[list[Token]]:
    lines: list[list[Token]] = [[]]
    depth, previous, after_break = 0, "|", False
    for token in tokens:
        if token[0] in " \n":
            after_break = after_break or token[0] == "\n"
            lines[-1].append((" ", ""))
            continue
        if after_break and depth == 0 and "|" not in (previous, token[0]):
            lines.append([])
        lines[-1].append(token)
        previous, after_break = token[0], False
        depth += (token[0] == "{") - (token[0] == "}")
        if not 0 <= depth <= _DEEPEST_BRACES:
            break
    if depth:
        raise UserError("The recipe's braces do not pair up. Write alternatives as {ridge,lasso}.")
    return lines


def _expanded(tokens: list[Token]) -> list[list[Token]]:
    # For each open brace: what stood before it, and its alternatives so far.
    open_braces: list[tuple[list[list[Token]], list[list[Token]]]] = []
    current: list[list[Token]] = [[]]
    for token in tokens:
        if token[0] == "{":
            open_braces.append((current, []))
            current = [[]]
        elif token[0] in ",}" and open_braces:
            before, alternatives = open_braces[-1]
            alternatives += current
            _limit(len(before) * len(alternatives))
            current = [[]]
            if token[0] == "}":
                open_braces.pop()
                current = [start + rest for start in before for rest in alternatives]
        else:
            for variant in current:
                variant.append(token)
    return current


def _commands(tokens: list[Token]) -> Pipe:
    commands: Pipe = [[]]
    in_word = False
    for kind, characters in tokens:
        if kind == "|":
            commands.append([])
        elif kind != " " and in_word:
            commands[-1][-1] += characters
        elif kind != " ":
            commands[-1].append(characters)
        in_word = kind not in ("|", " ")
    return [words for words in commands if words]


def _limit(count: int) -> None:
    if count > MOST_ALTERNATIVES:
        raise UserError(f"The recipe has over {MOST_ALTERNATIVES:,} alternatives. Compare fewer at a time.")
