import pytest

from kubeyarn.client import Configuration, YarnError


def site(**properties):
    entries = (
        f"<property>\n<name>yarn.resourcemanager.{name}</name>\n<value>{value}</value>\n</property>"
        for name, value in properties.items()
    )
    return f"<configuration>\n{''.join(entries)}\n</configuration>\n"


CLEAN = site(hostname="rm.example", address="${yarn.resourcemanager.hostname}:18032")


def load(folder, content, **variables):
    (folder / "yarn-site.xml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Configuration.from_environment({"HADOOP_CONF_DIR": str(folder), **variables})


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f'<?xml version="1.0" encoding="latin-1"?><!-- é -->{CLEAN}'.encode("latin-1"),
        CLEAN.replace("<value>", "<value>\n  ").replace("</name>", " </name>"),
        CLEAN.replace("<configuration>", site(hostname="overridden").removesuffix("</configuration>\n")),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    configuration = load(tmp_path, content)
    assert (configuration.client_address, configuration.scheduler_address) == (
        ("rm.example", 18032),
        ("rm.example", 8030),
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "not well-formed"),
        (CLEAN[:-9], "not well-formed"),
        (site(), "sets neither"),
        (site(address="http://rm:8032"), "not HOST or HOST:PORT"),
        (site(address="rm:99999"), "not HOST or HOST:PORT"),
        (site(address="${yarn.resourcemanager.address}" * 9), "not HOST or HOST:PORT"),
        (site(**{"ha.enabled": "True"}), "several ResourceManagers"),
        ('<configuration><include xmlns="http://www.w3.org/2001/XInclude" href="a"/></configuration>', "includes"),
        (CLEAN + " " * 2**22, "larger than 4 MiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, content, words):
    with pytest.raises(YarnError, match=f"yarn-site.xml.*{words}"):
        load(tmp_path, content)


def test_a_missing_folder_or_a_wrong_token_file_says_so(tmp_path):
    with pytest.raises(YarnError, match="kubeyarn env"):
        Configuration.from_environment({})
    for name, words in (("gone", "No such file"), ("yarn-site.xml", "HDTS")):
        with pytest.raises(YarnError, match=f"{name}.*{words}"):
            load(tmp_path, CLEAN, HADOOP_TOKEN_FILE_LOCATION=str(tmp_path / name))
