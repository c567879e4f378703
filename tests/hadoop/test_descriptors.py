"""Our .proto files, held against the descriptors that are compiled into Hadoop's jars."""

import pytest
from google.protobuf import descriptor_pb2, descriptor_pool

from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2, nodes_pb2, own_pb2, records_pb2, rpc_pb2
from tests.harness.java import java

YARN = "org.apache.hadoop.yarn.proto."
CLASSES = [
    *(
        YARN + name
        for name in (
            "ApplicationClientProtocol",
            "ApplicationMasterProtocol",
            "ContainerManagementProtocol",
            "ResourceTracker",
        )
    ),
    "org.apache.hadoop.hdfs.protocol.proto.ClientNamenodeProtocolProtos",
    YARN + "YarnSecurityTokenProtos",
    *(
        f"org.apache.hadoop.ipc.protobuf.{name}Protos"
        for name in ("RpcHeader", "ProtobufRpcEngine2", "IpcConnectionContext")
    ),
]
# The messages that no method leads to.
OUTSIDE_CALLS = {
    rpc_pb2.CallHeader: "common.RpcRequestHeader",
    rpc_pb2.MethodHeader: "common.RequestHeader",
    rpc_pb2.ReplyHeader: "common.RpcResponseHeader",
    rpc_pb2.Sasl: "common.RpcSasl",
    rpc_pb2.ConnectionContext: "common.IpcConnectionContext",
    records_pb2.MasterIdentifier: "yarn.AMRMTokenIdentifier",
    records_pb2.NodeIdentifier: "yarn.NMTokenIdentifier",
    records_pb2.ContainerIdentifier: "yarn.ContainerTokenIdentifier",
    records_pb2.ClientToMasterIdentifier: "yarn.ClientToAMTokenIdentifier",
    records_pb2.DelegationIdentifier: "yarn.YARNDelegationTokenIdentifier",
}
# Hadoop calls the two halves of these pairs something else than a map does.
ENTRY_NAMES = {"name": "key", "resources": "value"}


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    path, pool = tmp_path_factory.mktemp("descriptors") / "set", descriptor_pool.DescriptorPool()
    java("Descriptors.java", path, *CLASSES, jars="server")
    for file in descriptor_pb2.FileDescriptorSet.FromString(path.read_bytes()).file:
        pool.Add(file)
    return pool


def plain(name):
    return name.replace("_", "").lower()


def differences(ours, other, seen):
    if (ours, other) in seen:
        return
    seen.add((ours, other))
    for field in ours.fields:
        twin = other.fields_by_number.get(field.number)
        is_entry = ours.GetOptions().map_entry
        name = twin and (ENTRY_NAMES.get(twin.name, twin.name) if is_entry else twin.name)
        if twin is None or plain(name) != plain(field.name):
            yield f"{field.full_name} is not number {field.number} of {other.name}"
        elif (field.type, field.is_repeated, field.is_packed) != (twin.type, twin.is_repeated, twin.is_packed):
            yield f"{field.full_name} has another type than {twin.full_name}"
        elif field.message_type:
            yield from differences(field.message_type, twin.message_type, seen)
        elif field.default_value != twin.default_value:
            yield f"{field.full_name} has another default than {twin.full_name}"
        for value in field.enum_type.values if field.enum_type and twin and twin.enum_type else ():
            match = twin.enum_type.values_by_number.get(value.number)
            if match is None or not match.name.endswith(value.name.partition("_")[2]):
                yield f"{value.name} is not number {value.number} of {twin.enum_type.name}"


def pairs(theirs):
    for ours, name in OUTSIDE_CALLS.items():
        yield ours.DESCRIPTOR, theirs.FindMessageTypeByName(f"hadoop.{name}Proto")
    for method in vars(protocols).values():
        if isinstance(method, protocols.Method) and method.protocol not in (protocols.TRACKER, protocols.LOGS):
            service = f"yarn.{method.protocol.rpartition('.')[2].removesuffix('PB')}Service"
            service = "hdfs.ClientNamenodeProtocol" if method.protocol == protocols.NAMENODE else service
            twin = theirs.FindServiceByName(f"hadoop.{service}").methods_by_name[method.name]
            yield method.request.DESCRIPTOR, twin.input_type
            yield method.answer.DESCRIPTOR, twin.output_type


def messages(holder):
    for message in holder:
        yield message
        yield from messages(message.nested_types)


def test_every_field_has_hadoops_number_type_and_default(theirs):
    seen = set()
    assert [fault for ours, other in pairs(theirs) for fault in differences(ours, other, seen)] == []
    written = [file.DESCRIPTOR.message_types_by_name.values() for file in (rpc_pb2, records_pb2, calls_pb2, nodes_pb2)]
    assert {ours for ours, _ in seen} == {message for file in written for message in messages(file)}


def test_a_wrong_field_would_be_noticed(theirs):
    other = theirs.FindMessageTypeByName("hadoop.yarn.ApplicationIdProto")
    assert len(list(differences(records_pb2.NodeId.DESCRIPTOR, other, set()))) == 2


def test_our_claims_take_no_number_of_hadoops_identifiers(theirs):
    for name in ("NMTokenIdentifier", "YARNDelegationTokenIdentifier"):
        used = theirs.FindMessageTypeByName(f"hadoop.yarn.{name}Proto").fields_by_number
        assert not set(used) & set(own_pb2.Claims.DESCRIPTOR.fields_by_number)
