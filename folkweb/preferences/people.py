"""Finding accounts, for admins."""

from django.db.models import ExpressionWrapper, Q, QuerySet
from django.db.models.fields import BooleanField

from folkweb.accounts.models import User, name_key

GROUPS = {
    "": ("Everyone", Q()),
    "admins": ("Admins", Q(is_superuser=True)),
    "excluded": ("Excluded", Q(excluded=True)),
    "deactivated": ("Deactivated", Q(is_active=False)),
}


def find(typed: str, group: str) -> QuerySet[User]:
    """Newest first, after any whose whole name was typed."""
    accounts = User.objects.filter(GROUPS.get(group, GROUPS[""])[1])
    if not (key := name_key(typed.replace("\0", "").strip())):
        return accounts.order_by("-pk")
    exact = ExpressionWrapper(Q(name_key=key), BooleanField())
    return accounts.filter(name_key__contains=key).order_by(exact.desc(), "-pk")
