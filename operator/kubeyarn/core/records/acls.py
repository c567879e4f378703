"""Hadoop's access control lists, which say who may see and change an application (APP-13)."""

import re
from collections.abc import Collection, Mapping
from enum import StrEnum


class Access(StrEnum):
    """The rights that an application's ACLs give."""

    VIEW = "view"
    MODIFY = "modify"


Acls = Mapping[Access, str]
NOBODY, EVERYBODY = " ", "*"
USER_NAME = "^[A-Za-z0-9_][-A-Za-z0-9_.@$]{0,127}$"
# An application that was applied as a resource belongs to the user that is this prefix and its namespace.
# No token is ever issued to such a name.
NAMESPACE_OWNER = "system:namespace:"


def members(acl: str) -> tuple[set[str], set[str]]:
    """Gives the users and the groups that an ACL names. If it is open to all, its one user is EVERYBODY.

    An ACL has users, a space, and then groups. Names are separated by commas, and a lone * means everybody.
    """
    users_part, _, groups_part = acl.partition(" ")
    if EVERYBODY in (users_part.strip(), groups_part.strip()):
        return {EVERYBODY}, set()
    users, groups = ({name.strip() for name in part.split(",")} - {"", EVERYBODY} for part in (users_part, groups_part))
    return users, groups


def lists(acl: str, user: str, groups: Collection[str]) -> bool:
    """Whether the ACL names this user or one of these groups."""
    listed_users, listed_groups = members(acl)
    return EVERYBODY in listed_users or user in listed_users or not listed_groups.isdisjoint(groups)


def qualified(acl: str, prefix: str) -> str:
    """Puts a prefix before each user of an ACL that has none. Hadoop's own ACLs name users by their short names."""
    users, space, groups = acl.partition(" ")
    names = (each.strip() for each in users.split(","))
    return (
        ",".join(each if each in ("", EVERYBODY) or ":" in each else prefix + each for each in names) + space + groups
    )


def short_name(user: str) -> str:
    """Gives the name that Hadoop's file systems use for a user who has not chosen one.

    It becomes the name of folders, so it has no colon.
    """
    return re.sub(r"[^\w.-]|^[.-]", "_", user.rpartition(":")[2].partition("@")[0], flags=re.ASCII)[:128] or "_"
