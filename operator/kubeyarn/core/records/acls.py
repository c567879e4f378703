"""Who may see and change an application (APP-13)."""

import re
from collections.abc import Collection, Mapping
from enum import StrEnum


class Access(StrEnum):
    VIEW = "view"
    MODIFY = "modify"


Acls = Mapping[Access, str]
NOBODY = " "
USER_NAME = "^[A-Za-z0-9_][-A-Za-z0-9_.@$]{0,127}$"
# An applied application belongs to its namespace. No token is issued to a name that begins so.
NAMESPACE_OWNER = "system:namespace:"


def lists(acl: str, user: str, groups: Collection[str]) -> bool:
    """An ACL is users, a space, then groups, each separated by commas. A lone * is everybody."""
    users_part, _, groups_part = acl.partition(" ")
    if "*" in (users_part.strip(), groups_part.strip()):
        return True
    users, listed_groups = ({name.strip() for name in part.split(",")} - {""} for part in (users_part, groups_part))
    return user in users or not listed_groups.isdisjoint(groups)


def short_name(user: str) -> str:
    """What Hadoop's file systems call a user who has chosen no name. It names folders, so it has no colon."""
    return re.sub(r"[^\w.-]|^[.-]", "_", user.rpartition(":")[2].partition("@")[0], flags=re.ASCII)[:128] or "_"
