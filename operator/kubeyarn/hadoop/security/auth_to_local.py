"""Turns a Kerberos principal into a short name, by rules like those of `hadoop.security.auth_to_local`."""

import re
from dataclasses import dataclass

from kubeyarn.core.records.acls import USER_NAME
from kubeyarn.hadoop.errors import AccessDenied, Misconfigured

MAX_PRINCIPAL = 512
_PRINCIPAL = re.compile(r"([^/@\\]+)(?:/([^/@\\]+))?(?:@([^/@\\]+))?")
_RULE = re.compile(
    r"\s*(?:DEFAULT|RULE:\[(?P<parts>[0-9]{1,3}):(?P<template>[^]]*)](?:\((?P<filter>[^)]*)\))?"
    r"(?:s/(?P<old>[^/]*)/(?P<new>[^/]*)/(?P<all>g)?)?)/?(?P<lower>L)?"
)


@dataclass(frozen=True)
class _Rule:
    """One RULE:[PARTS:TEMPLATE](FILTER)s/OLD/NEW/g/L. In its template, $0 is the realm and $1 the first part."""

    parts: int | None  # It applies to principals of this many parts. With None, to all of the default realm.
    template: str
    filter: re.Pattern[str] | None
    old: re.Pattern[str] | None
    new: str
    replaces_all: bool
    lowers: bool

    def apply(self, realm_and_parts: list[str], default_realm: str) -> str | None:
        realm, *parts = realm_and_parts
        applies = realm == default_realm if self.parts is None else len(parts) == self.parts
        if not applies:
            return None
        name = re.sub(r"\$([0-9]+)", lambda found: realm_and_parts[int(found[1])], self.template)
        if self.filter and not self.filter.fullmatch(name):
            return None
        name = self.old.sub(self.new, name, count=0 if self.replaces_all else 1) if self.old else name
        return name.lower() if self.lowers else name


def _pattern(java: str | None) -> re.Pattern[str] | None:
    """Compiles one of Java's expressions. Python lacks its \\Q...\\E, which rules have around a realm."""
    if java is None:
        return None
    return re.compile(re.sub(r"\\Q(.*?)(?:\\E|$)|\\.", lambda at: at[0] if at[1] is None else re.escape(at[1]), java))


def _replacement(java: str) -> str:
    """Java writes a group as $1, and takes what follows a backslash as it is."""
    return re.sub(r"\$([0-9])|\\(.)", lambda at: rf"\g<{at[1]}>" if at[1] else at[2].replace("\\", r"\\"), java)


def _rule(found: re.Match[str]) -> _Rule:
    parts, template = int(found["parts"]) if found["parts"] else None, found["template"] or "$1"
    if any(not each or len(each) > 3 or int(each) > (parts or 1) for each in re.findall(r"\$([0-9]*)", template)):
        raise ValueError(f"its $ must be followed by a number up to {parts}")
    old, new = _pattern(found["old"]), _replacement(found["new"] or "")
    if old:
        old.sub(new, "")  # This finds a reference to a group that the expression lacks.
    return _Rule(parts, template, _pattern(found["filter"]), old, new, bool(found["all"]), bool(found["lower"]))


class AuthToLocal:
    """Applies the first rule that fits a principal. DEFAULT fits those of `default_realm`."""

    def __init__(self, text: str, default_realm: str) -> None:
        self._default_realm = default_realm
        self._rules: list[_Rule] = []
        text, at = text.strip(), 0
        while at < len(text):
            try:
                if (found := _RULE.match(text, at)) is None:
                    raise ValueError("it is neither DEFAULT nor RULE:[N:TEMPLATE](FILTER)s/OLD/NEW/")
                self._rules.append(_rule(found))
            except (ValueError, re.error, OverflowError, RecursionError) as error:
                raise Misconfigured(f"the rule {text[at:].split()[0][:200]!r} cannot be used: {error}") from error
            at = found.end()

    def short_name(self, principal: str) -> str:
        """Gives the user's name. As on Hadoop, a name with neither a host nor a realm is short already."""
        if len(principal) > MAX_PRINCIPAL or not (found := _PRINCIPAL.fullmatch(principal)):
            raise AccessDenied(f"{principal[:MAX_PRINCIPAL]!r} is not NAME@REALM or NAME/HOST@REALM")
        parts = [found[3] or "", *filter(None, (found[1], found[2]))]
        names = (rule.apply(parts, self._default_realm) for rule in self._rules)
        is_short = not (found[2] or found[3])
        name = principal if is_short else next((each for each in names if each is not None), None)
        if name is None:
            raise AccessDenied(
                f"no rule of settings.kerberos.authToLocal applies to {principal!r}; DEFAULT takes only the realm "
                f"{self._default_realm}"
            )
        if not re.fullmatch(USER_NAME, name) or "@" in name:
            raise AccessDenied(
                f"{principal!r} would be the user {name[:200]!r}, but a name has letters, digits and -_.$"
            )
        return name
