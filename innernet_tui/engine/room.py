"""A project's room. It is not part of the log, so a backup carries only the record of its changes."""

from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.scope import LocalPart, iso_time
from innernet_tui.engine.store import access
from innernet_tui.engine.store.access import ROLE_CHANGES, RoleChangeRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.errors import NotFound, Refused
from innernet_tui.model.access import Member, MemberList, Role, RoleChange, RoleChangeList
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.text.names import clean_user, name_key


class LocalRoom(LocalPart):
    def list(self, *, cursor: str | None = None, limit: int = 200) -> MemberList:
        limit = rows_wanted(limit)
        with self._scope.reading() as tx:
            found, total = access.members(tx, cursor or "", limit + 1), access.total_members(tx)
        return MemberList(tuple(found[:limit]), name_key(found[limit - 1].user) if len(found) > limit else None, total)

    def log(self, *, cursor: str | None = None, limit: int = 200) -> RoleChangeList:
        limit, newest = rows_wanted(limit), position(cursor)
        with self._scope.reading() as tx:
            total = access.total_role_changes(tx)
            rows = access.role_changes(tx, total if newest is None else newest, limit + 1)
        changes = [RoleChange(row.user_name, row.role or None, row.author, iso_time(row.created_at)) for row in rows]
        return RoleChangeList(tuple(changes[:limit]), str(rows[limit].number) if len(rows) > limit else None, total)

    def add(self, user: str, *, role: Role | None = None) -> Member:
        user = clean_user(user)
        with self._scope.writing() as tx:
            self._scope.refuse_if_held(tx, "change the room")
            has_owner = access.total_owners(tx) > 0
            is_on_the_store_itself = not self._scope.actor.user
            if is_on_the_store_itself and not has_owner:  # or a server would keep them out of their own project
                self._put(tx, Member(clean_user(self._scope.author), "owner"))
            if present := access.member(tx, name_key(user)):
                member = Member(present.user, role or present.role)
                if member.role != "owner":
                    _keep_an_owner(tx, present)
            else:
                member = Member(user, role or ("editor" if has_owner else "owner"))
            if member != present:
                self._put(tx, member)
        return member

    def remove(self, user: str) -> Member:
        user = clean_user(user)
        with self._scope.writing() as tx:
            self._scope.refuse_if_held(tx, "change the room")
            member = access.member(tx, name_key(user))
            if member is None:
                known = (other.user for other in access.members(tx, "", LIST_ROWS))
                raise NotFound.among("room member", user, known, "`innernet-tui room list` lists them.")
            _keep_an_owner(tx, member)
            access.remove_member(tx, name_key(user))
            self._record(tx, member.user, None)
        return member

    def _put(self, tx: Tx, member: Member) -> None:
        access.put_member(tx, name_key(member.user), member)
        self._record(tx, member.user, member.role)

    def _record(self, tx: Tx, user: str, role: Role | None) -> None:
        number = access.total_role_changes(tx) + 1
        ROLE_CHANGES.put(tx, RoleChangeRow(number, user, role or "", self._scope.author, self._scope.clock()))


def _keep_an_owner(tx: Tx, leaving: Member) -> None:
    if leaving.role == "owner" and access.total_owners(tx) == 1:
        raise Refused(
            f"{leaving.user} is the only owner. Add another first: `innernet-tui room add USER --role owner`."
        )
