"""A project's room. It is not part of the log, so a backup does not carry it to another server."""

from innernet_tui.engine.list_limits import rows_wanted
from innernet_tui.engine.scope import LocalPart
from innernet_tui.engine.store import access
from innernet_tui.engine.store.projects import Tx
from innernet_tui.errors import NotFound, Refused
from innernet_tui.model.access import Member, MemberList, Role
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.text.names import clean_user, name_key


class LocalRoom(LocalPart):
    def list(self, *, cursor: str | None = None, limit: int = 200) -> MemberList:
        limit = rows_wanted(limit)
        with self._scope.reading() as tx:
            found, total = access.members(tx, cursor or "", limit + 1), access.total_members(tx)
        return MemberList(tuple(found[:limit]), name_key(found[limit - 1].user) if len(found) > limit else None, total)

    def add(self, user: str, *, role: Role | None = None) -> Member:
        user = clean_user(user)
        with self._scope.writing() as tx:
            if present := access.member(tx, name_key(user)):
                member = Member(present.user, role or present.role)
                if member.role != "owner":
                    _keep_an_owner(tx, present)
            else:
                member = Member(user, role or ("editor" if access.total_owners(tx) else "owner"))
            access.put_member(tx, name_key(user), member)
        return member

    def remove(self, user: str) -> Member:
        user = clean_user(user)
        with self._scope.writing() as tx:
            member = access.member(tx, name_key(user))
            if member is None:
                known = (other.user for other in access.members(tx, "", LIST_ROWS))
                raise NotFound.among("room member", user, known, "`innernet-tui room list` lists them.")
            _keep_an_owner(tx, member)
            access.remove_member(tx, name_key(user))
        return member


def _keep_an_owner(tx: Tx, leaving: Member) -> None:
    if leaving.role == "owner" and access.total_owners(tx) == 1:
        raise Refused(
            f"{leaving.user} is the only owner. Add another first: `innernet-tui room add USER --role owner`."
        )
