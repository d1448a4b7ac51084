"""One's own settings."""

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.core.exceptions import ValidationError
from django.forms import model_to_dict
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from folkweb.accounts import passwords, tokens
from folkweb.accounts.access import MemberRequest
from folkweb.accounts.forms import ChangePasswordForm, CurrentPasswordForm
from folkweb.accounts.services import is_last_admin
from folkweb.bookmarks.models import Bookmark
from folkweb.preferences import leaving, upkeep, visibility
from folkweb.preferences.forms import PrivacyForm, TokenForm, TypedNameForm


def privacy(request: MemberRequest) -> HttpResponse:
    user = request.user
    pending = upkeep.unfinished().filter(owner=user, task=visibility.DOT_TAGS_TASK).last()
    initial = model_to_dict(user, fields=list(PrivacyForm.base_fields))
    form = PrivacyForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        user.posts_publicly = form.cleaned_data["posts_publicly"]
        user.save(update_fields=["posts_publicly"])
        due = "hides_dot_tags" in form.changed_data or pending
        if not due or visibility.set_hides_dot_tags(user, form.cleaned_data["hides_dot_tags"]):
            messages.success(request, "Your settings are saved.")
        return redirect("settings")
    return render(request, "preferences/privacy.html", {"form": form, "pending": pending})


def password(request: MemberRequest) -> HttpResponse:
    form = ChangePasswordForm(request)
    if form.is_valid():
        passwords.set_password(request.user, form.cleaned_data["password1"])
        update_session_auth_hash(request, request.user)
        messages.success(request, "Your password is changed, and your other browsers are signed out.")
        return redirect("settings-password")
    return render(request, "preferences/password.html", {"form": form})


@never_cache
def api_tokens(request: MemberRequest) -> HttpResponse:
    """A new token is in this one reply and nowhere else, so there is no redirect."""
    form, token = TokenForm(request.POST or None), None
    if form.is_valid():
        form, token = TokenForm(), tokens.create_token(user=request.user, name=form.cleaned_data["name"])
    context = {"form": form, "token": token, "tokens": request.user.api_tokens.order_by("-pk")}
    return render(request, "preferences/tokens.html", context)


@require_POST
def revoke_token(request: MemberRequest, token_id: int) -> HttpResponse:
    if not tokens.revoke_token(user=request.user, token_id=token_id):
        raise Http404
    messages.success(request, "The token is revoked.")
    return redirect("settings-tokens")


def delete_account(request: MemberRequest) -> HttpResponse:
    user = request.user
    form = (
        CurrentPasswordForm(request)
        if user.has_usable_password()
        else TypedNameForm(request.POST or None, user)
    )
    if form.is_valid():
        try:
            gone = leaving.delete_account(user)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            logout(request)
            outcome = "and all its data are deleted" if gone else "is closed, and its data is being deleted"
            messages.success(request, f"Your account {outcome}.")
            return redirect("login")
    count = Bookmark.objects.filter(owner=user).count()
    context = {"form": form, "count": count, "last_admin": is_last_admin(user)}
    return render(request, "preferences/delete.html", context)
