"""Finding and making accounts, and keeping one of them an admin."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import transaction

from folkweb.accounts.models import Invitation, Site, User


def account_named(name: str) -> User:
    user = User.objects.filter(username=name).first()
    if user is None:
        raise ValidationError(f"There is no account named {name!r}.")
    return user


def active_account_named(name: str) -> User:
    user = account_named(name)
    if not user.is_active:
        raise ValidationError(f"The account {name!r} is deactivated.")
    return user


def check_username(name: str) -> str:
    """The name as an account stores it. Imported names may hold more than the sign-up form allows."""
    name = User.normalize_username(name.strip())
    if not 0 < len(name) <= 150 or not name.isprintable():
        raise ValidationError(
            f"{name[:40]!r} can't be an account's name: it takes 1 to 150 printable characters"
        )
    return name


def accounts_for(names: Collection[str]) -> dict[str, User]:
    """The accounts with these names. Missing ones are made, without a password."""
    found = User.objects.in_bulk(names, field_name="username")
    missing = [User(username=name, password=make_password(None)) for name in names if name not in found]
    return found | {user.username: user for user in User.objects.bulk_create(missing)}


@contextmanager
def changing_accounts() -> Iterator[None]:
    """A transaction in which nobody else takes a name or changes who is an admin."""
    with transaction.atomic():
        Site.objects.select_for_update().get_or_create(pk=1)
        yield


@transaction.atomic
def invite_first_admin() -> str | None:
    """A token that makes the admin, in place of any earlier one; None once there is an admin."""
    Invitation.objects.filter(for_admin=True).delete()
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        return None
    return Invitation(for_admin=True).issue()


def is_last_admin(user: User) -> bool:
    """An admin who has no way to sign in doesn't count as another."""
    admins = User.objects.filter(is_superuser=True, is_active=True)
    others = [admin for admin in admins if admin != user]
    return user in admins and not any(settings.USER_HEADER or each.has_usable_password() for each in others)


def set_admin(user: User, admin: bool) -> None:
    _change(user, is_superuser=admin, is_staff=admin)


def set_active(user: User, active: bool) -> None:
    """An inactive account can't sign in, and its sessions and tokens stop working. Its bookmarks stay."""
    _change(user, is_active=active)


def _change(user: User, **rights: bool) -> None:
    with changing_accounts():
        if not all(rights.values()) and is_last_admin(user):
            raise ValidationError(
                "The site needs an admin who can sign in. Make someone else an admin first."
            )
        if not User.objects.filter(pk=user.pk, leaving=False).update(**rights):
            raise ValidationError("This account is being deleted.")
