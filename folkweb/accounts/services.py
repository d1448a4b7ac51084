"""Making accounts."""

from collections.abc import Collection
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from folkweb.accounts.models import Invitation, User

INVITATION_LIFE = timedelta(days=7)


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


@transaction.atomic
def invite_first_admin() -> str | None:
    """A token that makes the admin, in place of any earlier one; None once there is an admin."""
    Invitation.objects.filter(for_admin=True).delete()
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        return None
    return Invitation(for_admin=True, expires=timezone.now() + INVITATION_LIFE).issue()


def open_invitations(token: str) -> QuerySet[Invitation]:
    """The invitation with this token, unless it is used or has expired."""
    return Invitation.objects.filter(digest=Invitation.digest_of(token), expires__gt=timezone.now())


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    """Use the invitation up, and save the account."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise ValidationError("This link has just been used.")
    user.is_staff = user.is_superuser = invitation.for_admin
    user.save()
