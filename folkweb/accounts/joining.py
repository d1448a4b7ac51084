"""How people get an account of their own: by invitation, or by signing up."""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from folkweb.accounts.models import Invitation, ResetLink, User, name_key
from folkweb.accounts.services import changing_accounts


@transaction.atomic
def invite(*, note: str = "") -> str:
    """The token of a new invitation."""
    Invitation.objects.filter(expires__lte=timezone.now()).delete()
    return Invitation(note=note).issue()


def claimable(invitation: Invitation | None) -> QuerySet[User]:
    """The first admin may take over an account that has no password. Nobody else may."""
    if invitation is None or not invitation.for_admin:
        return User.objects.none()
    return User.objects.filter(password__startswith=UNUSABLE_PASSWORD_PREFIX, is_active=True)


def join(*, name: str, password: str, invitation: Invitation | None) -> User:
    """Make or claim the account, and use the invitation up."""
    hashed = make_password(password)  # Slow by design, so outside the transaction.
    with changing_accounts():
        user = claimable(invitation).filter(username=name).first() or _new_account(name)
        if invitation:
            invitation.use_up()
            user.is_staff = user.is_superuser = invitation.for_admin
        user.password = hashed
        user.save()
        ResetLink.objects.filter(user=user).delete()
    return user


def _new_account(name: str) -> User:
    if User.objects.filter(name_key=name_key(name)).exists():
        raise ValidationError({"username": "That name is taken. Capitals make no difference."})
    user = User(username=name)
    user.clean_fields(exclude=["password"])
    return user
