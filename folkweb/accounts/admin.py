"""Django's admin only looks accounts up. Changes go through Operations, which keeps bookmarks in step."""

import django.contrib.auth.admin  # noqa: F401  (It registers Group, which is taken out below.)
from django.contrib import admin
from django.contrib.auth.models import Group
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from folkweb.accounts.models import User

admin.site.site_header = admin.site.site_title = "Folkweb"
admin.site.unregister(Group)


@admin.register(User)
class AccountAdmin(admin.ModelAdmin[User]):
    list_display = fields = (
        "username",
        "is_superuser",
        "is_active",
        "excluded",
        "date_joined",
        "last_login",
        "changes",
    )
    list_filter = ["is_superuser", "is_active", "excluded"]
    search_fields = ["username"]

    def changes(self, user: User) -> str:
        return format_html('<a href="{}">In Operations</a>', reverse("operations-person", args=[user.pk]))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False
