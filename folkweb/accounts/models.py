import hashlib
import secrets

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from folkweb.database import Singleton


class User(AbstractUser):
    """An account. `is_superuser` makes it an admin."""

    posts_publicly = models.BooleanField("new bookmarks are public", default=False)
    hides_dot_tags = models.BooleanField("tags that start with a dot are private", default=True)
    excluded = models.BooleanField("excluded from everything public", default=False)


class Site(Singleton):
    """What the admin has decided for the whole site."""

    visitors = models.BooleanField(null=True, help_text="Undecided means: on loopback only.")

    @property
    def open_to_visitors(self) -> bool:
        return bool(settings.LOOPBACK_ONLY) if self.visitors is None else self.visitors


class Secret(models.Model):
    """A random token that is shown once. Only its digest is stored."""

    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @staticmethod
    def digest_of(token: str) -> str:
        return hashlib.sha256(token.encode()).hexdigest()

    def issue(self) -> str:
        """Save this row under a new token, and return the token."""
        token = secrets.token_hex(20)
        self.digest = self.digest_of(token)
        self.save()
        return token


class Invitation(Secret):
    """A link that makes one account."""

    for_admin = models.BooleanField(default=False)
    expires = models.DateTimeField()
