from parsimonious.exceptions import ParseError as ParseError
from parsimonious.grammar import Grammar as Grammar
