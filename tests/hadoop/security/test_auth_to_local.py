import pytest

from kubeyarn.hadoop.errors import AccessDenied, Misconfigured
from kubeyarn.hadoop.security.auth_to_local import AuthToLocal

RULES = r"""
    RULE:[2:$1/$2@$0](nn/.*@HOME\.TEST)s/.*/hdfs/
    RULE:[1:$1@$0](.*@\QCORP.TEST\E$)s/@\QCORP.TEST\E$///L
    RULE:[2:$1;$2](^.*;admin$)s/^(.*);(a).*$/$2_$1\$/RULE:[1:$1@$0](.*\..*@DOTS)s/[.@]/-/g
    RULE:[1:$1@$0](.*@RAW)
    DEFAULT
"""


@pytest.mark.parametrize("text", [RULES, RULES.replace("\n", "\r\n"), " ".join(RULES.split())])
def test_the_first_rule_that_fits_gives_the_name(text):
    expected = {
        "alice@HOME.TEST": "alice",
        "oozie/gateway@HOME.TEST": "oozie",
        "nn/first@HOME.TEST": "hdfs",
        "Bob.Smith@CORP.TEST": "bob.smith",
        "carol/admin@ANY.TEST": "a_carol$",
        "a.b.c@DOTS": "a-b-c-DOTS",
        "short": "short",
    }
    assert {each: AuthToLocal(text, "HOME.TEST").short_name(each) for each in expected} == expected


@pytest.mark.parametrize(
    ("principal", "words"),
    [
        ("alice@CORPxTEST", "no rule"),
        ("alice@home.test", "DEFAULT takes only the realm HOME.TEST"),
        ("alice/host", "no rule"),
        ("alice@RAW", "would be the user 'alice@RAW'"),
        ("system:admin@HOME.TEST", "would be the user"),
        ("system:admin", "would be the user"),
        ("alice\n@HOME.TEST", "would be the user"),
        ("a/b/c@HOME.TEST", "is not NAME@REALM"),
        (r"alice\@HOME.TEST@OTHER", "is not NAME@REALM"),
        ("a" * 600, "is not NAME@REALM"),
    ],
)
def test_a_principal_that_would_not_be_a_plain_name_is_refused(principal, words):
    with pytest.raises(AccessDenied, match=words):
        AuthToLocal(RULES, "HOME.TEST").short_name(principal)


@pytest.mark.parametrize("rule", ["default", "RULE:[1:$2]", "RULE:[1:$]", "RULE:[1:$1]([)", "RULE:[1:$1]s/a/$1/", "#"])
def test_a_wrong_rule_is_named(rule):
    with pytest.raises(Misconfigured, match="cannot be used") as raised:
        AuthToLocal(f"DEFAULT\n{rule}\nDEFAULT", "HOME.TEST")
    assert repr(rule) in str(raised.value)
