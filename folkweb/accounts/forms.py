from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.http import HttpRequest


def password_field(label: str, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput(attrs={"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, widget=widget, **options)


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password don't match. Capitals count in both.",
    }


class NewPasswordForm(forms.Form):
    password1 = password_field(
        "New password",
        "new-password",
        validators=[validate_password],
        help_text="At least 8 characters, and not a common one.",
    )
    password2 = password_field("Password confirmation", "new-password")

    def clean_password2(self) -> str:
        again: str = self.cleaned_data["password2"]
        if self.cleaned_data.get("password1", again) != again:
            raise ValidationError("The two passwords differ.")
        return again


class JoinForm(NewPasswordForm):
    username = UsernameField(
        max_length=150, help_text="Shown beside your public bookmarks. Letters, digits and @ . + - _"
    )
    field_order = ["username"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].label = "Password"


class CurrentPasswordForm(forms.Form):
    """Asks whoever is signed in for their password. A wrong one counts as a failed sign-in."""

    password = password_field("Current password", "current-password")

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request = request

    def clean_password(self) -> None:
        name = self.request.user.get_username()
        if not authenticate(self.request, username=name, password=self.cleaned_data["password"]):
            raise ValidationError("That is not your password.")


class ChangePasswordForm(CurrentPasswordForm, NewPasswordForm):
    field_order = ["password"]
