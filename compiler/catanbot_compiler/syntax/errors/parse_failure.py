"""The tokens around a parse failure, with the open brackets and the nearby operands."""

from functools import cached_property

from catanbot_compiler.diagnostics.errors import Diagnostic, Edit
from catanbot_compiler.diagnostics.excerpt import locate
from catanbot_compiler.diagnostics.wording import write
from catanbot_compiler.language.builtins import KEYWORDS, PARTS, WALKS
from catanbot_compiler.language.vocabulary import FIELD_NAMES
from catanbot_compiler.syntax.lexer import CLOSER_OF, CLOSERS, Token, known_names, tokenise

COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "!="})
INFIX_LOGIC = {"&&": "and", "&": "and", "and": "and", "AND": "and", "||": "or", "|": "or", "or": "or", "OR": "or"}

# The tokens that end an operand, from the widest operand to the narrowest.
FORMULA = frozenset({";", ",", ":", "=", "?", "let", "fn", "in", "where", "for", "then", "else"})
TEST = FORMULA | frozenset(INFIX_LOGIC)
SUM = TEST | COMPARISONS
PRODUCT = SUM | {"+", "-"}
FACTOR = PRODUCT | {"*", "/"}


class ParseFailure:
    """Indexes are relative to the failure: `here[0]` is the unexpected token, and `here[-1]` the one before it."""

    def __init__(self, code: str, offset: int) -> None:
        self.code = code
        self.before = tokenise(code, 0, offset)
        self._tokens = self.before + tokenise(code, offset)
        self.statement = 0  # the index of the current statement's first token
        while self[self.statement - 1].text not in (";", ""):
            self.statement -= 1
        self.open: list[int] = []  # the brackets open here, innermost last
        for index in range(self.statement, 0):
            if self[index].text in CLOSER_OF:
                self.open.append(index)
            elif self[index].text in CLOSERS:
                self.open.pop()

    def __getitem__(self, index: int) -> Token:
        position = len(self.before) + index
        return self._tokens[position] if 0 <= position < len(self._tokens) else Token("end", "", len(self.code))

    def error(self, cause: str, fix: str | None = None, at: int = 0, edit: Edit | None = None) -> Diagnostic:
        return Diagnostic("syntax", self[at].start, cause, fix, edit)

    def rewrite(self, cause: str, first: int, last: int, text: str, fix: str | None = None) -> Diagnostic:
        """An error whose fix is to write `text` in place of the tokens from one to another, both included."""
        if first > last:
            return self.error(cause)
        return self.error(cause, fix or write(text), edit=Edit(self[first].start, self[last].end, text))

    def substitute(self, cause: str, index: int, word: str) -> Diagnostic:
        return self.rewrite(cause, index, index, word, f"Write {word} in place of {self[index]}.")

    def respell(self, cause: str, last: int, operator: str) -> Diagnostic:
        """An error whose fix is another operator here. The message shows it with its operands."""
        reach = SUM if operator in COMPARISONS else FACTOR
        fix = write(f"{self.left(reach)} {operator} {self.right(reach, of=last)}")
        return self.rewrite(cause, 0, last, operator, fix)

    def insert(self, cause: str, after: int, text: str, fix: str) -> Diagnostic:
        return self.error(cause, fix, edit=Edit(self[after].end, self[after].end, text))

    @cached_property
    def known_names(self) -> frozenset[str]:
        return known_names(self.code)

    @cached_property
    def known_words(self) -> frozenset[str]:
        return self.known_names | FIELD_NAMES | {*KEYWORDS, *PARTS}

    def is_used_elsewhere(self, index: int) -> bool:
        return sum(token.text == self[index].text for token in self._tokens) > 1

    def rest_of_line(self, index: int) -> str:
        return self.code[self[index].start :].partition("\n")[0]

    def line(self, index: int) -> int:
        return locate(self.code, self[index].start)[0]

    def touches(self, index: int) -> bool:
        """Whether a token follows the one before it with nothing between."""
        return self[index - 1].end == self[index].start

    def on_new_line(self, index: int) -> bool:
        return "\n" in self.code[self[index - 1].end : self[index].start]

    def begins_statement(self, index: int) -> bool:
        return self[index].text in ("let", "fn") or (self[index].text in PARTS and self[index + 1].text == ":")

    def quote(self, first: int, last: int) -> str:
        """The text from one token to another, both included, on one line."""
        return " ".join(self.code[self[first].start : self[last].end].split()) if first <= last else "..."

    def first_of_operand(self, last: int, boundaries: frozenset[str]) -> int:
        return self._boundary(last, -1, boundaries) + 1

    def last_of_operand(self, first: int, boundaries: frozenset[str]) -> int:
        return self._boundary(first, 1, boundaries) - 1

    def left(self, boundaries: frozenset[str], of: int = 0) -> str:
        """The operand that ends just before a token."""
        return self.quote(self.first_of_operand(of - 1, boundaries), of - 1)

    def right(self, boundaries: frozenset[str], of: int = 0) -> str:
        """The operand that starts just after a token."""
        return self.quote(of + 1, self.last_of_operand(of + 1, boundaries))

    def holds_sum(self, first: int, last: int) -> bool:
        """Whether terms are added or subtracted between two tokens, outside any brackets."""
        return self.last_of_operand(first + (self[first].text == "-"), frozenset("+-")) < last

    @property
    def callee(self) -> str:
        """The name before the innermost open bracket, if there is one."""
        return self[self.open[-1] - 1].text if self.open and self[self.open[-1] - 1].is_name else ""

    @property
    def in_declaration_head(self) -> bool:
        """Whether the statement is a let or a function that has not yet reached its =."""
        seen = [self[index].text for index in range(self.statement, 0)]
        return seen[:1] in (["let"], ["fn"]) and "=" not in seen

    @property
    def in_walk_head(self) -> bool:
        """Whether the innermost open bracket is a walk that has not yet reached its colon."""
        if self.callee not in WALKS or self.open[-1] + 2 >= 0 or self[self.open[-1] + 2].text != "in":
            return False
        return self._boundary(-1, -1, frozenset({":"})) == self.open[-1]

    def is_closed(self, bracket: int) -> bool:
        return self[self._boundary(bracket + 1, 1, frozenset())].kind != "end"

    def _boundary(self, index: int, step: int, boundaries: frozenset[str]) -> int:
        """Scans in one direction for a boundary, an enclosing bracket or the end, skipping nested brackets."""
        depth = 0
        while (token := self[index]).kind != "end":
            if token.text in CLOSER_OF or token.text in CLOSERS:
                depth += step if token.text in CLOSER_OF else -step
            if depth < 0 or (depth == 0 and token.text in boundaries and not self._is_prefix(index, step, boundaries)):
                break
            index += step
        return index

    def _is_prefix(self, index: int, step: int, boundaries: frozenset[str]) -> bool:
        """Whether a token belongs to the operand after it, as a call of `and` does, or a unary minus."""
        before = self[index - 1]
        if before.ends_value and before.text not in (*INFIX_LOGIC, "mod", "not"):
            return False
        if self[index].text == "-":
            return step > 0 or boundaries is not FACTOR  # the base of `-x ^ 2` is x
        return self[index].text in ("and", "or")
