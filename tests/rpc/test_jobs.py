"""What a job brings along from YARN: its image, its user's name and its configuration."""

import pytest

from e2e.conformance.target import refused, text_of
from kubeyarn.cli.reasons import _headline
from kubeyarn.client import Launch, Submission, YarnError
from kubeyarn.hadoop.conf import site, site_files
from tests.harness.waiting import says, until


def docker(image, **more):
    variables = {"TYPE": "docker", "DOCKER_IMAGE": image} | more
    return Launch("sleep 600", {f"YARN_CONTAINER_RUNTIME_{name}": value for name, value in variables.items()})


async def test_a_job_chooses_one_of_the_images_that_its_queue_allows(hadoop, target):
    hadoop.edit_queue(submissions={"images": ["example.com/team/*", "a[b]"]})
    for launch, words in (
        (docker("example.com/other/job"), "does not allow the image 'example.com/other/job'"),
        (docker("ab"), "spec.submissions.images"),
        (docker("example.com/team/a b"), "does not allow"),
        (docker("example.com/team/job", DOCKER_MOUNTS="/etc:/etc:ro"), "DOCKER_MOUNTS is not supported"),
        (docker("example.com/team/job", TYPE="runc"), "may be default or docker"),
    ):
        with refused(YarnError, saying=words):
            await target.submit(master=launch)

    master = await target.managed(environment=docker("example.com/team/job:1").environment)
    await master.register()
    first, second = await master.get(2)
    await master.nodes.start(first, docker("example.com/team/job:1", DOCKER_RUN_PRIVILEGED_CONTAINER="false"))
    with refused(YarnError, saying="a job has one image"):
        await master.nodes.start(second, docker("example.com/team/job:2"))
    assert [each["spec"]["containers"][0]["image"] for each in hadoop.api.list("Pod")] == ["example.com/team/job:1"] * 3


@pytest.mark.parametrize(("flags", "name"), [((), "owner"), (("--user-name", "etl.batch"), "etl.batch")])
async def test_a_client_and_its_containers_have_the_same_user_name(hadoop, flags, name):
    environment = hadoop.exported(hadoop.run_env(hadoop.user("owner", "create"), hadoop.folder / "conf", *flags))
    launch = Launch(f"echo $USER $HADOOP_USER_NAME >{hadoop.shared}/name")
    async with hadoop.client(environment) as yarn:
        identity = await yarn.submit(Submission("job", launch, queue=hadoop.name))
        assert (await yarn.report(identity)).user == hadoop.user_name("owner")
    assert (await text_of(hadoop.shared / "name")).split() == [environment["HADOOP_USER_NAME"], name] == [name, name]


OLD = {"yarn.resourcemanager.ha.enabled": "true", "yarn.application.classpath": "/opt/*"}
OLD |= {"yarn.resourcemanager.am.max-attempts": "10"}


@pytest.fixture
def old(hadoop):
    (folder := hadoop.shared / "conf").mkdir()
    site_files.write(folder / "included.xml", OLD | {site.HOST: "old"})
    (folder / "yarn-site.xml").write_text('<configuration><include href="included.xml"/></configuration>')
    (folder / "core-site.xml").write_text("<configuration/>")
    return folder


def is_redirected(hadoop, folder):
    properties = site_files.properties(site_files.parse(folder / "yarn-site.xml"))
    assert (folder / "core-site.xml").read_text() == "<configuration/>"
    assert [properties.get(name) for name in OLD] == [None, "/opt/*", "2"] and "old" not in properties.values()
    return properties[site.CLIENT_ADDRESS] == f"127.0.0.1:{hadoop.ports['client']}"


def test_env_keeps_a_clusters_configuration_but_for_its_addresses(hadoop, old):
    kubeconfig, folder = hadoop.user("owner"), hadoop.folder / "new"
    for _ in range(2):
        hadoop.exported(hadoop.run_env(kubeconfig, folder, "--base", old))
    assert is_redirected(hadoop, folder)
    for flags, words in ((("--base", folder), "other than"), (("--user-name", "a/b"), "cannot be a HADOOP_USER_NAME")):
        assert words in hadoop.run_env(kubeconfig, folder, *flags).output


async def test_a_container_gets_the_mounted_configuration_but_for_its_addresses(hadoop, target, old):
    main = {"name": "main", "env": [{"name": "HADOOP_CONF_DIR", "value": str(old)}]}
    hadoop.edit_queue(submissions={"podTemplate": {"spec": {"containers": [main]}}})
    await (await target.registered()).run(f"cp -rL $HADOOP_CONF_DIR {hadoop.shared}/seen; echo >{hadoop.shared}/done")
    await text_of(hadoop.shared / "done")
    assert is_redirected(hadoop, hadoop.shared / "seen")

    (old / "yarn-site.xml").write_text("<configuration>")
    report = await target.yarn.wait(await target.submit(master=Launch("true"), max_attempts=1))
    assert f"{old}/yarn-site.xml is not well-formed XML" in report.diagnostics


async def test_a_refused_start_is_in_the_diagnostics_and_an_event(hadoop, target):
    master = await target.registered()
    [container] = await master.get()
    with refused(YarnError, saying="a job has one image"):
        await master.nodes.start(container, docker("example.com/other"))
    name = hadoop.resource_of(master.id)
    hadoop.application(name, diagnostics=says("refused to start", "a job has one image"))
    assert "refused" in _headline(hadoop.api.get("YarnApplication", name))  # The first line of `kubeyarn why`.
    until(lambda: "StartContainerError" in hadoop.reasons(name))
    assert "a job has one image" in hadoop.api.list("YarnContainer")[0]["status"]["diagnostics"]
    await master.nodes.start(container, Launch("sleep 600"))
    hadoop.application(name, diagnostics="", containers={"running": 1})


async def test_an_id_from_before_a_restart_is_only_for_the_one_who_got_it(hadoop):
    owner, thief = hadoop.environment("owner", "create"), hadoop.environment("thief", "create")
    async with hadoop.client(owner) as yarn:
        identity = await yarn.new_application()
    hadoop.operator.restart()
    async with hadoop.client(thief) as yarn:
        with refused(YarnError, saying="was not given out"):
            await yarn.submit(Submission("job", queue=hadoop.name), identity)
    async with hadoop.client(owner) as yarn:
        assert await yarn.submit(Submission("job", queue=hadoop.name), identity) == identity
