"""Site files that include others, and what becomes of a YARN cluster's own."""

import subprocess
import sys

import pytest

from kubeyarn.hadoop.conf import redirect, site, site_files, timeline_site
from kubeyarn.hadoop.errors import Misconfigured
from kubeyarn.hadoop.proto.own_pb2 import Addresses


def xml(*parts):
    return f'<configuration xmlns:xi="http://www.w3.org/2001/XInclude">{"".join(parts)}</configuration>'


def entry(name, value, final="false"):
    return f'<property name="{name}" value="{value}" final="{final}"/>'


def include(href, inner=""):
    return f'<xi:include href="{href}">{inner}</xi:include>'


def read(path):
    return site_files.properties(site_files.parse(path))


def test_an_include_counts_at_its_place_and_may_be_nested_or_have_a_fallback(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/inner.xml").write_text(xml(entry("c", "inner")))
    (tmp_path / "more/outer.xml").write_text(xml(entry("a", "outer"), entry("b", "outer"), include("inner.xml")))
    (tmp_path / "by url.xml").write_text(xml(entry("e", "url")))
    fallback = f"<xi:fallback>{entry('d', 'fallback')}</xi:fallback>"
    unused = f"<xi:fallback>{entry('f', 'unused')}</xi:fallback>"
    parts = entry("a", "top"), include("more/outer.xml", unused), entry("b", "top"), include("gone.xml", fallback)
    (tmp_path / "site.xml").write_text(xml(*parts, include((tmp_path / "by url.xml").as_uri())))
    assert read(tmp_path / "site.xml") == {"a": "outer", "b": "top", "c": "inner", "d": "fallback", "e": "url"}


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([include("site.xml")], "includes itself"),
        ([include("gone.xml")], "'gone.xml', which is not there"),
        ([include("http://127.0.0.1:1/a.xml")], "which is not a file"),
        ([include("large.xml")] * 5, "larger than 4 MiB with what it includes"),
        ([include("small.xml")] * 257, "more than 256 includes"),
    ],
)
def test_an_include_that_cannot_be_followed_is_named(tmp_path, parts, words):
    (tmp_path / "large.xml").write_text(xml(" " * 2**20))
    (tmp_path / "small.xml").write_text(xml())
    (tmp_path / "site.xml").write_text(xml(*parts))
    with pytest.raises(Misconfigured, match=words):
        read(tmp_path / "site.xml")


@pytest.mark.parametrize(
    "use", ['<a b="{}"/>', "<a>{}</a>", "<a/>"], ids=["in an attribute", "in text", "in an attribute's default"]
)
def test_entities_are_refused_before_they_take_memory(tmp_path, use):
    """The parser's own guard lets a file grow a hundredfold."""
    uses = "&big;" * 100
    default = f'<!ATTLIST a b CDATA "{uses}">' if use == "<a/>" else ""
    doctype = f'<!DOCTYPE a [<!ENTITY big "&part;"><!ENTITY part "{"x" * 3 * 2**20}">{default}]>'
    (path := tmp_path / "site.xml").write_text(doctype + use.format(uses))
    program = (
        "import pathlib, sys; from kubeyarn.hadoop.conf import site_files; site_files.parse(pathlib.Path(sys.argv[1]))"
    )
    command = ["prlimit", f"--data={96 * 2**20}", sys.executable, "-c", program, path]
    assert "with its DOCTYPE's entities" in subprocess.run(command, capture_output=True, text=True).stderr


def test_no_file_leads_to_the_old_resource_manager_and_its_machine_keeps_its_other_services(tmp_path):
    files = {
        "yarn-site.xml": xml(entry(site.HOST, "old"), entry("yarn.log.server.url", "${yarn.resourcemanager.hostname}")),
        "core-site.xml": xml(include("ha.xml"), entry("own", "kept", final="true")),
        "ha.xml": xml(entry("yarn.resourcemanager.ha.enabled", "true", final="true")),
        "mapred-site.xml": xml(
            entry("history", "${yarn.resourcemanager.hostname}:1"), entry(site.WEB_ADDRESS, "old:2")
        ),
        "hdfs-site.xml": xml(entry("dfs.replication", "2")),
        "other-site.xml": "not for Hadoop",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    ours = site.yarn_site(Addresses(host="new", client_port=8032))
    sites = redirect.redirected(files, lambda name: site_files.parse(tmp_path / name), ours, {})
    assert {name: each.properties for name, each in sites.items()} == {
        "yarn-site.xml": {"yarn.log.server.url": "old"} | ours,
        "core-site.xml": {"own": "kept"},
        "mapred-site.xml": {"history": "old:1"},
    }
    assert (ours[site.HOST], ours["yarn.resourcemanager.admin.address"]) == ("new", "new:8032")
    sites["core-site.xml"].write(tmp_path / "written.xml")
    assert site_files.finals(site_files.parse(tmp_path / "written.xml")) == {"own"}


def test_the_renewers_name_stays_unless_the_operator_has_its_own_and_so_does_the_estates_protection(tmp_path):
    old = {site.PRINCIPAL: "yarn/_HOST@REALM", f"{site.PRINCIPAL}.pattern": "yarn/*"}
    site_files.write(tmp_path / "yarn-site.xml", old)
    site_files.write(tmp_path / "core-site.xml", {"hadoop.rpc.protection": "integrity"})

    def written(*names, **fields):
        addresses = Addresses(host="new", protections="privacy,integrity", **fields)
        ours, defaults = site.yarn_site(addresses), site.defaults(addresses)
        sites = redirect.redirected(names, lambda name: site_files.parse(tmp_path / name), ours, defaults)
        return {name: value for name, value in sites["yarn-site.xml"].properties.items() if ".pr" in name}

    assert written("yarn-site.xml") == old | {"hadoop.rpc.protection": "privacy,integrity"}
    assert written("yarn-site.xml", "core-site.xml", principal="rm/new@REALM") == {site.PRINCIPAL: "rm/new@REALM"}


@pytest.mark.parametrize(("version", "becomes", "sign_in"), [("1.5f", "1.0f", None), ("2.0", "2.0", "kerberos")])
def test_the_timeline_service_stays_on_with_our_addresses_if_there_is_a_collector(tmp_path, version, becomes, sign_in):
    old = {"enabled": "true", "version": version, "hostname": "old", "http-authentication.type": "simple"}
    theirs = {timeline_site.PREFIX + name: value for name, value in old.items()} | {site.AUTHENTICATION: "kerberos"}
    site_files.write(tmp_path / site.YARN_SITE, theirs)

    def written(**fields):
        addresses = Addresses(host="new", client_port=8032, web_port=8088, principal="rm/new@REALM", **fields)
        ours = site.yarn_site(addresses) | timeline_site.properties(addresses)
        [found] = redirect.redirected(
            [site.YARN_SITE], lambda name: site_files.parse(tmp_path / name), ours, {}
        ).values()
        return {
            name.removeprefix(timeline_site.PREFIX): value
            for name, value in found.properties.items()
            if "timeline" in name
        }

    assert written() == {}
    found = written(collector={"host": "logs", "port": 8042})
    names = (
        "enabled",
        "version",
        "webapp.address",
        "address",
        "reader.webapp.address",
        "hostname",
        "http-authentication.type",
    )
    assert [found.get(each) for each in names] == ["true", becomes, "logs:8042", "new:8032", "new:8088", None, sign_in]
