import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kubeyarn.hadoop.errors import Malformed, YarnError
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security.tokens import Credentials
from tests.harness.java import java

OURS = Token(identifier=b"\xff" * 300, password=b"secret", kind="OURS", service="a:1,b:2")
FILE = bytes(Credentials({b"": OURS}, {b"our secret": b"x" * 128}))


def test_hadoop_reads_our_token_file_and_we_read_its(tmp_path):
    (path := tmp_path / "tokens").write_bytes(FILE)
    java("TokenFile.java", path)
    theirs = Token(identifier=bytes(200), password=b"\1", kind="KIND", service="é:1")
    assert Credentials.parse(path.read_bytes()) == Credentials(
        {b"": OURS, b"theirs": theirs}, {b"our secret": b"x" * 128, b"their secret": bytes(70000)}
    )


def test_padding_is_ignored_and_secrets_outlast_a_removed_token():
    kept = Credentials.parse(FILE + bytes(500)).without("OURS")
    assert Credentials.parse(bytes(kept)) == Credentials({}, {b"our secret": b"x" * 128})


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"token", "HDTS"),
        (b"HDTS\1", "Writable"),
        (FILE[:-1], "ends too soon"),
        (b"HDTS\0\xff", "negative"),
        (b"HDTS\0\x8c\x7f\xff\xff\xff", "ends too soon"),
    ],
)
def test_a_damaged_token_file_says_what_is_wrong(data, words):
    with pytest.raises(Malformed, match=words):
        Credentials.parse(data)


@settings(derandomize=True, max_examples=200)
@given(st.integers(5, len(FILE) - 1), st.binary(min_size=1, max_size=4))
def test_any_damage_is_refused_or_read_back_the_same(at, noise):
    try:
        read = Credentials.parse(FILE[:at] + noise + FILE[at + 1 :])
    except Malformed as error:
        assert "cannot be read" in str(error)
    else:
        assert Credentials.parse(bytes(read)) == read


@pytest.mark.parametrize("message", ["", " ", "\n\tat org.apache.hadoop.Some.method"])
def test_an_error_always_has_a_message(message):
    assert str(YarnError.named("java.lang.NullPointerException", message)) == "java.lang.NullPointerException"
    assert str(YarnError.named("", message))
