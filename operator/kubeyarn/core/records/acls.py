"""Hadoop's access control lists, which say who may see and change an application (APP-13)."""

import re
from collections.abc import Collection, Mapping
from enum import StrEnum


class Access(StrEnum):
    """The rights that an application's ACLs give."""

    VIEW = "view"
    MODIFY = "modify"


Acls = Mapping[Access, str]
NOBODY = " "
USER_NAME = "^[A-Za-z0-9_][-A-Za-z0-9_.@$]{0,127}$"
# An application that was applied as a resource belongs to the user that is this prefix and its namespace.
# No token is ever issued to such a name.
NAMESPACE_OWNER = "system:namespace:"


def lists(acl: str, user: str, groups: Collection[str]) -> bool:
    """Whether the ACL names this user or one of these groups.

    An ACL has users, a space, and then groups. Names are separated by commas, and a lone * means everybody.
    """
    users_part, _, groups_part = acl.partition(" ")
    if "*" in (users_part.strip(), groups_part.strip()):
        return True
    users, listed_groups = ({name.strip() for name in part.split(",")} - {""} for part in (users_part, groups_part))
    return user in users or not listed_groups.isdisjoint(groups)


def short_name(user: str) -> str:
    """Gives the name that Hadoop's file systems use for a user who has not chosen one.

    It becomes the name of folders, so it has no colon.
    """
    return re.sub(r"[^\w.-]|^[.-]", "_", user.rpartition(":")[2].partition("@")[0], flags=re.ASCII)[:128] or "_"
