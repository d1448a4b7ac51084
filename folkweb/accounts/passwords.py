"""Setting passwords. The site sends no mail: an admin passes a reset link on."""

from axes.utils import reset as lift_lock_out
from django.core.exceptions import ValidationError
from django.db import transaction

from folkweb.accounts.models import ResetLink, User


@transaction.atomic
def issue_reset_link(user: User) -> str:
    """The token of a link that replaces any earlier one. The old password works until it is used."""
    if not user.is_active:
        raise ValidationError("A deactivated account can't be given a password.")
    ResetLink.objects.filter(user=user).delete()
    return ResetLink(user=user).issue()


def set_password(user: User, password: str, *, link: ResetLink | None = None) -> None:
    """This ends the account's sessions, its reset link and any lock-out."""
    user.set_password(password)
    with transaction.atomic():
        if link:
            link.use_up()
        user.save(update_fields=["password"])
        ResetLink.objects.filter(user=user).delete()
        lift_lock_out(username=user.username)
