import re
from contextlib import suppress
from ipaddress import IPv6Address
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from urllib3.util import parse_url

from folkweb.accounts.models import Site, User


class PrivacyForm(forms.Form):
    posts_publicly = forms.BooleanField(
        label="Make new bookmarks public",
        required=False,
        help_text="Sets the switch on the posting form. Saved bookmarks stay as they are, "
        "and notes are always private.",
    )
    hides_dot_tags = forms.BooleanField(
        label="Keep tags that start with a dot private",
        required=False,
        help_text="Such as .gifts, even on a public bookmark. Turn this off to share tags like .net. "
        "It applies to all your bookmarks at once.",
    )


class TokenForm(forms.Form):
    name = forms.CharField(
        label="Name of a new token", max_length=100, help_text="What will use it, such as “Phone”."
    )


class TypedNameForm(forms.Form):
    """Stands in for the password of an account that has none."""

    name = forms.CharField(label="Your username")

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.user = user

    def clean_name(self) -> None:
        if self.cleaned_data["name"] != self.user.username:
            raise ValidationError("That is not your username.")


class InvitationForm(forms.Form):
    note = forms.CharField(
        label="For whom", max_length=100, required=False, help_text="Optional. Only admins see it."
    )


class HostsField(forms.CharField):
    """A list of hosts, spelled as a request to them would be."""

    widget = forms.Textarea(attrs={"rows": 4, "autocapitalize": "none", "spellcheck": "false"})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return list(dict.fromkeys(map(self._host, super().clean(value).replace(",", " ").split())))

    @staticmethod
    def _host(text: str) -> str:
        with suppress(ValueError):
            return str(IPv6Address(text.strip("[]")))
        if re.fullmatch(r"[\w.-]{1,253}", text):
            with suppress(ValueError):
                return str(parse_url(f"http://{text}").host)
        raise ValidationError(f"“{text[:60]}” is not a host. Leave out http://, ports, paths and wildcards.")


class SiteForm(forms.ModelForm[Site]):
    visitors = forms.NullBooleanField(
        label="Who may browse public bookmarks",
        required=False,
        widget=forms.Select(
            choices=[(None, "Automatic"), (True, "Anyone who can reach the site"), (False, "Members only")]
        ),
        help_text="Automatic lets visitors browse only while no other computer can reach the site. "
        "Feeds and the API follow the same choice.",
    )
    sign_up_open = forms.BooleanField(
        label="Anyone may create an account", required=False, help_text="Otherwise people need an invitation."
    )
    intranet_hosts = HostsField(
        required=False,
        help_text="One a line, such as wiki.example.org. Titles are never fetched from a private address "
        "unless its host is here. Any member can then read the title of any page on that host.",
    )

    class Meta:
        model = Site
        fields = ["visitors", "sign_up_open", "intranet_hosts"]
