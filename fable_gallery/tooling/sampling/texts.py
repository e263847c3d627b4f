"""Finds email addresses, phone numbers and credentials in free text, and makes up others."""

import re
from itertools import chain

REDACTED = "redacted"
SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase|code)|pwd|secret|cookie|credential|jwt|authorization"
    r"|(?:api|access|private|secret|session|signing|encryption)[\ _-]?key)s?"
    r"|(?:api|access|auth|refresh)[\ _-]?tokens|token"
)
_EMAIL = re.compile(r"[\w.+%][\w.+%'-]{0,63}(?:[@\uff20]|%40)(?:[\w-]{1,63}\.){1,8}[^\W\d_][\w-]+")
_CREDENTIAL = re.compile(
    r"""(?P<before>\bBearer\ |://(?=[^\s/@]{1,200}@)|\binput_value=
        |(?i:authorization["']?\ ?[:=]\ ?["']?(?:basic|bearer|token)\ )
        |(?i:[?&][\w-]{0,20}(?:key|sig|signature)=)(?=[^\s&]{12})
        |(?i:NAME)(?:["']?\ ?[:=]\ ?["']|=|(?::|\ =|\ is)\ (?=[^\s]{0,40}\d)))
        (?:(?<=input_value=).{1,200}?(?=,\ input_type)|(?<=://)[^@]+
        |(?<=")[^"\n]{1,200}(?=")|(?<=')[^'\n]{1,200}(?=')|(?!\d+\b[,.]?\ )[^\s"'&,;]{4,})
    |\b(?:[spr]k[-_]|gh[oprsu]_|github_pat_|glpat-|hf_|whsec_|xox[abp]-|AKIA|AIza|eyJ)[\w.-]{16,}
    |-----BEGIN[A-Z\ ]{1,20}PRIVATE\ KEY-----[^-]*""".replace("NAME", SECRET_NAME),
    re.VERBOSE,
)
# What else is written with many digits comes first, so that it is passed over whole.
_NUMBER = re.compile(
    r"""(?<![\d+])
        (?:[12]\d{3}[-/.][01]?\d[-/.][0-3]?\d|[0-3]?\d[-/.][0-3]?\d[-/.][12]\d{3})(?![\d-])
    |\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b[A-Z]{2,}[-_\#]?\d[\d-]*|\d\d?:\d\d[\d:.]*
    |(?P<phone>(?<![\d.\#$€£])(?:\(?\+|%2B|\(|(?<![A-Za-z]))\d
        (?:[\ \xa0\u202f().\u2010-\u2015\u2212\u30fc\uff0d/-]{0,3}
        (?!\d{4}-\d\d-\d\d(?![\d-])|\d\d?:\d\d)\d){6,40})""",
    re.VERBOSE,
)
_NO_PHONE = re.compile(
    r"\d+\.\d+|\d{1,3}(\.\d{1,3}){3}|[1-9]\d?(\s\d\d?)+|[\d.]+\s[-\u2013]\s[\d.]+|1\d{12,}"
)
_LOCAL_NUMBER = re.compile(r"\+.*|0\d+\D.*|[2-9]\d\d-\d{4}|[2-9]\d{3} \d{4}")


class StandIns:
    """Replacements for one call. Equal values stay equal, and different ones stay different."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def number_of(self, value: str) -> int:
        return self._numbers.setdefault(value.casefold(), len(self._numbers) + 1)

    def in_text(self, text: str, *, is_id: bool = False) -> str:
        """`is_id` says that the text is a reference of some kind, which may be all digits."""
        text = _CREDENTIAL.sub(lambda found: (found["before"] or "") + REDACTED, text)
        if "@" in text or "%40" in text or "\uff20" in text:
            text = _EMAIL.sub(self._email, text)
        return text if is_id and text.isdigit() else _NUMBER.sub(self._number, text)

    def phone(self, text: str) -> str:
        """The text with the digits of a number that is reserved for fiction, in its own layout."""
        digits = re.sub(r"\D", "", text)
        made_up = f"20255501{self.number_of(digits[-7:]) % 100:02}"[-len(digits) :]
        # What comes before ten digits is a country's code or a trunk prefix.
        prefix = digits[: min(max(len(digits) - 10, digits[:1] == "0"), 3)]
        new = chain(prefix, made_up.rjust(len(digits), "0")[len(prefix) :])
        return re.sub(r"\d", lambda _: next(new), text)

    def _email(self, found: re.Match[str]) -> str:
        number = self.number_of(found[0].replace("%40", "@"))
        return f"person{number}{'%40' if '%40' in found[0] else '@'}example.com"

    def _number(self, found: re.Match[str]) -> str:
        before, plus, text = found[0].rpartition("%2B")
        is_long = sum(map(str.isdigit, text)) >= 9 or _LOCAL_NUMBER.fullmatch(text)
        is_phone = found["phone"] and (plus or (is_long and not _NO_PHONE.fullmatch(text)))
        return before + plus + self.phone(text) if is_phone else found[0]
