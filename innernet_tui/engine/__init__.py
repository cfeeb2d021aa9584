"""The rules of a memory, over a store that holds all the SQL."""

from pathlib import Path

from innernet_tui.engine.engine import Engine
from innernet_tui.engine.scope import Clock, now
from innernet_tui.engine.store.database import Database
from innernet_tui.engine.store.sqlite import SqliteDatabase
from innernet_tui.errors import InvalidInput
from innernet_tui.model.actors import Actor


def open_engine(store: str | Path, actor: Actor, *, clock: Clock = now) -> Engine:
    """Open a file or a `postgresql://` URL, on first use. A missing file reads as empty until the first project."""
    return Engine(_database(str(store)), actor, clock)


def _database(store: str) -> Database:
    if store.startswith(("postgresql://", "postgres://")):
        try:
            from innernet_tui.engine.store.postgres import PostgresDatabase
        except ImportError:
            raise InvalidInput(
                "PostgreSQL needs psycopg, which is not installed. Run `pip install 'psycopg[binary,pool]'`."
            ) from None
        return PostgresDatabase(store)
    if "://" in store:
        raise InvalidInput("--db takes a file or a postgresql:// URL. For an innernet server, use --remote.")
    return SqliteDatabase(Path(store).expanduser())
