"""Who may do what."""

from adapters.messages import Person, Place
from bot.config.settings import MEMBERS, Settings
from bot.store.base import MOVED_FROM, Store

_MOST_COUNTED = 1000


async def may_use(settings: Settings, store: Store, place: Place, person: Person) -> bool:
    if place.traits.is_local:
        return True
    allowed = getattr(settings, f"{place.platform}_allow")
    if person.is_outsider:
        return _lists(allowed, person.id, *person.home)
    if place.traits.has_members and MEMBERS in allowed:
        return True
    if _lists(allowed, person.id, place.chat, *(person.home or [place.workspace])):
        return True
    return _lists(allowed, (await store.chat_values(place.chat_key)).get(MOVED_FROM, ""))


def is_admin(settings: Settings, place: Place, person: Person) -> bool:
    if person.is_outsider:
        return person.id in settings.admins
    return place.traits.is_local or _lists(settings.admins, person.id)


def person_key(place: Place, person: Person) -> str:
    """Those whom the platform does not identify count as one person in their chat."""
    return f"{place.platform}/{place.workspace}/{person.id or f'anyone-in-{place.chat}'}"


async def count_turned_away(store: Store, person: str, event: str) -> None:
    """For the console."""
    await store.admit(f"refused/{person}", event, _MOST_COUNTED)


def _lists(entries: list[str], *ids: str) -> bool:
    return "*" in entries or any(id_ in entries for id_ in ids if id_)
